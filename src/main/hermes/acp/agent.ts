import { setTimeout as sleep } from 'node:timers/promises';
import { PROTOCOL_VERSION, type SessionNotification } from '@agentclientprotocol/sdk/unstable';
import { z } from 'zod';
import type { HostProcess } from '#main/host/host';
import type { SessionFacts } from '#shared/chat';
import { FailureError, isFailure, toFailure } from '#shared/failure';
import { Listeners } from '#shared/listeners';
import type { Log } from '#shared/log';
import type { Platform } from '#shared/platform';
import { replyText, type Turn } from '#shared/transcript/model';
import { explainError, notRestored } from '../failures';
import { couldBeViewer, isGatewaySession } from '../gateway';
import { readMcpLine } from '../mcp-log';
import { isAtMost, quirksOf } from '../quirks';
import type { HideKeys } from '../setup/hidden-keys';
import type { AgentEvent } from './agent-event';
import { AgentProcess, Refusal } from './agent-process';
import { CostReader } from './cost-reader';
import { ExtensionLink } from './extension-link';
import { type Greeting, greetingSchema } from './greeting';
import { OpenRequests } from './open-requests';
import { Prompter } from './prompter';
import { Replay } from './replay';
import { RequestIntake } from './request-intake';
import { factsInAnswer, factsInUpdate, type SessionAnswer, sessionAnswer } from './session-facts';
import { SessionSettings } from './session-settings';
import { watchShellStart } from './shell-start';
import { TurnReader } from './turn-reader';

const CLIENT_CAPABILITIES = { elicitation: { form: {} }, _meta: { hermes: { maskedPrompts: true } } };

/** For an agent that ignores methods it does not know, where Hermes refuses them. */
const PING_LIMIT_MS = 3000;

const steerAnswer = z.object({ isTaken: z.boolean() }).transform(({ isTaken }) => isTaken);

export interface Start {
  /** Why the process was started without the extension, or without most of it. */
  whyNot: string | null;
  /** Starts plain Hermes in the place of an extended one that fails. */
  startPlain?(): Promise<HostProcess>;
}

/** One Hermes process and its one session, in our own terms. */
export class Agent {
  readonly events = new Listeners<AgentEvent>();
  /** Replaced once, before `initialize` resolves, if Hermes did not start with the extension. */
  peer: AgentProcess;
  readonly turns: Prompter;
  readonly requests = new OpenRequests(
    (event) => this.events.emit(event),
    () => this.isViewer,
  );
  readonly settings = new SessionSettings({
    ask: (method, params) => this.#ask(method, { sessionId: this.sessionId, ...params }),
    learn: (facts) => this.#learn(facts),
  });
  readonly extension = new ExtensionLink({
    ask: (method, params) => this.#ask(method, { sessionId: this.sessionId, ...params }),
    onStatus: (extension) => this.#learn({ extension }),
  });
  greeting: Greeting = greetingSchema.parse({});
  facts: Partial<SessionFacts> = {};
  sessionId = '';
  #replay: Replay | null = null;
  #wasLoaded = false;
  #hasEnded = false;
  readonly #costs = new CostReader();
  readonly #intake = new RequestIntake(this);

  constructor(
    process: HostProcess,
    private readonly log: Log,
    private readonly hideKeys: HideKeys = (line) => line,
    /** Of the host that it runs on. */
    private readonly platform?: Platform,
  ) {
    this.turns = new Prompter(this, new TurnReader(quirksOf(null), log), (facts) => this.#learn(facts));
    this.peer = this.#connect(process);
  }

  get isViewer(): boolean {
    return this.facts.isViewer === true;
  }

  /** Unless subagents name themselves, it may be one of them that asks. */
  get mayHideSubagents(): boolean {
    return this.turns.hasBackgroundWork && !this.isViewer && !this.extension.has('subagent_requests');
  }

  /** Nothing else has been sent by then, so a start that is made again loses nothing. */
  async initialize(appVersion: string, start?: Start): Promise<void> {
    const clientInfo = { name: 'petasos', version: appVersion };
    const params = { protocolVersion: PROTOCOL_VERSION, clientCapabilities: CLIENT_CAPABILITIES, clientInfo };
    try {
      this.greeting = greetingSchema.parse(await this.#ask('initialize', params));
      this.turns.reader = new TurnReader(this.greeting.quirks, this.log);
      this.extension.greet(this.greeting, start?.whyNot ?? null);
    } catch (error) {
      if (this.#hasEnded || !start?.startPlain) throw error;
      const lastWords = this.peer.output.findLast((line) => /^[\w.]*(Error|Missing): /.test(line)) ?? '';
      const whyNot = `The extension did not start. ${toFailure(error).cause} ${lastWords}`.trim();
      this.log('app', whyNot);
      await this.peer.process.end();
      this.peer = this.#connect(await start.startPlain());
      if (this.#hasEnded) await this.end();
      await this.initialize(appVersion, { whyNot });
    }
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

  /** This may follow a load that failed. */
  async newSession(cwd: string): Promise<string> {
    this.sessionId = '';
    this.#replay = null;
    this.#wasLoaded = false;
    this.#intake.release();
    const answer = sessionAnswer.parse(await this.#ask('session/new', { cwd, mcpServers: [] }));
    if (!answer.sessionId)
      throw new FailureError(explainError('It did not open a new chat.', 'It answered session/new with no session.'));
    this.sessionId = answer.sessionId;
    this.#opened(answer, isGatewaySession(answer.sessionId));
    return answer.sessionId;
  }

  /**
   * Resolves once the replay is over, with a way to read it. Hermes answers "success" for sessions it does not have.
   * `hasLedger` is whether a gateway has used Hermes's database, which the wire does not tell.
   */
  async loadSession(
    sessionId: string,
    cwd: string,
    onReplay: () => void,
    hasLedger?: () => Promise<boolean>,
  ): Promise<() => Turn[]> {
    const { canLoad, canResume, quirks, version } = this.greeting;
    if (!canLoad && !canResume) throw new FailureError(notRestored(sessionId, 'this Hermes cannot load sessions.'));
    const replay = new Replay();
    this.sessionId = sessionId;
    this.#replay = replay;
    this.#wasLoaded = true;
    this.#intake.hold();
    const method = canLoad ? 'session/load' : 'session/resume';
    const answer = await this.#askForSession(method, sessionId, cwd);
    const restored = answer._meta?.hermes.sessionProvenance.acpSessionId ?? answer.sessionId;
    if (restored !== undefined && restored !== sessionId) {
      throw new FailureError(notRestored(sessionId, `${method} opened ${restored} instead.`));
    }
    if (!restored && !answer.models && !answer.modes && !answer.configOptions) {
      throw new FailureError(notRestored(sessionId, `${method} gave an empty answer.`));
    }
    // The extension runs only where Hermes runs its own turns, and it lists `/undo` as a gateway does.
    const mayBeViewer = !isAtMost(version, 20) && this.extension.status.type === 'off';
    const knewGateway = mayBeViewer && (isGatewaySession(sessionId) || (await hasLedger?.()) === true);
    this.#opened(answer, knewGateway && couldBeViewer(this.facts.commands));
    onReplay();
    if (this.isViewer) this.turns.catchUp(replay.lastTurn);
    else if (replay.isEmpty && !quirks.neverReplays) await replay.untilOver(() => this.#ping());
    this.#replay = null;
    this.#intake.release();
    return () => replay.turns(new TurnReader(quirksOf(null), this.log), Date.now());
  }

  /** `listedAs` is another id under which the list of models has this one. */
  async setModel(modelId: string, listedAs?: string | null): Promise<void> {
    await this.settings.setModel(modelId);
    this.turns.restartTokenCount();
    if (this.facts.modelId !== modelId) return;
    const renamed = (this.facts.models ?? []).map((model) =>
      model.id === listedAs ? { ...model, id: modelId } : model,
    );
    this.#learn({ models: [...new Map(renamed.map((model) => [model.id, model])).values()] });
  }

  /** Switches by Hermes's `/model`. */
  async setModelByCommand(modelId: string): Promise<void> {
    if (this.turns.isPrompted) {
      const cause = 'The model cannot be switched while Hermes works.';
      throw new FailureError({ kind: 'refused', cause, remedy: 'Wait for the reply to finish.' });
    }
    const said = await this.replyTo(`/model ${modelId}`);
    if (!said.startsWith('Model switched to')) throw new FailureError(explainError(said));
    this.turns.restartTokenCount();
    this.#learn({ modelId });
  }

  /** Like `command`, and gives its reply, which the chat is not shown. */
  async replyTo(text: string): Promise<string> {
    const reply = (this.#replay = new Replay());
    await this.command(text).finally(() => (this.#replay = null));
    return reply
      .turns(new TurnReader(quirksOf(null), this.log), Date.now())
      .map(replyText)
      .join('');
  }

  /** Gives whether the subagent took the guidance. */
  steerSubagent(id: string, text: string): Promise<boolean> {
    return this.extension
      .call('subagent_requests', 'steer_subagent', { id, text }, steerAnswer)
      .catch((error: unknown) => {
        this.log('app', `Could not guide a subagent: ${toFailure(error).cause}`);
        return false;
      });
  }

  /** Sends a command of Hermes that is no turn of the chat. */
  async command(text: string): Promise<void> {
    await this.#ask('session/prompt', { sessionId: this.sessionId, prompt: [{ type: 'text', text }] });
  }

  /**
   * Makes a viewer notice that its gateway has gone, and start another. False if that failed. Setting an unknown
   * option does nothing else.
   */
  touchGateway(): Promise<boolean> {
    const params = { sessionId: this.sessionId, configId: 'petasos_touch', value: '' };
    return this.#ask('session/set_config_option', params).then(
      () => true,
      (error: unknown) => !isFailure(error, 'gateway'),
    );
  }

  /** Copies a stored session, loaded or not, and gives the id of the copy, which becomes this agent's session. */
  async fork(sessionId: string, cwd: string): Promise<string> {
    const fork = (): Promise<SessionAnswer> => this.#askForSession('session/fork', sessionId, cwd);
    // A gateway knows a chat from before its time only once that has been loaded.
    const answer = await fork().catch(async (error: unknown) => {
      if (!isFailure(error, 'not-restored')) throw error;
      return this.#askForSession('session/load', sessionId, cwd).then(fork);
    });
    if (!answer.sessionId) throw new FailureError(notRestored(sessionId, 'session/fork made no copy.'));
    this.sessionId = answer.sessionId;
    return answer.sessionId;
  }

  end(): Promise<void> {
    this.#hasEnded = true;
    return this.peer.process.end();
  }

  #connect(process: HostProcess): AgentProcess {
    const peer = new AgentProcess(
      process,
      (notification) => this.#onUpdate(notification),
      this.#intake,
      this.log,
      this.hideKeys,
    );
    peer.onExtensionEvent.add((event) => this.extension.hear(event));
    peer.onOutput.add((line) => {
      const known = this.facts.mcp ?? [];
      const mcp = readMcpLine(known, line, Date.now());
      if (mcp !== known) this.#learn({ mcp });
    });
    if (this.platform === 'win32') watchShellStart(peer, (failure) => this.events.emit({ type: 'trouble', failure }));
    return peer;
  }

  #opened(answer: SessionAnswer, isViewer: boolean): void {
    this.#learn({ ...factsInAnswer(answer), isViewer });
    this.settings.take(answer.configOptions ?? []);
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

  async #askForSession(method: string, sessionId: string, cwd: string): Promise<SessionAnswer> {
    const answer = await this.#ask(method, { sessionId, cwd, mcpServers: [] }).catch((error: unknown) => {
      const isUnknown = error instanceof FailureError && error.failure.details === 'not_found';
      throw isUnknown ? new FailureError(notRestored(sessionId, `${method} did not find it.`)) : error;
    });
    return sessionAnswer.parse(answer);
  }

  async #ping(): Promise<void> {
    const answered = this.peer.request('ping', {}).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
    });
    await Promise.race([answered, sleep(PING_LIMIT_MS, undefined, { ref: false })]);
  }

  #onUpdate({ sessionId, update }: SessionNotification): void {
    if (this.sessionId !== '' && sessionId !== this.sessionId) return;
    const spending = this.#costs.read(update, this.#wasLoaded);
    if (spending) this.events.emit({ type: 'spent', ...spending });
    const facts = factsInUpdate(update);
    if (facts?.commands && this.#wasLoaded && !couldBeViewer(facts.commands)) facts.isViewer = false;
    if (facts) this.#learn(facts);
    else if (update.sessionUpdate === 'config_option_update') this.settings.take(update.configOptions);
    else if (update.sessionUpdate === 'session_info_update') {
      if (update.title) this.events.emit({ type: 'title', title: update.title });
    } else if (this.#replay) this.#replay.add(update);
    else this.turns.read(update);
  }
}
