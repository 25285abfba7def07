import './SidePane.css';
import { Tabs } from '@base-ui/react/tabs';
import type { ComponentType, ReactNode } from 'react';
import { ChangesControls, ChangesTab } from '../changes/ChangesTab';
import { useChatStore } from '../chat/chat-store';
import { FileTab } from '../files/FileTab';
import { Inspector } from '../inspector/Inspector';
import { PaneHead } from './PaneHead';
import { showSideTab, type SideTab, useSideTab } from './side-tab';

const TABS: { value: SideTab; name: string; Content: ComponentType }[] = [
  { value: 'inspector', name: 'Inspector', Content: Inspector },
  { value: 'changes', name: 'Changes', Content: ChangesTab },
  { value: 'file', name: 'File', Content: FileTab },
];

/** The pane beside the chat. Every tab stays mounted, so that each keeps its place. */
export function SidePane(): ReactNode {
  const chat = useChatStore();
  return (
    <Tabs.Root
      render={<aside className="side-pane" aria-label="Inspector" />}
      value={useSideTab()}
      onValueChange={(tab: SideTab) => showSideTab(chat, tab)}
    >
      <PaneHead>
        <Tabs.List className="modes" aria-label="Beside the chat" activateOnFocus>
          {TABS.map(({ value, name }) => (
            <Tabs.Tab key={value} value={value}>
              {name}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <span className="grow" />
        <ChangesControls />
      </PaneHead>
      {TABS.map(({ value, Content }) => (
        <Tabs.Panel key={value} value={value} className="side-panel" tabIndex={-1} keepMounted>
          <Content />
        </Tabs.Panel>
      ))}
    </Tabs.Root>
  );
}
