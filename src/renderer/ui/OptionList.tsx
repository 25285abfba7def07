import './Menu.css';
import { type ReactNode, useEffect } from 'react';

interface Props<Option> {
  /** An option's id is this, a hyphen and its index. */
  id: string;
  name: string;
  options: Option[];
  active: number;
  onChoose: (option: Option) => void;
  children: (option: Option) => ReactNode;
}

/** A list that a text field drives, and from which it keeps the focus. */
export function OptionList<Option>({ id, name, options, active, onChoose, children }: Props<Option>): ReactNode {
  useEffect(() => {
    document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: 'nearest' });
  }, [id, active]);
  return (
    <div
      id={id}
      className="options"
      role="listbox"
      aria-label={name}
      tabIndex={0}
      onMouseDown={(event) => event.preventDefault()}
    >
      {options.map((option, index) => (
        <div
          key={index}
          id={`${id}-${index}`}
          className="menu-item"
          role="option"
          aria-selected={index === active}
          onClick={() => onChoose(option)}
        >
          {children(option)}
        </div>
      ))}
    </div>
  );
}
