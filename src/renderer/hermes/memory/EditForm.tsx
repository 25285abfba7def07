import { type KeyboardEvent, type ReactNode, type Ref, useEffect, useRef } from 'react';
import { FailureCard } from '../../ui/FailureCard';
import { hasCommandKey, isComposing } from '../../ui/keys';
import type { Change } from './use-change';

interface Props {
  label: string;
  text: string;
  fieldRef?: Ref<HTMLTextAreaElement>;
  /** The word on the button. Null while there is nothing to save, when the form has no buttons. */
  action: string | null;
  change: Change;
  /** False where saving would replace someone else's words, which a key pressed by habit must not do. */
  savesOnKey?: boolean;
  onType: (text: string) => void;
  onSave: () => void;
  onDiscard: () => void;
  /** A line beside the buttons. */
  note?: ReactNode;
  /** Goes between the field and the buttons. */
  children?: ReactNode;
}

export function EditForm(props: Props): ReactNode {
  const { label, text, fieldRef, action, change, savesOnKey = true, onType, onSave, onDiscard, note, children } = props;
  const buttons = useRef<HTMLDivElement>(null);
  // A refusal appears above the buttons, and could lie below the edge of the page.
  useEffect(() => {
    if (change.failure) buttons.current?.scrollIntoView({ block: 'nearest' });
  }, [change.failure]);
  const saveOnKey = (event: KeyboardEvent<HTMLTextAreaElement>): void => {
    if (event.key !== 'Enter' || !hasCommandKey(event.nativeEvent) || isComposing(event.nativeEvent)) return;
    event.preventDefault();
    if (action && savesOnKey) onSave();
  };
  return (
    <form
      className="page-section"
      onSubmit={(event) => {
        event.preventDefault();
        onSave();
      }}
    >
      <textarea
        ref={fieldRef}
        className="input memory-field"
        aria-label={label}
        dir="auto"
        value={text}
        readOnly={change.isBusy}
        onChange={({ target }) => onType(target.value)}
        onKeyDown={saveOnKey}
      />
      {change.failure && <FailureCard failure={change.failure} />}
      {children}
      {action && (
        <div ref={buttons} className="actions">
          {/* A new button, so that a click or an Enter meant for Save cannot land on what replaces it. */}
          <button key={String(savesOnKey)} className="button primary" aria-busy={change.isBusy}>
            {action}
            {change.isBusy && '…'}
          </button>
          <button
            type="button"
            className="button"
            disabled={change.isBusy}
            onClick={() => {
              change.forgetFailure();
              onDiscard();
            }}
          >
            Discard
          </button>
          <span className="quiet figure">{note}</span>
        </div>
      )}
    </form>
  );
}
