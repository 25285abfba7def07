// What a window of a given width has room for. Side panes give way first, and then the chats beside the focused one.

export type SidePane = 'sessions' | 'inspector';

/** `code` is the inspector's pane while it shows a diff or a file. */
export type Asked = SidePane | 'code';

export const CHAT_MIN_WIDTH = 520;
export const SIDE_MIN_WIDTH: Record<SidePane, number> = { sessions: 200, inspector: 260 };

/** The list of chats gives way before code that was just asked for gets narrower than this. */
const CODE_WIDTH = 400;

export interface Wanted {
  width: number;
  chats: number;
  open: Record<SidePane, boolean>;
  /** Where only one side pane fits, it is this one. */
  lastAsked: Asked;
}

export interface Fit extends Record<SidePane, boolean> {
  /** How many chats stand side by side. */
  chats: number;
}

/** With the edges between them, of one pixel each. */
export function widthOfChats(count: number): number {
  return count * (CHAT_MIN_WIDTH + 1) - 1;
}

export function fitPanes({ width, chats: wanted, open, lastAsked }: Wanted): Fit {
  const chats = Math.max(1, Math.min(wanted, Math.floor((width + 1) / (CHAT_MIN_WIDTH + 1))));
  const fit = { chats, sessions: false, inspector: false };
  const order: SidePane[] = lastAsked === 'sessions' ? ['sessions', 'inspector'] : ['inspector', 'sessions'];
  let room = width - widthOfChats(chats);
  for (const pane of order) {
    fit[pane] = open[pane] && room > SIDE_MIN_WIDTH[pane];
    if (fit[pane]) room -= 1 + (pane === 'inspector' && lastAsked === 'code' ? CODE_WIDTH : SIDE_MIN_WIDTH[pane]);
  }
  return fit;
}

/** The first of the `shown` panes out of `count`. It moves no further than it must to keep the focused one in view. */
export function firstShown(before: number, focused: number, shown: number, count: number): number {
  return Math.min(Math.max(before, focused - shown + 1), focused, count - shown);
}
