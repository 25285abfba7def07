import type { ComponentProps, ReactNode } from 'react';
import { useIsFocused } from '../chat/watched-chats';
import { VisibleText } from '../output/VisibleText';

interface Props extends ComponentProps<'div'> {
  /** The rest of the heading, after who it is that asks. */
  asks: string;
  /** The goal of the subagent that asks, if one does. */
  subagent: string | undefined;
  /** How many more of its kind wait. */
  behind: number;
  holdsKeys: boolean;
  /** Stands at the end of the heading's line. */
  aside?: ReactNode;
}

/** The box and the heading that a permission request and a question share. */
export function SheetFrame({ asks, subagent, behind, holdsKeys, aside, children, ...rest }: Props): ReactNode {
  const isFocused = useIsFocused();
  return (
    <div role="alertdialog" data-holds-keys={holdsKeys && isFocused} tabIndex={-1} {...rest}>
      <header>
        <p>
          <strong>{`${subagent === undefined ? 'Hermes' : 'A subagent'} ${asks}`}</strong>
          {behind > 0 && <span className="quiet"> · {behind} more waiting</span>}
        </p>
        {aside}
      </header>
      {subagent !== undefined && (
        <p className="permission-subagent" title={subagent}>
          <span className="quiet">Its goal:</span> <VisibleText text={subagent} />
        </p>
      )}
      {children}
    </div>
  );
}
