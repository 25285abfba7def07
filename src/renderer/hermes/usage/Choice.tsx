import { Radio } from '@base-ui/react/radio';
import { RadioGroup } from '@base-ui/react/radio-group';
import type { ReactNode } from 'react';

interface Props<Value> {
  label: string;
  options: { value: Value; name: string }[];
  value: Value;
  onChange: (value: Value) => void;
}

/** A row of buttons of which one is on. */
export function Choice<Value>({ label, options, value, onChange }: Props<Value>): ReactNode {
  return (
    <RadioGroup className="modes usage-choice" aria-label={label} value={value} onValueChange={onChange}>
      {options.map((option) => (
        <Radio.Root key={option.name} value={option.value} nativeButton render={<button />}>
          {option.name}
        </Radio.Root>
      ))}
    </RadioGroup>
  );
}
