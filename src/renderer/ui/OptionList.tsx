import './Menu.css';
import { type HTMLAttributes, type ReactNode, useEffect } from 'react';

interface Props<Option> {
  /** An option's id is this, a hyphen and its index. */
  id: string;
  name: string;
  options: Option[];
  active: number;
  onChoose: (option: Option) => void;
  attributesOf?: (option: Option) => HTMLAttributes<HTMLElement>;
  children: (option: Option) => ReactNode;
}

/** A list that a text field drives, and from which it keeps the focus. */
export function OptionList<Option>({
  id,
  name,
  options,
  active,
  onChoose,
  attributesOf,
  children,
}: Props<Option>): ReactNode {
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
          {...attributesOf?.(option)}
        >
          {children(option)}
        </div>
      ))}
    </div>
  );
}
