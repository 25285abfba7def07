import { type ReactNode, useId, useRef } from 'react';
import { countCharacters, type Memory } from '#shared/memory';
import { callMemory } from './calls';
import { EditForm } from './EditForm';
import { Room } from './Room';
import { dropEdit, keepEdit, useUnsaved } from './unsaved';
import { useChange } from './use-change';

interface Props {
  saved: string;
  /** Absent where Hermes's Python could not be asked. The file can be edited all the same. */
  memory: Memory | undefined;
  refresh: () => Promise<void>;
}

export function SoulSection({ saved, memory, refresh }: Props): ReactNode {
  const titleId = useId();
  const field = useRef<HTMLTextAreaElement>(null);
  const change = useChange(refresh);
  const edit = useUnsaved(({ edits }) => edits.find(({ place }) => place === 'soul'));
  const text = edit?.text ?? saved;
  const old = edit?.old ?? saved;
  const hasConflict = old !== saved && text !== saved;
  const limit = memory?.soulLimit;
  const used = countCharacters(text.trim());

  const type = (typed: string): void => {
    if (edit && typed === saved) dropEdit(edit);
    else keepEdit({ place: 'soul', old, text: typed });
  };
  const discard = (): void => {
    field.current?.focus();
    if (edit) dropEdit(edit);
  };
  const save = (): void => {
    field.current?.focus();
    change.make(
      () => callMemory('memory.saveSoul', { old: saved, text }),
      () => edit && dropEdit(edit),
    );
  };
  return (
    <section className="page-section memory-soul" aria-labelledby={titleId}>
      <div className="page-bar memory-bar">
        <h3 id={titleId}>Personality</h3>
        {limit && <Room used={used} limit={limit.characters} />}
      </div>
      <p className="quiet">
        SOUL.md tells Hermes who it is and how to speak. While it is empty, Hermes is its usual self.
      </p>
      {memory?.whySoulBlocked && (
        <p className="warning">Hermes keeps the saved file out of chats. {memory.whySoulBlocked}</p>
      )}
      <EditForm
        label="SOUL.md"
        text={text}
        fieldRef={field}
        action={edit ? (hasConflict ? 'Replace it with mine' : 'Save') : null}
        change={change}
        savesOnKey={!hasConflict}
        note="Not saved yet"
        onType={type}
        onSave={save}
        onDiscard={discard}
      >
        {limit && used > limit.characters && (
          <p className="warning">
            Hermes leaves out the middle of a file this long
            {limit.isFixed ? '' : ', unless the model has a large context'}.
          </p>
        )}
        {hasConflict && (
          <div className="warning page-section">
            <p>
              SOUL.md has been changed elsewhere, and now reads as follows. Copy what you want to keep into your text.
            </p>
            <pre className="well" tabIndex={0} dir="auto">
              {saved || '(empty)'}
            </pre>
          </div>
        )}
      </EditForm>
    </section>
  );
}
