import { toolCalls, type Turn } from '#shared/transcript/model';
import { reduceTurn, type TurnEvent } from '#shared/transcript/reducer';
import { wordingOf } from '#shared/wording';
import { letters } from './reply-letters';

/** Marks where words may be missing, which were said before we began to listen and are not stored yet. */
const GAP = '… ';

const COMPARED_LETTERS = 200;

/**
 * A turn that a gateway runs and our agent did not send. The wire has no prompt for it, and nothing from before we
 * began to listen, so those come from the transcript's last turn, in whose place it is drawn until it ends.
 */
export class FollowedTurn {
  turn: Turn;
  #hasFoundRows = false;
  #mayLackWords: boolean;
  #before: { of: Turn[]; turns: Turn[] } | null = null;
  readonly #knownIds: Set<string>;

  /** `sent` is the gateway's own note of the prompt, where that can be read. */
  constructor(
    readonly admissionId: string,
    private readonly sent: string,
    transcript: { known: Turn[]; now: Turn[] },
    private readonly isHeardFromStart: boolean,
    now: number,
  ) {
    this.turn = { id: admissionId, prompt: null, parts: [], outcome: { type: 'running' }, startedAt: now };
    this.#knownIds = new Set(transcript.known.map(({ id }) => id));
    this.#mayLackWords = !isHeardFromStart;
    this.before(transcript.now);
  }

  get hasFoundRows(): boolean {
    return this.#hasFoundRows;
  }

  /** The transcript without this turn. */
  before(turns: Turn[]): Turn[] {
    if (this.#before?.of === turns) return this.#before.turns;
    const last = turns.at(-1);
    const isThis = last !== undefined && this.#isThis(last);
    if (isThis && last.id !== this.turn.id) this.#take(last);
    this.#before = { of: turns, turns: isThis ? turns.slice(0, -1) : turns };
    return this.#before.turns;
  }

  apply(event: TurnEvent, now: number): void {
    if (event.type === 'tool-started' && toolCalls(this.turn).some(({ id }) => id === event.call.id)) return;
    if (event.type === 'text' && this.#mayLackWords)
      this.turn = { ...this.turn, parts: [...this.turn.parts, { type: 'text', text: GAP }] };
    if (event.type === 'text' || event.type === 'tool-started') this.#mayLackWords = false;
    this.turn = reduceTurn(this.turn, event, now);
  }

  #isThis(turn: Turn): boolean {
    if (turn.id === this.turn.id || !this.#knownIds.has(turn.id)) return true;
    const { outcome, prompt, parts } = turn;
    const sent = letters(this.sent).slice(0, COMPARED_LETTERS);
    const isSame = sent !== '' && letters(prompt ? wordingOf(prompt) : '').slice(0, COMPARED_LETTERS) === sent;
    // We may have taken a turn of ours for ended, as when its Stop never reached the gateway.
    if (outcome.type === 'stopped' || outcome.type === 'failed') return isSame && !this.isHeardFromStart;
    if (outcome.type === 'done' && parts.at(-1)?.type === 'text') return false;
    return isSame || sent === '' || !prompt?.text || prompt.sentAs !== undefined;
  }

  #take({ id, prompt, startedAt, parts }: Turn): void {
    const isFirst = !this.#hasFoundRows && !this.isHeardFromStart && this.turn.parts.length === 0;
    const stillOpen = parts.map((part) =>
      part.type === 'tool' && part.status === 'unreported' && !part.result
        ? { ...part, status: 'running' as const }
        : part,
    );
    this.turn = { ...this.turn, id, prompt, startedAt, ...(isFirst && { parts: stillOpen }) };
    this.#hasFoundRows = true;
  }
}
