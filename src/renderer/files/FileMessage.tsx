import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

interface Props {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
  action?: ReactNode;
}

/** Stands where a file's content would. */
export function FileMessage({ icon: Icon, title, children, action }: Props): ReactNode {
  return (
    <div className="file-message" role="status">
      <Icon size={26} strokeWidth={1.4} />
      <strong>{title}</strong>
      {children && <p>{children}</p>}
      {action}
    </div>
  );
}
