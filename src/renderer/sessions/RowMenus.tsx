// The rows of the list share two menus. With two of its own, a row would take several times the memory.
import { Menu as Base } from '@base-ui/react/menu';
import { Ellipsis } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { create } from 'zustand';
import { IconButton } from '../ui/IconButton';
import { MenuPopup, RightClickMenu } from '../ui/Menu';
import { ChatMenuItems } from './ChatMenu';
import type { Listed } from './listing';
import { onArchiveKey, targetsOf } from './row-input';

/** Its payload is a chat's id. */
const moreActions = Base.createHandle<string>();

/** The row whose right-click menu is open. */
export const useRightClicked = create<{ chatId?: string }>(() => ({}));

export function MoreActions({ row }: { row: Listed }): ReactNode {
  return (
    <Base.Trigger
      handle={moreActions}
      // A row is made anew when it moves to another day, and an open menu finds it again by this.
      id={`actions-${row.chatId}`}
      payload={row.chatId}
      render={
        <IconButton label="More actions" icon={Ellipsis} onKeyDown={(event) => onArchiveKey(event, targetsOf(row))} />
      }
    />
  );
}

export function RowMenus({ rows, children }: { rows: Listed[]; children: ReactNode }): ReactNode {
  const clicked = useRightClicked(({ chatId }) => chatId);
  const rowOf = (chatId: string | undefined): Listed | undefined => rows.find((row) => row.chatId === chatId);
  const onOpenChange = (isOpen: boolean, target: EventTarget | null): void => {
    const row = isOpen && target instanceof Element ? target.closest<HTMLElement>('.session') : null;
    useRightClicked.setState({ chatId: row?.dataset.chat });
  };
  useEffect(() => closeMenus, []);
  return (
    <>
      <RightClickMenu trigger={<div>{children}</div>} open={clicked !== undefined} onOpenChange={onOpenChange}>
        {clicked !== undefined && <Items row={rowOf(clicked)} />}
      </RightClickMenu>
      <Base.Root handle={moreActions}>
        {({ payload }) => <MenuPopup>{payload !== undefined && <Items row={rowOf(payload)} />}</MenuPopup>}
      </Base.Root>
    </>
  );
}

/** A menu closes when its chat leaves the list. */
function Items({ row }: { row: Listed | undefined }): ReactNode {
  const isGone = row === undefined;
  useEffect(() => (isGone ? closeMenus() : undefined), [isGone]);
  return row && <ChatMenuItems row={row} canSelect />;
}

function closeMenus(): void {
  useRightClicked.setState({ chatId: undefined });
  if (moreActions.isOpen) moreActions.close();
}
