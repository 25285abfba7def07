import type { Peer } from '../peer.ts';
import type { Scripts } from '../scripts.ts';
import type { Session } from '../session.ts';
import type { StandIn } from '../stand-in.ts';
import type { StateDb } from '../state-db.ts';

type Interceptor = (params: unknown, proceed: (params: unknown) => Promise<object>) => Promise<object>;

/** The stand-in's part for some features of the extension. `names` are those of their Python modules. */
export interface Act {
  names: string[];
  scripts?: Scripts;
  install(stage: Stage): void;
}

/** The stand-in, with the places at which an act can change it. */
export class Stage {
  readonly standIn: StandIn;
  readonly peer: Peer;
  readonly db: StateDb;
  readonly #interceptors = new Map<string, Interceptor[]>();

  constructor(standIn: StandIn, peer: Peer, db: StateDb) {
    this.standIn = standIn;
    this.peer = peer;
    this.db = db;
  }

  get session(): Session {
    if (!this.standIn.session) throw new Error('No session is open.');
    return this.standIn.session;
  }

  intercept(method: string, interceptor: Interceptor): void {
    this.#interceptors.set(method, [...(this.#interceptors.get(method) ?? []), interceptor]);
  }

  eachSession(step: (session: Session) => void): void {
    const earlier = this.standIn.onOpen;
    this.standIn.onOpen = (session) => {
      earlier(session);
      step(session);
    };
  }

  /** `act` gives null for a call that it leaves to others. */
  actOutTool(act: Session['actOutOwn']): void {
    this.eachSession((session) => {
      const earlier = session.actOutOwn;
      session.actOutOwn = (...call) => act(...call) ?? earlier(...call);
    });
  }

  tell(type: string, fields: object): void {
    this.peer.notify('_petasos/event', { type, ...fields });
  }

  handle(method: string, params: unknown, rest = this.#interceptors.get(method) ?? []): Promise<object> {
    const [first, ...others] = rest;
    return first
      ? first(params, (changed) => this.handle(method, changed, others))
      : this.standIn.handle(method, params);
  }
}
