import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type ContentBlock,
  PROTOCOL_VERSION,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
  type SessionNotification,
} from '@agentclientprotocol/sdk/unstable';
import { z } from 'zod';
import type { HostProcess } from '#main/host/host';
import type { PermissionRequest, SessionFacts } from '#shared/chat';
import { FailureError } from '#shared/failure';
import { Listeners } from '#shared/listeners';
import type { Log } from '#shared/log';
import { imagesOf, type Prompt, replyText, type Turn } from '#shared/transcript/model';
import type { TurnEvent } from '#shared/transcript/reducer';
import { wordingOf } from '#shared/wording';
import { isOwnCommand, modelSwitchedTo, savesErasureOnlyFirst, withAdvertisedName } from '../commands';
import { explainError, notRestored } from '../failures';
import { readMcpLine } from '../mcp-log';
import { quirksOf } from '../quirks';
import { AgentProcess, Refusal } from './agent-process';
import { type Greeting, greetingSchema } from './greeting';
import { Replay } from './replay';
import { factsInAnswer, factsInUpdate, sessionAnswer } from './session-facts';
import { TurnReader } from './turn-reader';
import { type Answer, judgeTurn, type Verdict } from './turn-verdict';

export type AgentEvent =
  | { type: 'turn'; event: TurnEvent }
  | { type: 'permission'; request: PermissionRequest }
  | { type: 'facts'; facts: Partial<SessionFacts> }
  | { type: 'title'; title: string };

/** stderr is a pipe of its own, so the reason for a failed turn can come just after the answer. */
const STDERR_LAG_MS = 50;

/** For an agent that ignores methods it does not know, where Hermes refuses them. */
const PING_LIMIT_MS = 3000;

const promptAnswer = z.object({
  stopReason: z.string(),
  usage: z.object({ totalTokens: z.number() }).nullish().catch(null),
});

/** One Hermes process and its one session, in our own terms. */
export class Agent {
  readonly events = new Listeners<AgentEvent>();
  readonly peer: AgentProcess;
  greeting: Greeting = greetingSchema.parse({});
  facts: Partial<SessionFacts> = {};
  #sessionId = '';
  #reader: TurnReader;
  #replay: Replay | null = null;
  /** Hermes reports tokens as a running total since it built the agent. */
  #tokensSoFar = 0;
  #hasRunTurn = false;
  /** Null while no prompt awaits its answer. */
  #steers: Promise<unknown>[] | null = null;
  readonly #asking = new Map<string, (response: RequestPermissionResponse) => void>();

  constructor(
    process: HostProcess,
    private readonly log: Log,
  ) {
    this.#reader = new TurnReader(quirksOf(null), log);
    this.peer = new AgentProcess(
      process,
      {
        onUpdate: (notification) => this.#onUpdate(notification),
        onPermission: (request) => this.#onPermission(request),
      },
      log,
    );
    this.peer.onOutput.add((line) => {
      const known = this.facts.mcp ?? [];
      const mcp = readMcpLine(known, line, Date.now());
      if (mcp !== known) this.#learn({ mcp });
    });
  }

  get startedBackgroundWork(): boolean {
    return this.#reader.cards.startedBackgroundWork;
  }

  /** Whether a compress or a reset that is sent now would outlast this process. */
  get wouldSaveErasure(): boolean {
    return !this.#hasRunTurn || !savesErasureOnlyFirst(this.#advertised);
  }

  get #advertised(): Partial<SessionFacts> {
    return { ...this.facts, version: this.greeting.version };
  }

  async initialize(appVersion: string): Promise<void> {
    const clientInfo = { name: 'petasos', version: appVersion };
    const params = { protocolVersion: PROTOCOL_VERSION, clientCapabilities: {}, clientInfo };
    this.greeting = greetingSchema.parse(await this.#ask('initialize', params));
    this.#reader = new TurnReader(this.greeting.quirks, this.log);
  }

  /** Hermes does not insist on this. If the credentials are no good, opening the session says so, and says more. */
  async authenticate(): Promise<void> {
    const methodId = this.greeting.authMethod;
    if (methodId === null) return;
    await this.peer.request('authenticate', { methodId }).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      this.log('app', `Hermes refused to authenticate with ${methodId}: ${error.message}`);
    });
  }

  async newSession(cwd: string): Promise<string> {
    const answer = sessionAnswer.parse(await this.#ask('session/new', { cwd, mcpServers: [] }));
    if (!answer.sessionId) throw new FailureError(explainError('It answered session/new with no session.'));
    this.#sessionId = answer.sessionId;
    this.#learn(factsInAnswer(answer));
    return answer.sessionId;
  }

  /** Resolves once the replay is over, with a way to read it. Hermes answers "success" for sessions it does not have. */
  async loadSession(sessionId: string, cwd: string, onReplay: () => void): Promise<() => Turn[]> {
    const { canLoad, canResume, quirks } = this.greeting;
    if (!canLoad && !canResume) throw new FailureError(notRestored(sessionId, 'this Hermes cannot load sessions.'));
    const replay = new Replay();
    this.#sessionId = sessionId;
    this.#replay = replay;
    const method = canLoad ? 'session/load' : 'session/resume';
    const answer = sessionAnswer.parse(await this.#ask(method, { sessionId, cwd, mcpServers: [] }));
    const restored = answer._meta?.hermes.sessionProvenance.acpSessionId ?? answer.sessionId;
    if (restored !== undefined && restored !== sessionId) {
      throw new FailureError(notRestored(sessionId, `${method} opened ${restored} instead.`));
    }
    if (!restored && !answer.models && !answer.modes && !answer.configOptions) {
      throw new FailureError(notRestored(sessionId, `${method} gave an empty answer.`));
    }
    this.#learn(factsInAnswer(answer));
    onReplay();
    if (replay.isEmpty && !quirks.neverReplays) await replay.untilOver(() => this.#ping());
    this.#replay = null;
    return () => replay.turns(new TurnReader(quirksOf(null), this.log), Date.now());
  }

  /** Rejects only if the process goes away. */
  async prompt(prompt: Prompt): Promise<Verdict> {
    this.#reader.beginTurn();
    const { heard } = this.#reader;
    const stopListening = this.peer.onOutput.add((line) => {
      if (heard.output.push(line) > 100) heard.output.shift();
    });
    try {
      const text = withAdvertisedName(wordingOf(prompt), this.#advertised);
      this.#hasRunTurn ||= !isOwnCommand(text, this.#advertised);
      const images = imagesOf(prompt).map(({ url }) => imageBlock(url));
      this.#steers = [];
      const answer = await this.#answerTo(text === '' ? images : [{ type: 'text', text }, ...images]);
      // A steer that crossed the turn's end runs as a prompt, and no other may go out until that is over.
      const steers = this.#steers;
      this.#steers = null;
      await Promise.all(steers);
      if ('tokens' in answer && answer.tokens === undefined) await sleep(STDERR_LAG_MS);
      const verdict = judgeTurn(heard, answer, this.greeting.quirks);
      const modelId = modelSwitchedTo(text, heard.lastChunk);
      if (modelId === null) return verdict;
      this.#learn({ modelId });
      return { ...verdict, modelId };
    } finally {
      stopListening();
    }
  }

  /** False if no turn is running, in which case nothing is sent. */
  steer(guidance: string): boolean {
    if (!this.#steers || this.#reader.heard.cancelled) return false;
    this.#reader.unansweredSteers++;
    this.#steers.push(this.#answerTo([{ type: 'text', text: `/steer ${guidance}` }]).catch(() => null));
    return true;
  }

  cancel(): void {
    this.#reader.heard.cancelled = true;
    this.peer.notify('session/cancel', { sessionId: this.#sessionId });
  }

  /** Null withdraws the request without choosing. */
  answer(requestId: string, optionId: string | null): void {
    this.#asking.get(requestId)?.({
      outcome: optionId === null ? { outcome: 'cancelled' } : { outcome: 'selected', optionId },
    });
    this.#asking.delete(requestId);
  }

  /** `listedAs` is another id under which the list of models has this one. */
  async setModel(modelId: string, listedAs?: string | null): Promise<void> {
    await this.#ask('session/set_model', { sessionId: this.#sessionId, modelId });
    this.#tokensSoFar = 0;
    const renamed = (this.facts.models ?? []).map((model) =>
      model.id === listedAs ? { ...model, id: modelId } : model,
    );
    this.#learn({ modelId, models: [...new Map(renamed.map((model) => [model.id, model])).values()] });
  }

  /** Switches by Hermes's `/model`, whose reply is kept out of the transcript. */
  async setModelByCommand(modelId: string): Promise<void> {
    if (this.#steers) {
      const cause = 'The model cannot be switched while Hermes works.';
      throw new FailureError({ kind: 'refused', cause, remedy: 'Wait for the reply to finish.' });
    }
    const reply = (this.#replay = new Replay());
    const prompt = [{ type: 'text', text: `/model ${modelId}` }];
    await this.#ask('session/prompt', { sessionId: this.#sessionId, prompt }).finally(() => (this.#replay = null));
    const said = reply
      .turns(new TurnReader(quirksOf(null), this.log), Date.now())
      .map(replyText)
      .join('');
    if (!said.startsWith('Model switched to')) throw new FailureError(explainError(said));
    this.#tokensSoFar = 0;
    this.#learn({ modelId });
  }

  async setMode(modeId: string): Promise<void> {
    await this.#ask('session/set_mode', { sessionId: this.#sessionId, modeId });
    this.#learn({ modeId });
  }

  /** Copies a stored session, loaded or not, and gives the id of the copy, which becomes this agent's session. */
  async fork(sessionId: string, cwd: string): Promise<string> {
    const answer = sessionAnswer.parse(await this.#ask('session/fork', { sessionId, cwd, mcpServers: [] }));
    if (!answer.sessionId) throw new FailureError(notRestored(sessionId, 'session/fork made no copy.'));
    this.#sessionId = answer.sessionId;
    return answer.sessionId;
  }

  end(): Promise<void> {
    return this.peer.process.end();
  }

  #learn(facts: Partial<SessionFacts>): void {
    this.facts = { ...this.facts, ...facts };
    this.events.emit({ type: 'facts', facts });
  }

  async #ask(method: string, params: object): Promise<unknown> {
    try {
      return await this.peer.request(method, params);
    } catch (error) {
      throw error instanceof Refusal ? new FailureError(explainError(error.message)) : error;
    }
  }

  async #ping(): Promise<void> {
    const answered = this.peer.request('ping', {}).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
    });
    await Promise.race([answered, sleep(PING_LIMIT_MS, undefined, { ref: false })]);
  }

  async #answerTo(prompt: ContentBlock[]): Promise<Answer> {
    try {
      const parsed = promptAnswer.safeParse(
        await this.peer.request('session/prompt', { sessionId: this.#sessionId, prompt }),
      );
      if (!parsed.success) return { error: 'Its answer to the prompt could not be read.' };
      const total = parsed.data.usage?.totalTokens ?? this.#tokensSoFar;
      // A total that fell means that Hermes rebuilt the agent, as a typed /model does.
      const spent = total < this.#tokensSoFar ? total : total - this.#tokensSoFar;
      this.#tokensSoFar = total;
      return { stopReason: parsed.data.stopReason, tokens: spent > 0 ? spent : undefined };
    } catch (error) {
      if (error instanceof Refusal) return { error: error.message };
      throw error;
    }
  }

  #onUpdate({ sessionId, update }: SessionNotification): void {
    if (this.#sessionId !== '' && sessionId !== this.#sessionId) return;
    const facts = factsInUpdate(update);
    if (facts) this.#learn(facts);
    else if (update.sessionUpdate === 'session_info_update') {
      if (update.title) this.events.emit({ type: 'title', title: update.title });
    } else if (this.#replay) this.#replay.add(update);
    else for (const event of this.#reader.read(update)) this.events.emit({ type: 'turn', event });
  }

  #onPermission(wire: RequestPermissionRequest): Promise<RequestPermissionResponse> {
    const [request, events] = this.#reader.cards.ask(
      randomUUID(),
      wire,
      Date.now() - (this.peer.process.relay?.delayMs() ?? 0),
    );
    const { promise, resolve } = Promise.withResolvers<RequestPermissionResponse>();
    this.#asking.set(request.id, resolve);
    for (const event of events) this.events.emit({ type: 'turn', event });
    this.events.emit({ type: 'permission', request });
    return promise;
  }
}

function imageBlock(dataUrl: string): ContentBlock {
  const [head = '', data = ''] = dataUrl.split(',', 2);
  return { type: 'image', mimeType: head.slice('data:'.length, head.indexOf(';')), data };
}
