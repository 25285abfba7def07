import { z } from 'zod';
import type { Failure } from '../failure';
import type { LinkQuestion, LinkStatus, RunningAgent } from '../link';
import { call } from './call';
import { id } from './chat';

const text = z.string().trim().max(1000);

/** An empty field means the usual. A prefix, such as `docker exec -i NAME`, is used instead of the destination. */
export const serverSchema = z.object({
  id,
  name: text.min(1),
  destination: text,
  prefix: text,
  command: text,
  home: text,
  profile: text,
  folder: text,
  relay: z.boolean(),
});

export type Server = z.infer<typeof serverSchema>;

export function blankServer(serverId: string, destination: string): Server {
  return {
    id: serverId,
    name: destination,
    destination,
    prefix: '',
    command: '',
    home: '',
    profile: '',
    folder: '',
    relay: true,
  };
}

export const TEST_STAGES = ['reach', 'host-key', 'login', 'hermes', 'acp', 'database', 'model'] as const;

export type TestStage = (typeof TEST_STAGES)[number];

/** What a window shows of its connection. `status` is null on this computer. */
export interface LinkView {
  status: LinkStatus | null;
  question: (LinkQuestion & { asking: string; canStore: boolean }) | null;
  /** What the server said before the login, such as where to approve it. */
  banner: string | null;
  /** What the SSH config asks for and the connection goes without. */
  notices: string[];
}

export const serverCalls = {
  'servers.list': call(z.void()).returns<Server[]>(),
  'servers.aliases': call(z.void()).returns<string[]>(),
  'servers.save': call(serverSchema),
  'servers.remove': call(id),
  'servers.open': call(id),
  /** Null if every stage passed. */
  'servers.test': call(serverSchema).returns<Failure | null>(),
  'servers.clearCache': call(z.void()),
  'servers.forgetSecrets': call(z.void()),
};

export const linkCalls = {
  'link.view': call(z.void()).returns<LinkView>(),
  'link.answer': call(z.object({ asking: id, answer: z.string().nullable(), store: z.boolean() })),
  'link.reconnect': call(z.void()),
  'link.online': call(z.boolean()),
  'link.agents': call(z.void()).returns<(RunningAgent & { title: string })[]>(),
  'link.endAgent': call(id),
};

export interface ServerPushes {
  'link.changed': LinkView;
  'servers.passed': TestStage;
}
