import './SplitView.css';
import { Fragment, type ReactNode } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';
import { ChatContext } from '../chat/chat-store';
import { useWatchedChats } from '../chat/watched-chats';
import { WaitingNotice } from '../permissions/WaitingNotice';
import { LinkBanner } from '../servers/LinkBanner';
import { ChatColumn } from './ChatColumn';
import { CHAT_MIN_WIDTH } from './fit';
import { useShownPanes } from './in-view';
import { PaneSwitcher } from './PaneSwitcher';
import { useWindow } from './window-store';

/** The chats, side by side. A pane keeps its place in the tree as others come and go, and so its reader's place. */
export function SplitView(): ReactNode {
  const count = useWatchedChats(({ panes }) => panes.length);
  const shown = useShownPanes();
  const panelIds = shown.map(({ id }) => panelId(id));
  const serverId = useWindow(({ server }) => server.id);
  const widths = useDefaultLayout({ id: `split:${serverId}`, panelIds, onlySaveAfterUserInteractions: true });
  const banners = (
    <>
      <LinkBanner />
      <WaitingNotice />
    </>
  );
  return (
    <main className="middle">
      {shown.length < count && <PaneSwitcher />}
      {count > 1 && banners}
      <Group className="split" defaultLayout={widths.defaultLayout} onLayoutChanged={widths.onLayoutChanged}>
        {shown.map(({ id, chat }, index) => (
          <Fragment key={id}>
            {index > 0 && <Separator className="pane-edge" title="Resize chats" />}
            <Panel id={panelId(id)} minSize={shown.length > 1 ? CHAT_MIN_WIDTH : undefined}>
              <ChatContext value={chat}>
                <ChatColumn isFirst={index === 0} isLast={index === shown.length - 1}>
                  {count === 1 && banners}
                </ChatColumn>
              </ChatContext>
            </Panel>
          </Fragment>
        ))}
      </Group>
    </main>
  );
}

function panelId(paneId: number): string {
  return `chat-${paneId}`;
}
