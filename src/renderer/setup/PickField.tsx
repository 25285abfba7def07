import { Autocomplete } from '@base-ui/react/autocomplete';
import { ChevronDown } from 'lucide-react';
import { type ReactNode, useId, useState } from 'react';
import { bestFirst, matchOf } from '#shared/fuzzy';

interface Option {
  /** What picking it puts in the field. */
  name: string;
  description?: string;
}

interface Props {
  label: string;
  placeholder: string;
  value: string;
  options: Option[];
  readOnly: boolean;
  /** Whether Enter takes the best match, where otherwise it leaves the text as typed. */
  picksFirst?: boolean;
  hint?: ReactNode;
  onChange: (text: string) => void;
  onFocus?: () => void;
}

/** A text field with a list that narrows as the user types. Text that is not in the list stays as it is. */
export function PickField({ label, placeholder, value, options, readOnly, picksFirst, hint, ...on }: Props): ReactNode {
  const id = useId();
  const [isWanted, setWanted] = useState(false);
  const isWhole = (text: string): boolean => options.some(({ name }) => name.toLowerCase() === text.toLowerCase());
  const shown = value === '' || isWhole(value) ? options : matching(options, value);
  const isOpen = isWanted && !readOnly && shown.length > 0;
  return (
    <Autocomplete.Root<Option>
      items={shown}
      filter={null}
      itemToStringValue={({ name }) => name}
      value={value}
      readOnly={readOnly}
      autoHighlight={picksFirst}
      openOnInputClick
      open={isOpen}
      onOpenChange={(opens, { reason }) => reason !== 'input-change' && setWanted(opens)}
      onValueChange={(text, { reason }) => {
        // Escape would otherwise empty the field.
        if (reason === 'escape-key') return;
        if (reason === 'input-change') setWanted(!isWhole(text));
        on.onChange(text);
      }}
    >
      <div className="field">
        <label htmlFor={id}>{label}</label>
        <div className="pick-field">
          <Autocomplete.Input
            id={id}
            className="input"
            placeholder={placeholder}
            spellCheck={false}
            aria-describedby={`${id}-hint`}
            onFocus={on.onFocus}
            onBlur={() => setWanted(false)}
          />
          <ChevronDown size={14} />
        </div>
        <small id={`${id}-hint`} className="quiet" aria-live="polite">
          {hint}
        </small>
      </div>
      {isOpen && <Suggestions onPick={on.onChange} />}
    </Autocomplete.Root>
  );
}

/** It has no `Autocomplete.Popup`, which would hide the rest of the form from screen readers while the list is open. */
function Suggestions({ onPick }: { onPick: (name: string) => void }): ReactNode {
  return (
    <Autocomplete.Portal>
      <Autocomplete.Positioner className="menu-place" sideOffset={4} collisionPadding={8}>
        <Autocomplete.List
          className="menu pick-list"
          aria-label="Suggestions"
          onMouseDown={(event) => event.preventDefault()}
        >
          {(option: Option) => (
            <Autocomplete.Item
              key={option.name}
              className="menu-item"
              value={option}
              onClick={() => onPick(option.name)}
            >
              <span>
                {option.name}
                {option.description && <small>{option.description}</small>}
              </span>
            </Autocomplete.Item>
          )}
        </Autocomplete.List>
      </Autocomplete.Positioner>
    </Autocomplete.Portal>
  );
}

/** By a few letters of the name, or by words of the description, which is where "Claude" or "Ollama" stands. */
function matching(options: Option[], query: string): Option[] {
  const byName = options.flatMap((option) => {
    const match = matchOf(query, option.name);
    return match ? [{ option, score: match.score }] : [];
  });
  const described = options.filter(({ description = '' }) => description.toLowerCase().includes(query.toLowerCase()));
  return [...new Set([...bestFirst(byName).map(({ option }) => option), ...described])];
}
