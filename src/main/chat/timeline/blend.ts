import { type Part, type ToolCall, toolCalls, type Turn } from '#shared/transcript/model';
import { isOpen, nextStatus } from '#shared/transcript/reducer';
import { squeezed } from './match';

/** One turn as we watched it, completed from what Hermes stored of it. */
export function blend(seen: Turn, stored: Turn): Turn {
  const pairs = pairCalls(toolCalls(seen), toolCalls(stored));
  const couldHaveMissed = seen.outcome.type === 'cut' || seen.outcome.type === 'done';
  if (!couldHaveMissed || !hasMore(stored, seen)) {
    const parts = seen.parts.map((part) => (part.type === 'tool' ? blendCall(part, pairs.get(part)) : part));
    const summaries = seen.outcome.type === 'running' ? [] : stored.parts.filter((part) => part.type === 'summary');
    return { ...seen, parts: [...parts, ...summaries] };
  }

  // Hermes went on without us, or is a release that stores more than it sends.
  const seenAs = new Map([...pairs].map(([live, kept]) => [kept, live]));
  const parts = stored.parts.map((part): Part => {
    const live = part.type === 'tool' && seenAs.get(part);
    return live ? blendCall(live, part) : part;
  });
  const finished = seen.outcome.type === 'cut' && parts.findLast((part) => part.type !== 'summary')?.type === 'text';
  return finished
    ? { ...seen, parts, outcome: stored.outcome, note: undefined, endedAt: stored.endedAt }
    : { ...seen, parts };
}

function hasMore(stored: Turn, seen: Turn): boolean {
  const [kept, heard] = [squeezed(stored).length, squeezed(seen).length];
  return kept > heard || (kept === heard && toolCalls(stored).length > toolCalls(seen).length);
}

/** Live and stored calls share no id. They come in the same order, but either side may lack some. */
function pairCalls(live: ToolCall[], stored: ToolCall[]): Map<ToolCall, ToolCall> {
  const pairs = new Map<ToolCall, ToolCall>();
  const free = new Set(stored);
  const tests: ((a: ToolCall, b: ToolCall) => boolean)[] = [
    (a, b) => a.kind === b.kind && a.title === b.title,
    (a, b) => a.kind === b.kind,
    () => live.length === stored.length,
  ];
  for (const alike of tests) {
    for (const call of live) {
      const twin = pairs.has(call) ? undefined : free.values().find((other) => alike(call, other));
      if (!twin) continue;
      pairs.set(call, twin);
      free.delete(twin);
    }
  }
  return pairs;
}

function blendCall(live: ToolCall, stored: ToolCall | undefined): ToolCall {
  if (!stored) return live;
  if (stored.status === 'loading') return live.status === 'unreported' ? { ...live, status: 'loading' } : live;
  const wireLeftItOpen = isOpen(live.status) || live.status === 'unreported' || live.status === 'stopped';
  return {
    ...stored,
    ...live,
    args: stored.args ?? live.args,
    result: stored.result,
    status: wireLeftItOpen && live.status !== 'waiting' ? nextStatus(live.status, stored.status) : live.status,
  };
}
