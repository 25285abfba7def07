import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import { messageOf } from '#shared/failure';
import type { LinkStatus, RunningAgent } from '#shared/link';
import type { Listeners } from '#shared/listeners';
import type {
  Command,
  FileInfo,
  FolderEntry,
  Host,
  HostFacts,
  HostProcess,
  HostTerminal,
  PathInfo,
  QueryLane,
  Row,
  Statement,
  TerminalSize,
} from '../host';
import { withSafeSearch, withWholePath } from '../lookup-rule';
import { checkKeys, type Occupant, type Replacement } from '../tree';
import { Job, type JobPlan } from './job';
import { LinkKeeper } from './link-keeper';
import { decodeInfos, decodeNames, decodeStarts, encodeKeys } from './many-paths';
import { LIMITS, type Limits, type RemoteOptions } from './options';
import { type Reply, request } from './request';
import { decodeRows, encodeStatement } from './rows';
import { unlessAborted } from '../unless-aborted';

export type { RemoteOptions, Route } from './options';

const type = z.enum(['file', 'folder', 'other']);
const fileInfos = z.array(
  z
    .object({ type, size: z.number(), modifiedMs: z.number(), executable: z.boolean(), realPath: z.string() })
    .nullable(),
);
const folderEntries = z.array(z.object({ name: z.string(), type }));
const occupants = z.array(z.object({ key: z.string(), mode: z.number(), blob: z.string().nullable() }).nullable());
const relays = z.array(
  z.object({ id: z.string(), label: z.string(), working: z.boolean(), attached: z.boolean(), ageMs: z.number() }),
);

/** A server, reached by SSH or through a command prefix. It connects at the first call. */
export class RemoteHost implements Host {
  readonly statusChanged: Listeners<LinkStatus>;
  readonly #limits: Limits;
  readonly #keeper: LinkKeeper;
  readonly #jobs = new Set<Job>();
  #closing: Promise<void> | null = null;

  constructor(private readonly options: RemoteOptions) {
    this.#limits = { ...LIMITS, ...options.limits };
    this.#keeper = new LinkKeeper(options, this.#limits, () => [...this.#jobs].some((job) => job.holdsTurn));
    this.statusChanged = this.#keeper.statusChanged;
    this.#keeper.linked.add((link) => {
      for (const job of this.#jobs) job.resume(link);
      // These were given up after the helper had been handed its list.
      for (const relay of this.#keeper.leftovers.relays) void this.#retire(relay);
    });
  }

  get status(): LinkStatus {
    return this.#keeper.status;
  }

  /** Tries at once, or probes a link that seems up. Only the user's own click tries a refused login again. */
  connectNow(byUser = false): void {
    this.#keeper.connectNow(byUser);
  }

  setOnline(online: boolean): void {
    this.#keeper.setOnline(online);
  }

  async facts(signal: AbortSignal): Promise<HostFacts> {
    return (await this.#keeper.get(signal)).facts();
  }

  async spawn(command: Command, signal: AbortSignal): Promise<HostProcess> {
    const { lingerMs, backlogBytes } = this.#limits;
    const relayed = command.lasting && this.options.relay;
    const relay = relayed ? { id: randomBytes(8).toString('hex'), lingerMs, backlogBytes } : undefined;
    return (await this.#start({ command: await this.#confine(command, signal), relay }, signal)).asProcess();
  }

  async openTerminal(command: Command, size: TerminalSize, signal: AbortSignal): Promise<HostTerminal> {
    const env = { TERM: 'xterm-256color', COLORTERM: 'truecolor', ...command.env };
    const confined = await this.#confine({ ...command, env }, signal);
    return (await this.#start({ command: { ...confined, size } }, signal)).asTerminal();
  }

  async query(path: string, statements: Statement[], signal: AbortSignal, lane: QueryLane = 'page'): Promise<Row[][]> {
    const { body } = await this.#call(
      'query',
      { path, statements: statements.map(encodeStatement), lane },
      path,
      signal,
    );
    return decodeRows(body);
  }

  async stat(paths: string[], signal: AbortSignal): Promise<(FileInfo | null)[]> {
    return fileInfos.parse((await this.#call('stat', { paths }, paths[0] ?? '', signal)).result);
  }

  async readFile(path: string, maxBytes: number, signal: AbortSignal): Promise<Uint8Array> {
    return (await this.#call('readFile', { path, maxBytes }, path, signal)).body;
  }

  async writeFile(path: string, bytes: Uint8Array, signal: AbortSignal): Promise<void> {
    await request(
      await this.#keeper.get(signal),
      { op: 'writeFile', args: { path }, subject: path, upload: bytes },
      signal,
    );
  }

  async removeFile(path: string, signal: AbortSignal): Promise<void> {
    await this.#call('removeFile', { path }, path, signal);
  }

  async removeFolder(path: string, signal: AbortSignal): Promise<void> {
    await request(await this.#keeper.get(signal), { op: 'removeFolder', args: { path }, subject: path }, signal);
  }

  async lstat(folder: string, keys: string[], signal: AbortSignal): Promise<(PathInfo | null)[]> {
    return keys.length === 0 ? [] : decodeInfos(await this.#callOnKeys('lstat', folder, keys, 0, signal));
  }

  async listNames(folder: string, keys: string[], max: number, signal: AbortSignal): Promise<(string[] | null)[]> {
    return keys.length === 0 ? [] : decodeNames(await this.#callOnKeys('listNames', folder, keys, max, signal));
  }

  async readStarts(folder: string, keys: string[], maxBytes: number, signal: AbortSignal): Promise<(string | null)[]> {
    return keys.length === 0 ? [] : decodeStarts(await this.#callOnKeys('readStarts', folder, keys, maxBytes, signal));
  }

  async list(path: string, signal: AbortSignal): Promise<FolderEntry[]> {
    return folderEntries.parse((await this.#call('list', { path }, path, signal)).result);
  }

  async examine(folder: string, keys: string[], signal: AbortSignal): Promise<(Occupant | null)[]> {
    checkKeys(keys);
    const { body } = await this.#callWithList('examine', { folder }, keys, signal);
    return occupants.parse(JSON.parse(body.toString()));
  }

  async replaceFiles(
    folder: string,
    replacements: Replacement[],
    source: Command,
    signal: AbortSignal,
  ): Promise<number> {
    checkKeys(replacements.map(({ key }) => key));
    const args = { folder, source: await this.#confine(source, signal) };
    return z.number().parse((await this.#callWithList('replaceFiles', args, replacements, signal)).result);
  }

  async runningAgents(signal: AbortSignal): Promise<RunningAgent[]> {
    const { result } = await this.#call('relays', {}, 'the running agents', signal);
    return relays.parse(result).map(({ ageMs, ...agent }) => ({ ...agent, startedAt: Math.round(Date.now() - ageMs) }));
  }

  /** Resolves once the agent and its children are gone. */
  async endAgent(id: string, signal: AbortSignal): Promise<void> {
    await this.#call('endRelay', { id }, 'the running agents', signal);
  }

  spareDaemons(pattern: string): void {
    this.#keeper.spared = pattern;
    // Behind a prefix such as `sudo -u`, the server's processes descend from one on this computer.
    this.options.local.spareDaemons(pattern);
  }

  close(): Promise<void> {
    return (this.#closing ??= this.#close());
  }

  async #close(): Promise<void> {
    this.#keeper.stop();
    const released = Promise.all([...this.#jobs].map((job) => job.release()));
    await Promise.allSettled([unlessAborted(AbortSignal.timeout(this.#limits.closeMs), released)]);
    await this.#keeper.close();
    await Promise.all([...this.#jobs].map((job) => job.release()));
  }

  async #call(op: string, args: object, subject: string, signal: AbortSignal): Promise<Reply> {
    return request(await this.#keeper.get(signal), { op, args, subject, limitMs: this.#limits.readMs }, signal);
  }

  async #callOnKeys(op: string, folder: string, keys: string[], max: number, signal: AbortSignal): Promise<Buffer> {
    const upload = encodeKeys(keys);
    const call = { op, args: { folder, max }, subject: folder, upload, limitMs: this.#limits.readMs };
    return (await request(await this.#keeper.get(signal), call, signal)).body;
  }

  /** The work grows with the list, so it has no time limit. */
  async #callWithList(
    op: string,
    args: { folder: string; source?: Command },
    list: unknown[],
    signal: AbortSignal,
  ): Promise<Reply> {
    const upload = Buffer.from(JSON.stringify(list));
    return request(await this.#keeper.get(signal), { op, args, subject: args.folder, namesFile: true, upload }, signal);
  }

  async #confine(command: Command, signal: AbortSignal): Promise<Command> {
    const facts = await this.facts(signal);
    return withSafeSearch(facts, await withWholePath(this, facts, command, signal));
  }

  async #start(plan: JobPlan, signal: AbortSignal): Promise<Job> {
    const job = new Job(await this.#keeper.get(signal), plan, {
      leftovers: this.#keeper.leftovers,
      retire: (relay) => this.#retire(relay),
      needLink: () => this.connectNow(),
    });
    this.#jobs.add(job);
    void job.gone.then(() => this.#jobs.delete(job));
    try {
      await unlessAborted(signal, job.started);
      return job;
    } catch (error) {
      void job.end();
      throw error;
    }
  }

  async #retire(id: string): Promise<void> {
    const { link, leftovers } = this.#keeper;
    leftovers.relays.add(id);
    if (!link) return;
    try {
      await request(link, { op: 'endRelay', args: { id }, subject: 'a relay' }, new AbortController().signal);
      leftovers.relays.delete(id);
    } catch (error) {
      this.options.log('app', `A relay is left for the next link to end: ${messageOf(error)}`);
    }
  }
}
