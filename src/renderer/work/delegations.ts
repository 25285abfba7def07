// Finds the call that started each subagent. Hermes stores no link between them, so it goes by goal and time.
import type { ChatView } from '#shared/chat';
import { type ToolCall, toolCalls, type Turn } from '#shared/transcript/model';
import type { Subagent } from '#shared/work';

/** One goal of one call, and the subagent that works on it. */
interface Place {
  turn: Turn;
  callId: string;
  goal: string;
  subagent?: Subagent;
}

const placesByTurn = new WeakMap<Turn, Place[]>();

export function isDelegation({ name }: ToolCall): boolean {
  return name === 'delegate_task';
}

export function subagentsOf(
  { turns, open, work }: Pick<ChatView, 'turns' | 'open' | 'work'>,
  turnId: string,
  callId: string,
): Subagent[] {
  const places = [...turns, ...(open ? [open] : [])].flatMap(placesIn).map((place): Place => ({ ...place }));
  const free = ({ goal }: Subagent): Place[] => places.filter((place) => !place.subagent && place.goal === goal.trim());
  const early: Subagent[] = [];
  for (const subagent of work.subagents) {
    const before = free(subagent).filter(({ turn }) => turn.startedAt <= subagent.startedAt);
    const place = before.find(({ turn }) => turn === before.at(-1)?.turn);
    if (place) place.subagent = subagent;
    else early.push(subagent);
  }
  // A server's clock can be behind ours, so that a stored subagent seems older than the turn that we watched.
  for (const subagent of early.toReversed()) {
    const place = free(subagent).findLast(({ turn }) => turn !== open);
    if (place) place.subagent = subagent;
  }
  return places.flatMap((place) => (place.turn.id === turnId && place.callId === callId && place.subagent) || []);
}

function placesIn(turn: Turn): Place[] {
  const places =
    placesByTurn.get(turn) ??
    toolCalls(turn)
      .filter((call) => isDelegation(call) && call.status !== 'failed')
      .flatMap(({ id, args = '' }) => goalsIn(args).map((goal) => ({ turn, callId: id, goal })));
  placesByTurn.set(turn, places);
  return places;
}

/** Some models write the list of tasks as a string of JSON, which Hermes accepts. */
function goalsIn(args: string): string[] {
  const call = parsed(args);
  const tasks = fieldOf(call, 'tasks');
  const list = typeof tasks === 'string' ? parsed(tasks) : tasks;
  return (Array.isArray(list) && list.length > 0 ? list : [call]).flatMap((task: unknown) => {
    const goal = fieldOf(task, 'goal');
    return typeof goal === 'string' ? goal.trim() : [];
  });
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

function fieldOf(value: unknown, name: string): unknown {
  return typeof value === 'object' && value !== null ? Reflect.get(value, name) : undefined;
}
