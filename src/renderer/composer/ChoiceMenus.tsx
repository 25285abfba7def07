import { Brain, ChevronDown, Info } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { Choice } from '#shared/chat';
import { EFFORT, effortIn, nameOf } from '#shared/choices';
import { whyMissing } from '#shared/extension';
import { callChat } from '../chat/calls';
import { useChat } from '../chat/chat-store';
import { useInventory } from '../choices/inventory-store';
import { modelName } from '../choices/model-groups';
import { ModelPopover } from '../choices/ModelPopover';
import { Menu, MenuItem } from '../ui/Menu';
import { attempt } from '../ui/toast-store';

const labelOf = (name: string): ReactNode => <span className="clipped choice-name">{name}:</span>;

/** A narrow composer hides the word, and "default" alone would read like the mode beside it. */
const EFFORT_LABEL = (
  <>
    <Brain size={13} />
    {labelOf('Effort')}
  </>
);

export function ChoiceMenus(): ReactNode {
  const { models, modelId, modes, modeId, options } = useChat((chat) => chat.session);
  const chatId = useChat((chat) => chat.id);
  const canChoose = useChat(({ can }) => can.chooseModel);
  const inventory = useInventory((state) => state.models);
  const model = modelId && modelName([...models, ...(inventory ?? [])], modelId);
  return (
    <>
      {/* A switch rebuilds the agent, which a running turn would not survive. */}
      {model !== null && <ModelMenu trigger={triggerFor('Model', model, { disabled: !canChoose })} />}
      <MissingEffort />
      {options.map(({ id, name, description, choices, current }) => (
        <ChoiceMenu
          key={id}
          trigger={triggerFor(name, nameOf(choices, current), {
            label: id === EFFORT ? EFFORT_LABEL : labelOf(name),
            description,
          })}
          note={description}
          choices={choices}
          current={current}
          onChoose={(value) => callChat('chat.setOption', { chatId, optionId: id, value })}
        />
      ))}
      {modeId !== null && modes.length > 0 && (
        <ChoiceMenu
          trigger={triggerFor('Edit approval', nameOf(modes, modeId))}
          choices={modes}
          current={modeId}
          onChoose={(id) => callChat('chat.setMode', { chatId, modeId: id })}
        />
      )}
    </>
  );
}

export function ModelMenu({ trigger }: { trigger: ReactElement }): ReactNode {
  const current = useChat(({ session }) => session.modelId);
  const chatId = useChat((chat) => chat.id);
  if (current === null) return null;
  const onChoose = (modelId: string): void => attempt(callChat('chat.setModel', { chatId, modelId }));
  return <ModelPopover trigger={trigger} side="top" current={current} onChoose={onChoose} />;
}

/** Stands where the effort would be, and says why Hermes offers none. An agent with no version is not Hermes. */
function MissingEffort(): ReactNode {
  const reason = useChat(({ session: { extension, options, version, modelId } }) =>
    extension && version && modelId && !effortIn(options) ? whyMissing(extension, 'effort') : null,
  );
  if (!reason) return null;
  const note = `Choosing the effort needs Petasos's extension inside Hermes. ${reason}`;
  return (
    <Menu trigger={triggerFor('Reasoning effort', 'unavailable', { label: EFFORT_LABEL })} side="top" note={note} />
  );
}

interface Props {
  trigger: ReactElement;
  note?: string;
  choices: Choice[];
  current: string;
  onChoose: (id: string) => Promise<void>;
}

/** It shows what Hermes has confirmed, so a refused switch leaves the old choice in place. */
function ChoiceMenu({ trigger, note, choices, current, onChoose }: Props): ReactNode {
  return (
    <Menu trigger={trigger} side="top" note={note}>
      {choices.map(({ id, name, description }) => (
        <MenuItem
          key={id}
          chosen={id === current}
          hint={description}
          onChoose={() => id !== current && attempt(onChoose(id))}
        >
          {name}
        </MenuItem>
      ))}
    </Menu>
  );
}

/** `label` is shown ahead of a value, such as "high" or "auto", that does not say what it sets. */
function triggerFor(
  what: string,
  value: string,
  { disabled, label, description }: { disabled?: boolean; label?: ReactNode; description?: string } = {},
): ReactElement {
  return (
    <button
      className="text-button"
      aria-label={`${what}: ${value}`}
      title={[`${what}: ${value}`, description].filter(Boolean).join('\n')}
      disabled={disabled}
    >
      {label}
      <span className="clipped">{value}</span>
      {description && <Info className="choice-sign" size={12} />}
      <ChevronDown className="choice-sign" size={12} />
    </button>
  );
}
