import { type ReactNode, useState } from 'react';
import { Group, Panel, type PanelSize, Separator } from 'react-resizable-panels';
import { setPane, type SidePane, useIsShown, useNarrow, usePanes } from './pane-store';

/** Below this the three panes do not fit side by side. */
const narrowQuery = matchMedia('(width < 900px)');

useNarrow.setState({ narrow: narrowQuery.matches });
narrowQuery.addEventListener('change', ({ matches }) => useNarrow.setState({ narrow: matches, covering: null }));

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
  return (
    <>
      <Group className="panes" inert={covering !== null}>
        {showSessions && <Side pane="sessions">{sessions}</Side>}
        {showSessions && <Separator className="pane-edge" aria-label="Resize sessions" />}
        <Panel id="chat" minSize={360}>
          {children}
        </Panel>
        {showInspector && <Separator className="pane-edge" aria-label="Resize inspector" />}
        {showInspector && <Side pane="inspector">{inspector}</Side>}
      </Group>
      {covering && <div className="covering-pane">{covering === 'sessions' ? sessions : inspector}</div>}
    </>
  );
}

function Side({ pane, children }: { pane: SidePane; children: ReactNode }): ReactNode {
  const onResize = ({ inPixels }: PanelSize, _id: unknown, before: PanelSize | undefined): void => {
    if (!before || useNarrow.getState().narrow) return;
    if (inPixels === 0) setPane(pane, false);
    else usePanes.setState(({ widths }) => ({ widths: { ...widths, [pane]: inPixels } }));
  };
  const [width] = useState(() => usePanes.getState().widths[pane]);
  return (
    <Panel
      id={pane}
      collapsible
      defaultSize={width}
      minSize={200}
      maxSize={520}
      groupResizeBehavior="preserve-pixel-size"
      onResize={onResize}
    >
      {children}
    </Panel>
  );
}
