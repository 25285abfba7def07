import { type ReactNode, useEffectEvent, useLayoutEffect, useState } from 'react';
import { Group, type Layout, type LayoutChangedMeta, Panel, Separator, useGroupRef } from 'react-resizable-panels';
import { CoveringPane } from './CoveringPane';
import { SIDE_MIN_WIDTH, type SidePane, widthOfChats } from './fit';
import { hidePane, usePanes, useRoom } from './pane-store';
import { useShowsCode } from './side-tab';

const SIDES = ['sessions', 'inspector'] as const;

interface Props {
  sessions: ReactNode;
  inspector: ReactNode;
  children: ReactNode;
}

/** The chat keeps its place in the tree at every width, so that resizing the window never remounts it. */
export function Panes({ sessions, inspector, children }: Props): ReactNode {
  const { sessions: showSessions, inspector: showInspector, chats, covering } = useRoom();
  const isReading = useShowsCode();
  const group = useGroupRef();

  // Left to itself, the group would close the list of chats to make room for a wide pane.
  const fit = (): void => {
    const now = group.current?.getLayout() ?? {};
    const wanted = wantedLayout(now, isReading);
    if (SIDES.some((pane) => differs(now[pane], wanted[pane]))) group.current?.setLayout(wanted);
  };
  const onLayoutChanged = (layout: Layout, { isUserInteraction }: LayoutChangedMeta): void =>
    isUserInteraction ? keepLayout(layout, isReading) : queueMicrotask(fit);
  const fitToTab = useEffectEvent(fit);
  useLayoutEffect(() => queueMicrotask(fitToTab), [isReading, chats]);

  return (
    <>
      <Group className="panes" groupRef={group} inert={covering !== null} onLayoutChanged={onLayoutChanged}>
        {showSessions && <Side pane="sessions">{sessions}</Side>}
        {showSessions && <Separator className="pane-edge" title="Resize sessions" />}
        <Panel id="chat" minSize={showSessions || showInspector ? widthOfChats(chats) : undefined}>
          {children}
        </Panel>
        {showInspector && <Separator className="pane-edge" title="Resize inspector" />}
        {showInspector && <Side pane="inspector">{inspector}</Side>}
      </Group>
      {covering && <CoveringPane pane={covering}>{covering === 'sessions' ? sessions : inspector}</CoveringPane>}
    </>
  );
}

function Side({ pane, children }: { pane: SidePane; children: ReactNode }): ReactNode {
  const [width] = useState(() => usePanes.getState().widths[pane]);
  return (
    <Panel
      id={pane}
      collapsible
      defaultSize={width}
      minSize={SIDE_MIN_WIDTH[pane]}
      maxSize={pane === 'sessions' ? 520 : '75%'}
      groupResizeBehavior="preserve-pixel-size"
    >
      {children}
    </Panel>
  );
}

/** The pixels that a layout shares out, in percent. Each edge between two panes takes one. */
function roomOf(layout: Layout): number {
  return innerWidth - (Object.keys(layout).length - 1);
}

function differs(share = 0, other = 0): boolean {
  return (Math.abs(share - other) * innerWidth) / 100 > 0.5;
}

/** The widths that the user chose, as far as they fit. Code gets half of what it shares with the chat, until they do. */
function wantedLayout(now: Layout, isReading: boolean): Layout {
  const { widths, readingWidth } = usePanes.getState();
  const room = roomOf(now);
  const spare = room - widthOfChats(useRoom.getState().chats);
  const within = (pane: SidePane, width: number, taken: number): number =>
    Math.max(SIDE_MIN_WIDTH[pane], Math.min(width, spare - taken));
  const left =
    'sessions' in now ? within('sessions', widths.sessions, 'inspector' in now ? SIDE_MIN_WIDTH.inspector : 0) : 0;
  const chosen = isReading ? (readingWidth ?? Math.max((room - left) / 2, widths.inspector)) : widths.inspector;
  const right = 'inspector' in now ? within('inspector', chosen, left) : 0;
  const pixels: Layout = { sessions: left, chat: room - left - right, inspector: right };
  return Object.fromEntries(Object.keys(now).map((id) => [id, ((pixels[id] ?? 0) * 100) / room]));
}

/** Stores what a drag or a key has changed. */
function keepLayout(layout: Layout, isReading: boolean): void {
  const before = wantedLayout(layout, isReading);
  for (const pane of SIDES.filter((side) => differs(layout[side], before[side]))) {
    const width = ((layout[pane] ?? 0) * roomOf(layout)) / 100;
    if (width === 0) hidePane(pane);
    else if (pane === 'inspector' && isReading) usePanes.setState({ readingWidth: width });
    else usePanes.setState(({ widths }) => ({ widths: { ...widths, [pane]: width } }));
  }
}
