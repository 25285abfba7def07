import { randomUUID } from 'node:crypto';
import pLimit from 'p-limit';
import { z } from 'zod';
import type { Hermes } from '#main/hermes/hermes';
import { parseJson } from '#main/hermes/json-text';
import type { RemoteHost } from '#main/host/remote/remote-host';
import type { Chat } from './chat';
import type { RelayGuard } from './context';

const CHECK_EVERY_MS = 2000;

const labelSchema = z.object({
  sessionId: z.string(),
  home: z.string(),
  owner: z.string(),
  isViewer: z.boolean().optional(),
});

export function parseLabel(label: string): z.infer<typeof labelSchema> | undefined {
  return labelSchema.safeParse(parseJson(label)).data;
}

/**
 * Turns that go on under a server's relay without us: left by an earlier run of the app, or started from another
 * computer. Their chats follow the database and start no second writer.
 */
export class RelayedTurns implements RelayGuard {
  readonly #followed = new Map<string, Chat>();
  /** Tells this workspace's relays from all others. */
  readonly #owner = randomUUID();
  readonly #checks = pLimit(1);
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly workspace: { readonly chats: Chat[]; open(id: string): Chat },
    private readonly hermes: Hermes,
    private readonly remote: RemoteHost,
    private readonly signal: AbortSignal,
  ) {}

  async labelFor(sessionId: string, isViewer: boolean): Promise<string> {
    return JSON.stringify({
      sessionId,
      home: (await this.hermes.install()).home,
      owner: this.#owner,
      isViewer,
    });
  }

  check(): Promise<void> {
    return this.#checks(() => this.#check()).finally(() => {
      clearTimeout(this.#timer);
      // While the link is down a check fails, which the link's own banner tells.
      if (this.#followed.size > 0 && !this.signal.aborted)
        this.#timer = setTimeout(() => void this.check().catch(() => undefined), CHECK_EVERY_MS);
    });
  }

  async #check(): Promise<void> {
    const { remote, signal, workspace } = this;
    const [{ home }, agents] = await Promise.all([this.hermes.install(), remote.runningAgents(signal)]);
    const working = new Set<string>();
    for (const agent of agents) {
      const label = parseLabel(agent.label);
      if (label?.home !== home || (label.owner === this.#owner && agent.attached)) continue;
      const isOurs =
        label.owner === this.#owner &&
        workspace.chats.some(({ view }) => view.sessionId === label.sessionId && view.agent.type === 'ready');
      if (isOurs) continue;
      // A gateway's turn needs no viewer, and any number may watch it.
      const holdsTurn = agent.working && !label.isViewer;
      if (!holdsTurn && !agent.attached) await remote.endAgent(agent.id, signal);
      if (!holdsTurn) continue;
      working.add(agent.id);
      if (this.#followed.has(agent.id)) continue;
      const chat = workspace.open(label.sessionId);
      this.#followed.set(agent.id, chat);
      void chat.handOver('server', () => remote.endAgent(agent.id, signal).then(() => this.check()));
    }
    for (const [id, chat] of this.#followed) {
      if (working.has(id)) continue;
      this.#followed.delete(id);
      await chat.handBack();
    }
  }
}
