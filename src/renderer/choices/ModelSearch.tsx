import { Combobox } from '@base-ui/react/combobox';
import { Check } from 'lucide-react';
import { type ReactNode, useEffect, useMemo, useState } from 'react';
import type { Choice } from '#shared/chat';
import { whyMissing } from '#shared/extension';
import { useChat } from '../chat/chat-store';
import { useConfig } from '../diagnosis/config-store';
import { loadInventory, useInventory } from './inventory-store';
import { groupModels, type ModelGroup, modelName } from './model-groups';

interface Props {
  current: string | null;
  first?: Choice;
  onChoose: (id: string) => void;
  onClose: () => void;
}

export function ModelSearch({ current, first, onChoose, onClose }: Props): ReactNode {
  const listed = useChat(({ session }) => session.models);
  const whyOff = useChat(({ session }) => session.extension && whyMissing(session.extension, 'models'));
  const isViewer = useChat(({ session }) => session.isViewer);
  const inventory = useInventory(({ models }) => (whyOff ? null : models));
  const isSearching = useInventory((state) => state.isSearching);
  const config = useConfig((state) => state.config);
  const [query, setQuery] = useState('');
  // The page gets a new `config` whenever config.yaml or .env has changed.
  useEffect(() => void (whyOff || loadInventory()), [whyOff, config]);

  const groups = useMemo(() => {
    const models = [...(first ? [first] : []), ...(inventory ?? listed)];
    const inUse = current === null ? null : { id: current, name: modelName(listed, current), description: '' };
    return groupModels(models, inUse, query, isSearching);
  }, [first, inventory, listed, current, query, isSearching]);
  const chosen = groups.flatMap(({ items }) => items).find(({ id }) => id === current) ?? null;

  return (
    <Combobox.Root<Choice>
      inline
      open
      autoHighlight
      items={groups}
      filter={null}
      value={chosen}
      isItemEqualToValue={(one, other) => one.id === other.id}
      itemToStringLabel={({ name }) => name}
      inputValue={query}
      onInputValueChange={(text, { reason }) => reason === 'input-change' && setQuery(text)}
      onValueChange={(model) => model && onChoose(model.id)}
      onOpenChange={(isOpen, { reason }) => !isOpen && reason === 'escape-key' && onClose()}
    >
      <Combobox.Input
        className="input"
        aria-label="Search models"
        placeholder="Search, or type provider:model"
        spellCheck={false}
        autoFocus
      />
      {groups.length === 0 && !isSearching && (
        <p className="menu-note">{query ? 'No model has that name.' : 'No model is listed.'}</p>
      )}
      <Combobox.List className="model-list" aria-label="Models">
        {(group: ModelGroup) => (
          <Combobox.Group key={group.name} items={group.items}>
            {group.name && <Combobox.GroupLabel className="label">{group.name}</Combobox.GroupLabel>}
            <Combobox.Collection>
              {(model: Choice) => (
                <Combobox.Item key={model.id} className="menu-item" value={model}>
                  <span>
                    {model.name}
                    {model.description && <small>{model.description}</small>}
                  </span>
                  {model.id === current && <Check size={14} />}
                </Combobox.Item>
              )}
            </Combobox.Collection>
          </Combobox.Group>
        )}
      </Combobox.List>
      {!whyOff && <SearchStatus />}
      {whyOff && !isViewer && <p className="menu-note">Other providers may be missing. {whyOff}</p>}
    </Combobox.Root>
  );
}

function SearchStatus(): ReactNode {
  const { models, isSearching, failure } = useInventory();
  const count = models && `${models.length} ${models.length === 1 ? 'model' : 'models'}`;
  const trouble = failure && `The list could not be refreshed. ${failure.cause}`;
  return (
    <div className="menu-note model-status">
      <span role="status">{isSearching ? 'Asking your providers…' : (trouble ?? count)}</span>
      <button type="button" className="link-button" onClick={() => void loadInventory(true)}>
        Refresh
      </button>
    </div>
  );
}
