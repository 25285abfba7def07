import './HermesDialog.css';
import { Tabs } from '@base-ui/react/tabs';
import { type ComponentType, type ReactNode, useRef, useState } from 'react';
import type { sessionCalls } from '#shared/ipc/sessions';
import { caller } from '../bridge';
import { useWindow } from '../shell/window-store';
import { Dialog } from '../ui/Dialog';
import { DrawBoundary } from '../ui/DrawBoundary';
import { late } from '../ui/late';
import { useAnswer } from '../ui/use-answer';
import type { HermesPage } from './pages';

const PAGES: { page: HermesPage; name: string; Content: ComponentType }[] = [
  { page: 'memory', name: 'Memory', Content: late(() => import('./memory/MemoryPage')) },
  { page: 'skills', name: 'Skills', Content: late(() => import('./skills/SkillsPage')) },
  { page: 'scheduled', name: 'Scheduled', Content: late(() => import('./scheduled/ScheduledPage')) },
  { page: 'usage', name: 'Usage', Content: late(() => import('./usage/UsagePage')) },
];

const callSessions = caller<typeof sessionCalls>();

/** A page loads when it is first shown, and then stays mounted, so that it keeps its place and what was typed. */
export default function HermesDialog({ first }: { first: HermesPage }): ReactNode {
  const [shown, setShown] = useState(first);
  const [visited, setVisited] = useState(new Set([first]));
  const firstTab = useRef<HTMLButtonElement>(null);
  const show = (page: HermesPage): void => {
    setShown(page);
    setVisited(new Set(visited).add(page));
  };
  return (
    <Dialog title="Hermes" large initialFocus={firstTab}>
      <Tabs.Root className="hermes" value={shown} onValueChange={show}>
        <div className="hermes-head">
          <Tabs.List className="modes" aria-label="Pages" activateOnFocus>
            {PAGES.map(({ page, name }) => (
              <Tabs.Tab key={page} value={page} ref={page === first ? firstTab : undefined}>
                {name}
              </Tabs.Tab>
            ))}
          </Tabs.List>
          <Whereabouts />
        </div>
        {PAGES.map(({ page, name, Content }) => (
          <Tabs.Panel key={page} value={page} className="hermes-panel" keepMounted>
            <DrawBoundary name={`The ${name} page`}>{visited.has(page) && <Content />}</DrawBoundary>
          </Tabs.Panel>
        ))}
      </Tabs.Root>
    </Dialog>
  );
}

function Whereabouts(): ReactNode {
  const server = useWindow((snapshot) => snapshot.server.name);
  const { value: profiles } = useAnswer('', () => callSessions('sessions.profiles', undefined));
  const words = profiles ? `${server} · Profile: ${profiles.current}` : server;
  return (
    <p className="quiet clipped" title={words}>
      {words}
    </p>
  );
}
