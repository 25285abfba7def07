import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { commandsOf } from './commands.ts';
import { type Habits, habitsOf } from './habits.ts';
import { type Peer, UnknownMethod } from './peer.ts';
import { repair } from './repair.ts';
import { Session } from './session.ts';
import type { StateDb } from './state-db.ts';

const request = z.object({
  sessionId: z.string().default(''),
  cwd: z.string().default(''),
  modelId: z.string().default(''),
  modeId: z.string().default(''),
  prompt: z.array(z.object({ text: z.string().default('[screenshot]') })).default([]),
});

const MODELS = ['scripted', 'scripted-large'].map((name) => ({ modelId: `custom:${name}`, name }));

const MODES = [
  { id: 'default', name: 'Default', description: 'Ask before edits.' },
  { id: 'accept_edits', name: 'Accept Edits', description: 'Allow edits in the working folder.' },
];

/** Answers ACP as `hermes acp` does, from scripts. */
export class StandIn {
  session: Session | null = null;
  readonly #peer: Peer;
  readonly #db: StateDb;
  readonly #habits: Habits;

  constructor(peer: Peer, db: StateDb, version?: string) {
    this.#habits = habitsOf(version);
    this.#peer = peer;
    this.#db = db;
  }

  async handle(method: string, params: unknown): Promise<object> {
    const { sessionId, cwd, modelId, modeId, prompt } = request.parse(params ?? {});
    const { session } = this;
    switch (method) {
      case 'initialize':
        return {
          protocolVersion: 1,
          agentInfo: { name: 'stand-in', version: this.#habits.version },
          agentCapabilities: {
            loadSession: true,
            promptCapabilities: { image: true },
            sessionCapabilities: { fork: {}, resume: {} },
          },
          authMethods: [{ id: 'custom', name: 'custom runtime credentials' }],
        };
      case 'authenticate':
        return {};
      case 'session/new':
        return this.#open(this.#create(cwd));
      case 'session/load':
      case 'session/resume':
        if (this.#db.sourceOf(sessionId) !== 'acp')
          return method === 'session/load' ? {} : this.#open(this.#create(cwd));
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
        session?.setModel(modelId);
        return {};
      case 'session/set_mode':
        if (session) session.modeId = modeId;
        return {};
      default:
        throw new UnknownMethod();
    }
  }

  #create(cwd: string): string {
    const id = randomUUID();
    this.#db.create(id, cwd);
    return id;
  }

  #open(sessionId: string): object {
    const session = (this.session = new Session(sessionId, this.#peer, this.#db, this.#habits));
    session.replay();
    const availableCommands = commandsOf(this.#habits);
    setImmediate(() => session.update({ sessionUpdate: 'available_commands_update', availableCommands }));
    return {
      sessionId,
      models: { availableModels: MODELS, currentModelId: `custom:${session.model}` },
      modes: { availableModes: MODES, currentModeId: session.modeId },
    };
  }
}
