import type { LucideIcon } from 'lucide-react';
import { type ComponentProps, type ReactNode, useMemo } from 'react';

interface Props extends ComponentProps<'button'> {
  label: string;
  icon: LucideIcon;
}

export function IconButton({ label, icon: Icon, className = '', ...button }: Props): ReactNode {
  const drawn = useMemo(() => <Icon size={16} />, [Icon]);
  return (
    <button type="button" className={`icon-button ${className}`} aria-label={label} title={label} {...button}>
      {drawn}
    </button>
  );
}
