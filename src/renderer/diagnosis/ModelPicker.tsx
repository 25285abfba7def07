import { type ReactNode, useState } from 'react';
import type { ModelChoice } from '#shared/diagnosis';
import { type Failure, toFailure } from '#shared/failure';
import { callChat } from '../chat/calls';
import { useChat, useChatStore } from '../chat/chat-store';
import { launch } from '../terminal/terminal-store';
import { FailureCard } from '../ui/FailureCard';
import { Sentence } from '../ui/Sentence';
import { attempt } from '../ui/toast-store';
import { useAnswer } from '../ui/use-answer';
import { callDiagnosis } from './config-store';

interface Props {
  failure: Failure;
  /** The turn that failed for it, where Hermes found out only then. */
  turnId?: string;
}

/** Shown where no model or provider resolves. A message that was sent waits, and goes once one does. */
export function ModelPicker({ failure, turnId }: Props): ReactNode {
  const chat = useChatStore();
  const chatId = useChat((view) => view.id);
  const { value: known } = useAnswer('', () => callDiagnosis('diagnosis.models', undefined));
  const [typed, setTyped] = useState<Partial<ModelChoice>>({});
  const [saving, setSaving] = useState<boolean | Failure>(false);
  const choice = { provider: '', model: '', ...known?.current, ...typed };
  const goOn = async (): Promise<void> => {
    if (turnId) return callChat('chat.askAgain', { chatId, turnId });
    await callChat('chat.restart', { chatId });
    await callChat('chat.resumeQueue', { chatId });
  };
  const save = async (): Promise<void> => {
    await callDiagnosis('diagnosis.saveModel', choice);
    // A gateway's session keeps the config that it was made with.
    if (turnId && chat.getState().session.isViewer)
      await callChat('chat.setModel', { chatId, modelId: `${choice.provider}:${choice.model}` });
  };
  const field = (name: keyof ModelChoice, label: string, options: string[]): ReactNode => (
    <label className="field grow">
      {label}
      <input
        className="input"
        required
        spellCheck={false}
        list={`${name}s`}
        value={choice[name]}
        onChange={({ target }) => setTyped({ ...typed, [name]: target.value })}
      />
      <datalist id={`${name}s`}>
        {options.map((option) => (
          <option key={option} value={option} />
        ))}
      </datalist>
    </label>
  );
  return (
    <form
      className="missing"
      aria-label="Choose a model"
      onSubmit={(event) => {
        event.preventDefault();
        if (saving === true) return;
        setSaving(true);
        save().then(goOn, (error: unknown) => setSaving(toFailure(error)));
      }}
    >
      <h2>{failure.cause}</h2>
      <p>
        <Sentence text="Choose one here, or with `hermes model`, which also asks for the provider's API key." />
      </p>
      <div className="actions">
        {field('provider', 'Provider', Object.keys(known?.byProvider ?? {}))}
        {field('model', 'Model', known?.byProvider[choice.provider] ?? [])}
      </div>
      {typeof saving === 'object' && <FailureCard failure={saving} />}
      <div className="actions">
        <button className="button primary">{saving === true ? 'Saving…' : 'Save and continue'}</button>
        <button type="button" className="button" onClick={() => launch('model', chat)}>
          Run hermes model
        </button>
        <button type="button" className="button" onClick={() => attempt(goOn())}>
          Retry
        </button>
      </div>
    </form>
  );
}
