import './MemoryPage.css';
import { RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { type MemoryView, STORE_NAMES } from '#shared/memory';
import { useWindow } from '../../shell/window-store';
import { IconButton } from '../../ui/IconButton';
import { ReadFailure } from '../ReadFailure';
import { useReading } from '../use-reading';
import { callMemory } from './calls';
import { SoulSection } from './SoulSection';
import { StoreSection } from './StoreSection';

const read = (): Promise<MemoryView> => callMemory('memory.read', undefined);

export default function MemoryPage(): ReactNode {
  const isDemo = useWindow(({ server }) => server.kind === 'demo');
  const { value, failure, refresh } = useReading(read, withLastGood);
  const memory = value?.memory.value;
  const soul = value?.soul.value;
  // A lost link fails both parts for one reason.
  const failures = new Map(
    [failure, value?.memory.failure, value?.soul.failure].flatMap((one) => (one ? [[one.cause, one] as const] : [])),
  );
  return (
    <div className="page">
      <div className="page-bar">
        <p className="quiet">
          Changes reach new chats only. A chat that has begun keeps what it started with.
          {isDemo && ' These are samples, which the demo’s scripted model does not read.'}
        </p>
        <IconButton label="Refresh" icon={RefreshCw} onClick={() => void refresh()} />
      </div>
      {[...failures].map(([cause, one]) => (
        <ReadFailure key={cause} failure={one} onRetry={refresh} />
      ))}
      {!value && !failure && (
        <p className="page-empty" role="status">
          Reading Hermes’s memory…
        </p>
      )}
      {memory?.provider && (
        <p className="warning">
          Hermes is also set to keep memory with the provider “{memory.provider}”. What is kept there is neither shown
          nor changed here.
        </p>
      )}
      {memory &&
        STORE_NAMES.map((name) => (
          <StoreSection key={name} name={name} store={memory.stores[name]} refresh={refresh} />
        ))}
      {soul !== undefined && <SoulSection saved={soul} memory={memory} refresh={refresh} />}
    </div>
  );
}

/** A part that could not be read again stays on the page, and with it whatever is being edited there. */
function withLastGood({ memory, soul }: MemoryView, last: MemoryView | undefined): MemoryView {
  return { memory: { value: last?.memory.value, ...memory }, soul: { value: last?.soul.value, ...soul } };
}
