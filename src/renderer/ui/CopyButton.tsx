import { Check, CircleAlert, Copy } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { IconButton } from './IconButton';

const FEEDBACK_MS = 2000;

const ICONS = { '': Copy, Copied: Check, "Couldn't copy": CircleAlert };

export function CopyButton({ label, text }: { label: string; text: () => string }): ReactNode {
  const [result, setResult] = useState<keyof typeof ICONS>('');
  useEffect(() => {
    if (result === '') return undefined;
    const timer = setTimeout(() => setResult(''), FEEDBACK_MS);
    return () => clearTimeout(timer);
  }, [result]);
  const copy = (): void => {
    navigator.clipboard.writeText(text()).then(
      () => setResult('Copied'),
      () => setResult("Couldn't copy"),
    );
  };
  return (
    <span className="copy">
      <span aria-live="polite">{result}</span>
      <IconButton label={label} icon={ICONS[result]} onClick={copy} />
    </span>
  );
}
