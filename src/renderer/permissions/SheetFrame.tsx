import type { ComponentProps, ReactNode } from 'react';

interface Props extends ComponentProps<'div'> {
  heading: string;
  /** How many more of its kind wait. */
  behind: number;
  holdsKeys: boolean;
  /** Stands at the end of the heading's line. */
  aside?: ReactNode;
}

/** The box and the heading that a permission request and a question share. */
export function SheetFrame({ heading, behind, holdsKeys, aside, children, ...rest }: Props): ReactNode {
  return (
    <div role="alertdialog" data-holds-keys={holdsKeys} tabIndex={-1} {...rest}>
      <header>
        <p>
          <strong>{heading}</strong>
          {behind > 0 && <span className="quiet"> · {behind} more waiting</span>}
        </p>
        {aside}
      </header>
      {children}
    </div>
  );
}
