import { type ReactNode, useState } from 'react';
import { FailureCard } from '../ui/FailureCard';
import { attempt, toast } from '../ui/toast-store';
import { useAnswer } from '../ui/use-answer';
import { callVoice } from '../voice/speech';

const FIELDS: Record<string, [label: string, usual: string]> = {
  'stt.provider': ['Speech-to-text provider', 'local'],
  'stt.local.model': ['Local speech model', 'base'],
  'stt.local.language': ['Spoken language', 'Detected'],
  'tts.provider': ['Text-to-speech provider', 'edge'],
};

/** Hermes's own preferences, in its config.yaml on this window's host. */
export function VoicePreferences(): ReactNode {
  const { value: saved = {}, failure, retry } = useAnswer('', () => callVoice('voice.preferences', undefined));
  const [changed, setChanged] = useState<Record<string, string>>({});
  const save = async (): Promise<void> => {
    await callVoice('voice.savePreferences', changed);
    toast('Saved to config.yaml');
    setChanged({});
    retry();
  };
  if (failure) return <FailureCard failure={failure} />;
  return (
    <>
      {Object.entries({ ...saved, ...changed }).map(([key, value]) => {
        const [label, usual] = FIELDS[key] ?? ['Voice name', "The provider's own"];
        return (
          <label key={key}>
            {label}
            <input
              className="input"
              spellCheck={false}
              placeholder={usual}
              value={value}
              onChange={({ target }) => setChanged({ ...changed, [key]: target.value })}
            />
          </label>
        );
      })}
      <div className="actions ending">
        <button
          type="button"
          className="button"
          disabled={Object.keys(changed).length === 0}
          onClick={() => attempt(save())}
        >
          Save to config.yaml
        </button>
      </div>
    </>
  );
}
