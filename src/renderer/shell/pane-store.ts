import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { focusedIndex } from '#shared/split';
import { useWatchedChats } from '../chat/watched-chats';
import { type Asked, firstShown, type Fit, fitPanes, type SidePane } from './fit';

interface Panes {
  widths: Record<SidePane, number>;
  open: Record<SidePane, boolean>;
  /** The width that the user gave the pane beside the chat while it showed code. */
  readingWidth?: number;
}

/** The side panes as the user wants them, kept from one launch to the next. */
export const usePanes = create<Panes>()(
  persist((): Panes => ({ widths: { sessions: 264, inspector: 288 }, open: { sessions: true, inspector: true } }), {
    name: 'panes',
  }),
);

interface Room extends Fit {
  /** The place in the split of the first chat that has room. */
  firstChat: number;
  /** A side pane that was asked for and has no room lies over the chats for a while. */
  covering: SidePane | null;
  lastAsked: Asked;
}

/** What the window has room for now. */
export const useRoom = create<Room>(() => ({
  chats: 1,
  sessions: false,
  inspector: false,
  firstChat: 0,
  covering: null,
  lastAsked: 'sessions',
}));

export function followRoom(): void {
  addEventListener('resize', () => refit());
  usePanes.subscribe(() => refit());
  useWatchedChats.subscribe(() => refit());
  refit();
}

function fitNow(lastAsked: Asked, open = usePanes.getState().open): Fit {
  return fitPanes({ width: innerWidth, chats: useWatchedChats.getState().panes.length, open, lastAsked });
}

function refit(change: Partial<Room> = {}): void {
  const split = useWatchedChats.getState();
  const { lastAsked, firstChat, covering } = { ...useRoom.getState(), ...change };
  const fit = fitNow(lastAsked);
  useRoom.setState({
    ...fit,
    lastAsked,
    firstChat: firstShown(firstChat, focusedIndex(split), fit.chats, split.panes.length),
    covering: covering && fit[covering] ? null : covering,
  });
}

function isShown(room: Room, pane: SidePane): boolean {
  return room[pane] || room.covering === pane;
}

export function useIsShown(pane: SidePane): boolean {
  return useRoom((room) => isShown(room, pane));
}

/** Gives the pane room, at the cost of the other if need be. Where the chats leave none, it covers them. */
export function showPane(asked: Asked): void {
  const pane = asked === 'code' ? 'inspector' : asked;
  const open = { ...usePanes.getState().open, [pane]: true };
  if (!fitNow(asked, open)[pane]) return refit({ covering: pane });
  refit({ lastAsked: asked, covering: null });
  usePanes.setState({ open });
}

export function hidePane(pane: SidePane): void {
  if (useRoom.getState().covering === pane) uncoverChat();
  else usePanes.setState(({ open }) => ({ open: { ...open, [pane]: false } }));
}

export function togglePane(pane: SidePane): void {
  if (isShown(useRoom.getState(), pane)) hidePane(pane);
  else showPane(pane);
}

/** Brings the chats back into view from under a side pane. */
export function uncoverChat(): void {
  useRoom.setState({ covering: null });
}
