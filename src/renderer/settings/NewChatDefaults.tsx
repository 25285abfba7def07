import { ChevronDown } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import type { Choice } from '#shared/chat';
import { type Defaults, effortIn, namedById, UNSET_EFFORT, USUAL_EFFORTS } from '#shared/choices';
import { useChat } from '../chat/chat-store';
import { callChoices, useInventory } from '../choices/inventory-store';
import { modelName } from '../choices/model-groups';
import { ModelPopover } from '../choices/ModelPopover';
import { useWindow } from '../shell/window-store';
import { FailureCard } from '../ui/FailureCard';
import { attempt } from '../ui/toast-store';
import { useAnswer } from '../ui/use-answer';

const AS_CONFIG: Choice = { id: '', name: "As Hermes's config", description: '' };

/** The lists are those of the focused chat, which is on this window's server and profile. */
export function NewChatDefaults(): ReactNode {
  const { models, modes, options } = useChat((chat) => chat.session);
  const inventory = useInventory((state) => state.models);
  const server = useWindow((snapshot) => snapshot.server.name);
  const { value: defaults, failure, retry } = useAnswer('', () => callChoices('choices.defaults', undefined));
  const noteId = useId();
  if (failure) return <FailureCard failure={failure} />;

  const { modelId = null, effort = null, modeId = null } = defaults ?? {};
  const change = (name: keyof Defaults) => (id: string) =>
    attempt(callChoices('choices.setDefaults', { [name]: id || null }).then(retry));
  const model = modelId === null ? AS_CONFIG.name : modelName([...(inventory ?? []), ...models], modelId);
  const efforts = effortIn(options)?.choices.filter(({ id }) => id !== UNSET_EFFORT) ?? USUAL_EFFORTS.map(namedById);
  const trigger = (
    <button className="input default-model" aria-label={`Default model: ${model}`} aria-describedby={noteId}>
      <span className="clipped">{model}</span>
      <ChevronDown size={14} />
    </button>
  );
  return (
    <>
      <label>
        Default model
        <ModelPopover
          trigger={trigger}
          side="bottom"
          current={modelId ?? AS_CONFIG.id}
          first={AS_CONFIG}
          onChoose={change('modelId')}
        />
      </label>
      <Default label="Default effort" choices={efforts} current={effort} onChoose={change('effort')} />
      <Default label="Default mode" choices={modes} current={modeId} onChoose={change('modeId')} />
      <p id={noteId} className="quiet">
        The model is for this profile on “{server}”. Chats that have begun keep their own.
      </p>
    </>
  );
}

interface Props {
  label: string;
  choices: Choice[];
  current: string | null;
  onChoose: (id: string) => void;
}

function Default({ label, choices, current, onChoose }: Props): ReactNode {
  const unlisted = current === null || choices.some(({ id }) => id === current) ? [] : [namedById(current)];
  return (
    <label>
      {label}
      <select className="input" value={current ?? AS_CONFIG.id} onChange={({ target }) => onChoose(target.value)}>
        {[AS_CONFIG, ...choices, ...unlisted].map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}
