import { create } from 'zustand';
import { persist } from 'zustand/middleware';

export type SidePane = 'sessions' | 'inspector';

interface Panes {
  widths: Record<SidePane, number>;
  open: Record<SidePane, boolean>;
  /** The width that the user gave the pane beside the chat while it showed code. */
  readingWidth?: number;
}

/** The layout of a wide window, kept from one launch to the next. */
export const usePanes = create<Panes>()(
  persist((): Panes => ({ widths: { sessions: 264, inspector: 288 }, open: { sessions: true, inspector: true } }), {
    name: 'panes',
  }),
);

/** A narrow window is one column, and a side pane can cover it for a while. */
export const useNarrow = create<{ narrow: boolean; covering: SidePane | null }>(() => ({
  narrow: false,
  covering: null,
}));

export function useIsShown(pane: SidePane): boolean {
  const open = usePanes((panes) => panes.open[pane]);
  return useNarrow(({ narrow, covering }) => (narrow ? covering === pane : open));
}

export function setPane(pane: SidePane, shown: boolean): void {
  if (useNarrow.getState().narrow) useNarrow.setState({ covering: shown ? pane : null });
  else usePanes.setState(({ open }) => ({ open: { ...open, [pane]: shown } }));
}

export function togglePane(pane: SidePane): void {
  const { narrow, covering } = useNarrow.getState();
  setPane(pane, narrow ? covering !== pane : !usePanes.getState().open[pane]);
}

/** Brings the chat back into view in a narrow window. */
export function uncoverChat(): void {
  useNarrow.setState({ covering: null });
}
