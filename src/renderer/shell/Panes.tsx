import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import {
  Group,
  Panel,
  type PanelSize,
  Separator,
  type LayoutChangedMeta,
  type Layout,
  usePanelRef,
} from 'react-resizable-panels';
import { setPane, type SidePane, useIsShown, useNarrow, usePanes } from './pane-store';
import { useSideTab } from './side-tab';

/** Below this the three panes do not fit side by side. */
const narrowQuery = matchMedia('(width < 900px)');

useNarrow.setState({ narrow: narrowQuery.matches });
narrowQuery.addEventListener('change', ({ matches }) => useNarrow.setState({ narrow: matches, covering: null }));

const CHAT_MIN_WIDTH = 360;

interface Props {
  sessions: ReactNode;
  inspector: ReactNode;
  children: ReactNode;
}

/** The chat keeps its place in the tree at every width, so that resizing the window never remounts it. */
export function Panes({ sessions, inspector, children }: Props): ReactNode {
  const { narrow, covering } = useNarrow();
  const showSessions = useIsShown('sessions') && !narrow;
  const showInspector = useIsShown('inspector') && !narrow;
  const isReading = useSideTab() !== 'inspector';
  const keepReadingWidth = ({ inspector: share }: Layout, { isUserInteraction }: LayoutChangedMeta): void => {
    if (isUserInteraction && isReading && share) usePanes.setState({ readingWidth: (innerWidth * share) / 100 });
  };
  return (
    <>
      <Group className="panes" inert={covering !== null} onLayoutChanged={keepReadingWidth}>
        {showSessions && <Side pane="sessions">{sessions}</Side>}
        {showSessions && <Separator className="pane-edge" aria-label="Resize sessions" />}
        <Panel id="chat" minSize={CHAT_MIN_WIDTH}>
          {children}
        </Panel>
        {showInspector && <Separator className="pane-edge" aria-label="Resize inspector" />}
        {showInspector && (
          <Side pane="inspector" isReading={isReading}>
            {inspector}
          </Side>
        )}
      </Group>
      {covering && <div className="covering-pane">{covering === 'sessions' ? sessions : inspector}</div>}
    </>
  );
}

/** To be read, code gets half of the room that it shares with the chat, unless the user has chosen otherwise. */
function widthOf(pane: SidePane, isReading: boolean): number {
  const { widths, open, readingWidth } = usePanes.getState();
  if (!isReading) return widths[pane];
  const room = innerWidth - (open.sessions ? widths.sessions : 0);
  // The two edges between the panes take a pixel each.
  return Math.min(readingWidth ?? Math.max(room / 2, widths[pane]), room - CHAT_MIN_WIDTH - 2);
}

interface SideProps {
  pane: SidePane;
  isReading?: boolean;
  children: ReactNode;
}

function Side({ pane, isReading = false, children }: SideProps): ReactNode {
  const panel = usePanelRef();
  const isLaidOut = useRef(false);
  const onResize = ({ inPixels }: PanelSize, _id: unknown, before: PanelSize | undefined): void => {
    if (useNarrow.getState().narrow) return;
    if (!before) {
      isLaidOut.current = true;
      // The group gives a pane that comes back the width that it left with, which may have been another tab's.
      if (pane === 'inspector') panel.current?.resize(widthOf(pane, isReading));
    } else if (inPixels === 0) setPane(pane, false);
    else if (!isReading) usePanes.setState(({ widths }) => ({ widths: { ...widths, [pane]: inPixels } }));
  };
  useLayoutEffect(() => {
    if (isLaidOut.current) panel.current?.resize(widthOf(pane, isReading));
  }, [panel, pane, isReading]);
  const [width] = useState(() => widthOf(pane, isReading));
  return (
    <Panel
      id={pane}
      panelRef={panel}
      collapsible
      defaultSize={width}
      minSize={200}
      maxSize={pane === 'sessions' ? 520 : '75%'}
      groupResizeBehavior="preserve-pixel-size"
      onResize={onResize}
    >
      {children}
    </Panel>
  );
}
