import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { type Peer, UnknownMethod } from './peer.ts';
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

const COMMANDS = [
  { name: 'compact', description: 'Compress conversation context' },
  { name: 'steer', description: 'Guide the running turn', input: { hint: 'guidance for the active turn' } },
  { name: 'version', description: 'Show the version' },
];

/** Answers ACP as `hermes acp` does, from scripts. */
export class StandIn {
  session: Session | null = null;
  readonly #peer: Peer;
  readonly #db: StateDb;

  constructor(peer: Peer, db: StateDb) {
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
          agentInfo: { name: 'stand-in', version: '0.18.2' },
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
        this.#db.rewrite(sessionId);
        return this.#open(sessionId);
      case 'session/fork': {
        const copy = this.#create(cwd);
        for (const message of this.#db.messages(sessionId)) this.#db.append(copy, { ...message, timestamp: undefined });
        return { sessionId: copy };
      }
      case 'session/prompt':
        return session?.prompt(prompt.map(({ text }) => text).join('\n')) ?? { stopReason: 'refusal' };
      case 'session/cancel':
        session?.cancel();
        return {};
      case 'session/set_model':
        if (session) Object.assign(session, { modelId, tokens: 0 });
        this.#db.rewrite(sessionId);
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
    const session = (this.session = new Session(sessionId, this.#peer, this.#db));
    session.replay();
    setImmediate(() => session.update({ sessionUpdate: 'available_commands_update', availableCommands: COMMANDS }));
    return {
      sessionId,
      models: { availableModels: MODELS, currentModelId: session.modelId },
      modes: { availableModes: MODES, currentModeId: session.modeId },
    };
  }
}
