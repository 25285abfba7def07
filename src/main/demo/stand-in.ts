import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { commandsOf } from './commands.ts';
import { Editor } from './editor.ts';
import { type Habits, habitsOf } from './habits.ts';
import { type Peer, UnknownMethod, WireError } from './peer.ts';
import { repair } from './repair.ts';
import { Session } from './session.ts';
import type { StateDb } from './state-db.ts';

export const request = z.object({
  sessionId: z.string().default(''),
  cwd: z.string().default(''),
  modelId: z.string().default(''),
  modeId: z.string().default(''),
  prompt: z.array(z.object({ text: z.string().default('[screenshot]') })).default([]),
});

export const MODELS = ['scripted', 'scripted-large'].map((name) => ({ modelId: `custom:${name}`, name }));

export const MODES = [
  { id: 'default', name: 'Default', description: 'Ask before edits.' },
  { id: 'accept_edits', name: 'Accept Edits', description: 'Allow edits in the working folder.' },
];

export const greeting = ({ version }: Habits): object => ({
  protocolVersion: 1,
  agentInfo: { name: 'stand-in', version },
  agentCapabilities: {
    loadSession: true,
    promptCapabilities: { image: true },
    sessionCapabilities: { fork: {}, resume: {} },
  },
  authMethods: [{ id: 'custom', name: 'custom runtime credentials' }],
});

/** Answers ACP as `hermes acp` does, from scripts. */
export class StandIn {
  session: Session | null = null;
  /** Called before anything is sent of a session that is being opened. */
  onOpen: (session: Session) => void = () => undefined;
  readonly #peer: Peer;
  readonly #db: StateDb;
  readonly #habits: Habits;

  constructor(peer: Peer, db: StateDb, release?: string) {
    this.#habits = habitsOf(release);
    this.#peer = peer;
    this.#db = db;
  }

  async handle(method: string, params: unknown): Promise<object> {
    const { sessionId, cwd, modelId, modeId, prompt } = request.parse(params ?? {});
    const { session } = this;
    switch (method) {
      case 'initialize':
        return greeting(this.#habits);
      case 'authenticate':
        return {};
      case 'session/new':
        return this.#openNew(cwd);
      case 'session/load':
      case 'session/resume':
        if (this.#db.sourceOf(sessionId) !== 'acp') return method === 'session/load' ? {} : this.#openNew(cwd);
        return this.#open(sessionId);
      case 'session/fork': {
        const copy = this.#create(cwd);
        const messages = this.#db.messages(sessionId);
        this.#db.unlessLocked(() => this.#db.replace(copy, this.#habits.repairsAtLoad ? repair(messages) : messages));
        return { sessionId: copy };
      }
      case 'session/prompt':
        return session?.prompt(prompt.map(({ text }) => text).join('\n')) ?? { stopReason: 'refusal' };
      case 'session/cancel':
        session?.cancel();
        return {};
      case 'session/set_model':
        if (this.#habits.isLater && session?.isRunning)
          throw new WireError({ code: -32603, message: 'Session is busy; switch models while the session is idle' });
        session?.setModel(modelId);
        return {};
      case 'session/set_mode':
        if (session) session.modeId = modeId;
        return {};
      default:
        throw new UnknownMethod();
    }
  }

  /** The client has closed standard input. */
  disconnect(): void {
    if (this.#habits.isLater && this.session) this.#db.end(this.session.conversation.id, 'acp_disconnect');
  }

  #openNew(cwd: string): object {
    if (!this.#habits.isLater) return this.#open(this.#create(cwd));
    const id = randomUUID();
    return this.#open(id, (session) => {
      if (this.#db.sourceOf(id)) return;
      this.#db.create(id, cwd);
      this.#db.set(id, { model: session.model });
    });
  }

  #create(cwd: string): string {
    const id = randomUUID();
    this.#db.create(id, cwd);
    return id;
  }

  /** Opening a session writes its rows anew. */
  #open(sessionId: string, beforeWrite?: (session: Session) => void): object {
    const habits = this.#habits;
    const session = (this.session = new Session(
      sessionId,
      new Editor(this.#peer, sessionId, habits),
      this.#db,
      habits,
    ));
    this.onOpen(session);
    const { conversation } = session;
    if (beforeWrite) conversation.beforeWrite = () => beforeWrite(session);
    else if (habits.isLater) this.#db.reopen(sessionId);
    if (habits.repairsAtLoad) conversation.repair();
    conversation.save();
    session.replay();
    const availableCommands = commandsOf(habits);
    setImmediate(() => session.update({ sessionUpdate: 'available_commands_update', availableCommands }));
    return {
      sessionId,
      models: { availableModels: MODELS, currentModelId: `custom:${session.model}` },
      modes: { availableModes: MODES, currentModeId: session.modeId },
    };
  }
}
