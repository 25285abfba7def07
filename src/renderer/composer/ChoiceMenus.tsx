import { ChevronDown } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import type { Choice } from '#shared/chat';
import { callChat } from '../chat/calls';
import { useChat } from '../chat/chat-store';
import { openDialog } from '../ui/dialog-store';
import { FormDialog } from '../ui/FormDialog';
import { Menu, MenuItem } from '../ui/Menu';
import { attempt } from '../ui/toast-store';

export function ChoiceMenus(): ReactNode {
  const { models, modelId, modes, modeId, options } = useChat((chat) => chat.session);
  const chatId = useChat((chat) => chat.id);
  const canChoose = useChat(({ can }) => can.chooseModel);
  return (
    <>
      {/* A switch rebuilds the agent, which a running turn would not survive. */}
      {modelId !== null && <ModelMenu trigger={triggerFor('Model', models, modelId, { disabled: !canChoose })} />}
      {options.map((option) => (
        <ChoiceMenu
          key={option.id}
          trigger={triggerFor(option.name, option.choices, option.current, { showsName: true })}
          choices={option.choices}
          current={option.current}
          onChoose={(value) => callChat('chat.setOption', { chatId, optionId: option.id, value })}
        />
      ))}
      {modeId !== null && (
        <ChoiceMenu
          trigger={triggerFor('Edit approval', modes, modeId)}
          choices={modes}
          current={modeId}
          onChoose={(id) => callChat('chat.setMode', { chatId, modeId: id })}
        />
      )}
    </>
  );
}

export function ModelMenu({ trigger }: { trigger: ReactElement }): ReactNode {
  const { models, modelId } = useChat((chat) => chat.session);
  const chatId = useChat((chat) => chat.id);
  if (models.length === 0) return null;
  const onChoose = (id: string): Promise<void> => callChat('chat.setModel', { chatId, modelId: id });
  return (
    <ChoiceMenu trigger={trigger} choices={models} current={modelId} onChoose={onChoose}>
      <MenuItem onChoose={() => openDialog(<OtherModel current={modelId ?? ''} onChoose={onChoose} />)}>
        Another model…
      </MenuItem>
    </ChoiceMenu>
  );
}

/** For a custom endpoint, Hermes lists only the model in use. */
function OtherModel({ current, onChoose }: { current: string; onChoose: (id: string) => Promise<void> }): ReactNode {
  const [id, setId] = useState(current);
  return (
    <FormDialog title="Another model" action="Switch" onSubmit={() => onChoose(id.trim())}>
      <label className="field">
        As provider:model
        <input
          className="input"
          required
          spellCheck={false}
          value={id}
          onChange={({ target }) => setId(target.value)}
        />
      </label>
    </FormDialog>
  );
}

interface Props {
  trigger: ReactElement;
  choices: Choice[];
  current: string | null;
  onChoose: (id: string) => Promise<void>;
  children?: ReactNode;
}

/** It shows what Hermes has confirmed, so a refused switch leaves the old choice in place. */
function ChoiceMenu({ trigger, choices, current, onChoose, children }: Props): ReactNode {
  return (
    <Menu trigger={trigger} side="top">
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
      {children}
    </Menu>
  );
}

/** `showsName` is for a value, such as "high" or "auto", that does not say what it sets. */
function triggerFor(
  what: string,
  choices: Choice[],
  current: string,
  { disabled = false, showsName = false } = {},
): ReactElement {
  const name = choices.find(({ id }) => id === current)?.name ?? current;
  return (
    <button className="text-button" aria-label={`${what}: ${name}`} title={what} disabled={disabled}>
      {showsName && <span className="clipped choice-name">{what}:</span>}
      <span className="clipped">{name}</span>
      <ChevronDown size={12} />
    </button>
  );
}
