import { isDeepStrictEqual } from 'node:util';
import { describeCall } from '#main/hermes/tool-call';
import { isCutOnWire } from '#main/hermes/tool-result';
import { type Part, type ToolCall, toolCalls, type Turn } from '#shared/transcript/model';
import { isOpen, nextStatus } from '#shared/transcript/reducer';
import { letters, replyLetters } from './reply-letters';

/** Keeps a completed turn's identity for as long as its rows add nothing new, so that it is not sent and drawn again. */
const completed = new WeakMap<Turn, { stored: Turn; turn: Turn }>();

/** A turn as we watched it, with what its rows add. Nothing that was seen is taken away or reworded. Notes are no part of a reply. */
export function completeTurn(seen: Turn, stored: Turn): Turn {
  const known = completed.get(seen);
  if (known?.stored === stored) return known.turn;
  const made = complete(seen, { ...stored, parts: stored.parts.filter(({ type }) => type !== 'note') });
  const before = known?.turn ?? seen;
  const turn = isDeepStrictEqual(made, before) ? before : made;
  completed.set(seen, { stored, turn });
  return turn;
}

function complete(seen: Turn, stored: Turn): Turn {
  const pairs = pairCalls(toolCalls(seen), stored);
  const misreported = misreportedCalls(toolCalls(seen), pairs);
  const withCalls = (parts: Part[]): Part[] =>
    parts.map((part) => (part.type === 'tool' ? completeCall(misreported.get(part) ?? part, pairs.get(part)) : part));
  const { type } = seen.outcome;
  if (type === 'running') return { ...seen, parts: withCalls(seen.parts) };

  let parts = splitReplies(seen.parts, stored.parts);
  const mayHaveMissedWords = type === 'cut' || type === 'done';
  if (mayHaveMissedWords) parts = withUnsentText(parts, stored.parts, pairs, replyLetters(seen));
  const before = parts;
  if (type === 'cut' || (type === 'done' && lastSaid(parts)?.type !== 'text'))
    parts = withEnd(parts, stored.parts, pairs);
  const hasFinished =
    type === 'cut' &&
    (stored.outcome.type === 'failed' || (parts !== before && lastSaid(stored.parts)?.type === 'text'));
  const summaries = stored.parts.filter(
    (part) => part.type === 'summary' && !parts.some((own) => own.type === 'summary' && own.text === part.text),
  );
  return {
    ...seen,
    parts: [...withCalls(parts), ...summaries],
    ...(hasFinished && { outcome: stored.outcome, note: undefined, endedAt: stored.endedAt }),
  };
}

function lastSaid(parts: Part[]): Part | undefined {
  return parts.findLast(({ type }) => type === 'text' || type === 'tool');
}

/**
 * The wire puts nothing between two replies in a row, as when Hermes has nudged the model to go on. The rows show the
 * break: they have both replies, or only the last.
 */
function splitReplies(seen: Part[], stored: Part[]): Part[] {
  const texts = stored.map((part) => (part.type === 'text' ? letters(part.text) : ''));
  const last = texts.at(-1) ?? '';
  const inARow = texts.flatMap((text, index) =>
    text !== '' && texts[index + 1] ? { text, both: text + texts[index + 1] } : [],
  );
  const lettersBeforeBreak = (own: string, isFinal: boolean): number => {
    const first = inARow.find(
      ({ text, both }) => own.length > text.length && (own.startsWith(both) || both.startsWith(own)),
    );
    return first?.text.length ?? (isFinal && last !== '' && own.endsWith(last) ? own.length - last.length : 0);
  };
  const split = (part: Part, isFinal: boolean): Part[] => {
    const length = part.type === 'text' ? lettersBeforeBreak(letters(part.text), isFinal) : 0;
    if (part.type !== 'text' || length === 0) return [part];
    const end = ([...part.text.matchAll(/\S/g)][length - 1]?.index ?? 0) + 1;
    const rest = part.text.slice(end);
    // With white space there, the two are already apart, or are one sentence that was continued.
    if (/^\s/.test(rest)) return [part];
    return [{ type: 'text', text: part.text.slice(0, end) }, ...split({ type: 'text', text: rest }, isFinal)];
  };
  return seen.flatMap((part) => split(part, part === seen.at(-1)));
}

/** Some releases store what the model said before a call, and do not send it. */
function withUnsentText(seen: Part[], stored: Part[], pairs: Map<ToolCall, ToolCall>, heard: string): Part[] {
  const partBefore = new Map(stored.map((part, index) => [part, stored[index - 1]]));
  let followsText = false;
  return seen.flatMap((part) => {
    const twin = part.type === 'tool' && pairs.get(part);
    const said = twin ? partBefore.get(twin) : undefined;
    const wasUnsent = said?.type === 'text' && !followsText && !heard.includes(letters(said.text));
    if (part.type === 'text' || part.type === 'tool') followsText = part.type === 'text';
    return wasUnsent ? [said, part] : [part];
  });
}

/** Adds what follows the last call that both sides have. Gives `seen` itself if the rows have no more. */
function withEnd(seen: Part[], stored: Part[], pairs: Map<ToolCall, ToolCall>): Part[] {
  const twins = new Set<Part>(pairs.values());
  let parts = seen;
  let from = seen.findLastIndex((part) => part.type === 'tool' && pairs.has(part)) + 1;
  for (const part of stored.slice(stored.findLastIndex((other) => twins.has(other)) + 1)) {
    // What follows a compaction's summary can be the end of another turn, whose prompt was erased.
    if (part.type === 'summary') break;
    if (part.type === 'guidance' && seen.some(({ type }) => type === 'guidance')) continue;
    const rest = seen.slice(from);
    const offset = rest.findIndex((own) => overlap(own, part) !== null);
    const own = rest[offset];
    if (own) {
      if (overlap(own, part) === 'rows-have-more') parts = parts.with(from + offset, part);
      from += offset + 1;
    } else if (part.type !== 'reasoning' || rest.length === 0) {
      parts = [...parts, part];
    }
  }
  return parts;
}

function overlap(seen: Part, stored: Part): 'rows-have-more' | 'all-seen' | null {
  if (seen.type === 'tool' || stored.type !== seen.type) return null;
  if (letters(seen.text).includes(letters(stored.text))) return 'all-seen';
  return letters(stored.text).startsWith(letters(seen.text)) ? 'rows-have-more' : null;
}

/**
 * A gateway gives a live call the provider's id, and most releases one of their own. Calls come in the same order, but
 * either side may lack some. A compaction's summary can stand for any number of erased calls and turns, so behind it
 * the order tells something only among calls of which each side has as many.
 */
function pairCalls(live: ToolCall[], turn: Turn): Map<ToolCall, ToolCall> {
  const stored = toolCalls(turn);
  const summary = turn.parts.findIndex(({ type }) => type === 'summary');
  const behindSummary = new Set(summary < 0 ? [] : turn.parts.slice(summary));
  const [liveByTitle, storedByTitle] = [live, stored].map((calls) => Map.groupBy(calls, ({ title }) => title));
  const isInOrder = (call: ToolCall): boolean => !behindSummary.has(call);
  const hasAsMany = ({ title }: ToolCall): boolean =>
    liveByTitle?.get(title)?.length === storedByTitle?.get(title)?.length;
  const pairs = new Map<ToolCall, ToolCall>();
  const free = new Set(stored);

  /** Gives each live call that has no twin the first free stored call that `mayPair` and has its key. */
  const pairBy = (
    keyOf: (call: ToolCall) => string,
    mayPair: (call: ToolCall) => boolean,
    storedKeyOf = keyOf,
  ): void => {
    const waiting = Map.groupBy([...free].filter(mayPair).reverse(), storedKeyOf);
    for (const call of live) {
      const twin = pairs.has(call) ? undefined : waiting.get(keyOf(call))?.pop();
      if (!twin) continue;
      pairs.set(call, twin);
      free.delete(twin);
    }
  };
  const idOf = ({ id }: ToolCall): string => id;
  pairBy(idOf, () => true);
  pairBy(
    idOf,
    ({ result }) => result !== undefined,
    ({ result }) => result?.callId ?? '',
  );
  pairBy(
    ({ kind, title }) => `${kind} ${title}`,
    (call) => isInOrder(call) || hasAsMany(call),
  );
  pairBy(({ kind, name }) => `${kind} ${name}`, isInOrder);
  pairBy(({ kind }) => kind, isInOrder);
  pairBy(
    () => '',
    (call) => call.status === 'loading' || (isInOrder(call) && live.length === stored.length),
  );
  return pairs;
}

/**
 * Hermes sends a result to the oldest open call of that tool, and for some calls sends none. So what came for a call
 * may be a later one's, if that one got nothing. Gives each such call as if it had had no result, for its rows to fill.
 */
function misreportedCalls(live: ToolCall[], pairs: Map<ToolCall, ToolCall>): Map<ToolCall, ToolCall> {
  const doubted = new Map<ToolCall, ToolCall>();
  const unanswered = new Set<string | undefined>();
  for (const call of live.toReversed()) {
    const stored = pairs.get(call);
    if (!stored?.result || call.kind === 'execute') continue;
    const { output, outcome: _outcome, durationMs: _duration, ...rest } = call;
    if (output === undefined) unanswered.add(stored.name);
    else if (unanswered.has(stored.name) && (call.status === 'done' || call.status === 'failed'))
      doubted.set(call, { ...rest, status: 'unreported' });
  }
  return doubted;
}

/** A running turn is completed again at each read, and most of its calls are as they were. */
const completedCalls = new WeakMap<ToolCall, { stored: ToolCall; call: ToolCall }>();

function completeCall(live: ToolCall, stored: ToolCall | undefined): ToolCall {
  if (!stored) return live;
  const known = completedCalls.get(live);
  if (known?.stored === stored) return known.call;
  const call = mergeCall(live, stored);
  completedCalls.set(live, { stored, call });
  return call;
}

function mergeCall(live: ToolCall, stored: ToolCall): ToolCall {
  if (stored.status === 'loading') return live.status === 'unreported' ? { ...live, status: 'loading' } : live;
  // Some tools are reported as done with no output, whatever came of them.
  const isBlank = live.output === '' && live.exitCode === undefined;
  const wireLeftItOpen = isBlank || isOpen(live.status) || live.status === 'unreported' || live.status === 'stopped';
  // For the wire, Hermes words anew what any tool but a command gave, and may leave out most of it.
  const isCut = isBlank || live.kind !== 'execute' || isCutOnWire(live.output ?? '');
  // A compaction can put a short notice in place of a stored result.
  const whole = isCut && (stored.output?.length ?? 0) > (live.output?.length ?? 0) ? stored.output : undefined;
  const call = {
    ...stored,
    ...live,
    ...betterInRows(live, stored),
    args: stored.args ?? live.args,
    result: stored.result,
    status: wireLeftItOpen && live.status !== 'waiting' ? nextStatus(live, stored.status) : live.status,
    ...(whole !== undefined && { output: whole }),
  };
  return isDeepStrictEqual(call, live) ? live : call;
}

/** The wire has only a part of some calls' arguments and results, and an edit as it was proposed, not as it was made. */
function betterInRows(live: ToolCall, { name, title, outcome, diffs }: ToolCall): Partial<ToolCall> {
  if (name === undefined || name !== live.name) return {};
  const isMade = diffs?.every((diff) => 'patch' in diff && diff.patch.startsWith('--- '));
  return {
    ...((live.kind === 'other' || live.title === describeCall(name, {}).title) && { title }),
    ...(outcome && { outcome }),
    ...(isMade && { diffs }),
  };
}
