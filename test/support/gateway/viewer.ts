// `hermes acp` under a gateway: a process that holds nothing but a link to the daemon.
import { habitsOf } from '../../../src/main/demo/habits.ts';
import type { Peer } from '../../../src/main/demo/peer.ts';
import { greeting, request } from '../../../src/main/demo/stand-in.ts';
import { Link } from './link.ts';

const OPENS_A_SESSION = ['session/new', 'session/load', 'session/resume', 'session/fork'];

export function viewer(client: Peer) {
  const sessionIds = new Set<string>();
  let initialize = {};
  let link: Link | undefined;
  let connecting: Promise<Link> | undefined;

  /** After a lost link it takes up its sessions again, with no replay. */
  async function connect() {
    const fresh = await Link.open(client);
    await fresh.call('initialize', { ...initialize, sessionIds: [...sessionIds] });
    return (link = fresh);
  }

  // Turns and requests go on in the daemon.
  process.stdin.on('end', () => process.exit(0));

  return async (method: string, params: unknown): Promise<object> => {
    if (method === 'initialize') {
      initialize = { ...(params as object) };
      return greeting(habitsOf('gateway'));
    }
    const live = link?.isLost ? undefined : link;
    if (method === 'authenticate' || (method === 'session/cancel' && !live && !connecting)) return {};
    const hasReconnected = link?.isLost;
    const daemon = live ?? (await (connecting ??= connect().finally(() => (connecting = undefined))));
    const answer = await daemon.call(method, { ...(params as object), hasReconnected });
    if (OPENS_A_SESSION.includes(method))
      sessionIds.add(request.parse(answer).sessionId || request.parse(params).sessionId);
    return answer;
  };
}
