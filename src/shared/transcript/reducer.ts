import { type Cost, sumCosts } from '../cost';
import type { FileDiff, Outcome, Part, ToolCall, ToolStatus, Turn } from './model';

/** `withdrawn` is a request that ended without us, so that only the call's result can say how. */
export type Verdict = 'allowed' | 'denied' | 'expired' | 'stopped' | 'withdrawn';

export type ToolChange = Partial<Omit<ToolCall, 'type' | 'id'>>;

export interface TurnEnd {
  outcome: Exclude<Outcome, { type: 'running' }>;
  tokens?: number;
  note?: string;
  /** Text at the end of the reply that proved to be a notice from Hermes and not the model's words. */
  retract?: string;
  /** Takes the place of what is retracted. */
  rewritten?: string;
  /** Guidance that no tool call picked up. It leaves the turn, and goes back into the queue. */
  unheard?: string[];
}

export type TurnEvent =
  | { type: 'text' | 'reasoning' | 'guidance' | 'noted'; text: string }
  | { type: 'tool-started'; call: ToolCall }
  | { type: 'tool-changed'; id: string; change: ToolChange }
  /** Takes the place of the call's last such event. */
  | { type: 'tool-printed'; id: string; tail: string }
  | { type: 'tool-asked'; id: string; diffs: FileDiff[]; isAskedOfAll?: boolean }
  | { type: 'tool-answered'; id: string; verdict: Verdict }
  | { type: 'spent'; cost: Cost }
  | ({ type: 'ended' } & TurnEnd);

export function isOpen(status: ToolStatus): boolean {
  return status === 'running' || status === 'waiting';
}

/** Parts that an event does not touch keep their identity, which is how the window knows not to redraw them. */
export function reduceTurn(turn: Turn, event: TurnEvent, now: number): Turn {
  switch (event.type) {
    case 'text':
    case 'reasoning':
      return { ...turn, parts: appendWords(turn.parts, event.type, event.text) };
    case 'guidance':
      return { ...turn, parts: [...turn.parts, { type: 'guidance', text: event.text }] };
    case 'noted':
      return { ...turn, note: event.text };
    case 'tool-started':
      return { ...turn, parts: [...turn.parts, { ...event.call, startedAt: now, heardAt: now }] };
    case 'tool-changed':
      return changeCall(turn, event.id, now, (call) => {
        const status = nextStatus(call, event.change.status);
        // Hermes takes the colours out of a result, so only the live output has them.
        const isPlain = call.liveOutput?.includes('\u001b') === false;
        const isReplaced = isPlain && event.change.output !== undefined && status !== 'stopped';
        const isEnding = call.status === 'running' && !isOpen(status);
        return {
          ...(isEnding && { durationMs: now - (call.startedAt ?? now) }),
          ...event.change,
          status,
          ...(isReplaced && { liveOutput: undefined }),
        };
      });
    case 'tool-printed':
      return changeCall(turn, event.id, now, (call) => (call.output === undefined ? { liveOutput: event.tail } : {}));
    case 'tool-asked':
      return changeCall(turn, event.id, now, () => ({
        status: 'waiting',
        ...(event.isAskedOfAll && { isAskedOfAll: true }),
        ...(event.diffs.length > 0 && { diffs: event.diffs }),
      }));
    case 'tool-answered':
      return changeCall(turn, event.id, now, (call) => {
        if (call.status !== 'waiting') return {};
        if (event.verdict === 'withdrawn') return { status: 'running' };
        if (event.verdict === 'allowed') return { status: 'running', wasAllowed: true, startedAt: now };
        return { status: event.verdict };
      });
    case 'spent':
      return { ...turn, cost: sumCosts([turn.cost, event.cost]) };
    case 'ended':
      return endTurn(turn, event, now);
  }
}

function appendWords(parts: Part[], type: 'text' | 'reasoning', text: string): Part[] {
  const last = parts.at(-1);
  if (last?.type === type) return parts.with(-1, { type, text: last.text + text });
  // Guidance applies only after a tool call, so it must not cut the words that are being written in two.
  if (last?.type === 'guidance' && parts.findLast((part) => part.type !== 'guidance')?.type === type) {
    return [...appendWords(parts.slice(0, -1), type, text), last];
  }
  // Hermes opens the text after a tool call with blank lines.
  const opening = text.replace(/^[\r\n]+/, '');
  return opening === '' ? parts : [...parts, { type, text: opening }];
}

function changeCall(turn: Turn, id: string, now: number, change: (call: ToolCall) => ToolChange): Turn {
  const index = turn.parts.findLastIndex((part) => part.type === 'tool' && part.id === id);
  const call = turn.parts[index];
  if (call?.type !== 'tool') return turn;
  return { ...turn, parts: turn.parts.with(index, { ...call, ...change(call), heardAt: now }) };
}

/** What we saw the user do outranks Hermes's report, which calls a request that timed out a denial. */
export function nextStatus({ status: current, wasAllowed }: ToolCall, reported: ToolStatus | undefined): ToolStatus {
  if (reported === undefined || isOpen(reported) || reported === 'unreported' || reported === 'loading') return current;
  if (reported === 'done') return current === 'denied' ? current : reported;
  if (current === 'waiting') return 'expired';
  if (current === 'denied' || current === 'expired' || current === 'stopped') return current;
  return wasAllowed && (reported === 'denied' || reported === 'expired') ? 'too-late' : reported;
}

function endTurn(turn: Turn, end: TurnEnd, now: number): Turn {
  const { outcome, tokens, note, retract, rewritten, unheard = [] } = end;
  const closed = (call: ToolCall): ToolStatus => {
    if (outcome.type === 'stopped') return 'stopped';
    return call.status === 'waiting' && !call.isAskedOfAll ? 'expired' : 'unreported';
  };
  const heard = unheard.reduce(withoutLastGuidance, turn.parts);
  const kept = withoutSuffix(heard, retract);
  const parts = (rewritten && kept !== heard ? appendWords(kept, 'text', rewritten) : kept).map((part) =>
    part.type === 'tool' && isOpen(part.status) ? { ...part, status: closed(part) } : part,
  );
  return {
    ...turn,
    parts,
    outcome,
    endedAt: now,
    ...(turn.prompt && outcome.type !== 'cut' && { durationMs: now - turn.startedAt }),
    ...(tokens !== undefined && { tokens }),
    ...(note !== undefined && { note }),
  };
}

/** Of the same guidance given twice, it is the later that found no tool call. */
function withoutLastGuidance(parts: Part[], text: string): Part[] {
  const index = parts.findLastIndex((part) => part.type === 'guidance' && part.text === text);
  return index < 0 ? parts : parts.toSpliced(index, 1);
}

function withoutSuffix(parts: Part[], suffix: string | undefined): Part[] {
  const last = parts.at(-1);
  if (!suffix || last?.type !== 'text') return parts;
  const text = last.text.trimEnd();
  if (!text.endsWith(suffix.trim())) return parts;
  const kept = text.slice(0, -suffix.trim().length);
  return kept.trim() === '' ? parts.slice(0, -1) : parts.with(-1, { type: 'text', text: kept });
}
