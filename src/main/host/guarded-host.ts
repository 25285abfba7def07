import { FailureError } from '#shared/failure';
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
} from './host';
import { pathOf } from './keys';
import { LocalHost } from './local/local-host';
import { pathsOf } from './paths';
import { ShareGuard } from './share-guard';
import type { Outside } from './shares';
import type { Occupant, Replacement } from './tree';

/**
 * The host that chats and features get. It touches no path on another machine unless the user chose that share, so no
 * caller has to know whether a model wrote its path. A call about one path is refused. Among many, that one gets null.
 */
export class GuardedHost implements Host {
  readonly #host: Host;
  readonly #guard: ShareGuard;

  constructor(host: Host) {
    this.#host = host;
    this.#guard = new ShareGuard(host);
  }

  /** Null for a server. */
  get thisComputer(): Pick<LocalHost, 'probeAgain' | 'shellTrouble'> | null {
    return this.#host instanceof LocalHost ? this.#host : null;
  }

  /** Opens the share that this path lies on, if any. Only for a path that the user chose. It may start with `~`. */
  allow(path: string): void {
    this.#guard.allow(path);
  }

  /** What keeps this path from being looked at, if anything does. */
  async barrierOf(path: string, signal: AbortSignal): Promise<Outside | null> {
    const [barrier = null] = await this.#guard.barriers([path], signal);
    return barrier;
  }

  /** Throws unless the path may be looked at. For a path that goes on to another program. */
  async check(path: string | undefined, signal: AbortSignal): Promise<void> {
    const barrier = path === undefined ? null : await this.barrierOf(path, signal);
    if (!barrier) return;
    throw new FailureError(
      barrier.type === 'device'
        ? { kind: 'refused', cause: `${path} names a device, so it was not opened.`, remedy: 'Check the path.' }
        : {
            kind: 'refused',
            cause: `${path} is on another computer, ${barrier.machine}, which was not contacted.`,
            remedy: 'If you trust that computer, choose a folder on it for a chat.',
          },
    );
  }

  facts(signal: AbortSignal): Promise<HostFacts> {
    return this.#host.facts(signal);
  }

  async spawn(command: Command, signal: AbortSignal): Promise<HostProcess> {
    await this.check(command.cwd, signal);
    return this.#host.spawn(command, signal);
  }

  async openTerminal(command: Command, size: TerminalSize, signal: AbortSignal): Promise<HostTerminal> {
    await this.check(command.cwd, signal);
    return this.#host.openTerminal(command, size, signal);
  }

  async query(database: string, statements: Statement[], signal: AbortSignal, lane?: QueryLane): Promise<Row[][]> {
    await this.check(database, signal);
    return this.#host.query(database, statements, signal, lane);
  }

  async stat(paths: string[], signal: AbortSignal): Promise<(FileInfo | null)[]> {
    const infos = await this.#among(paths, paths, signal, (open) => this.#host.stat(open, signal));
    // The real path of a file on a mapped drive names the share that the user mapped.
    const facts = await this.facts(signal);
    for (const info of infos) if (info) this.#guard.allowShareOf(facts, info.realPath);
    return infos;
  }

  async readFile(path: string, maxBytes: number, signal: AbortSignal): Promise<Uint8Array> {
    await this.check(path, signal);
    return this.#host.readFile(path, maxBytes, signal);
  }

  async writeFile(path: string, bytes: Uint8Array, signal: AbortSignal): Promise<void> {
    await this.check(path, signal);
    return this.#host.writeFile(path, bytes, signal);
  }

  async removeFile(path: string, signal: AbortSignal): Promise<void> {
    await this.check(path, signal);
    return this.#host.removeFile(path, signal);
  }

  async removeFolder(path: string, signal: AbortSignal): Promise<void> {
    await this.check(path, signal);
    return this.#host.removeFolder(path, signal);
  }

  async list(folder: string, signal: AbortSignal): Promise<FolderEntry[]> {
    await this.check(folder, signal);
    return this.#host.list(folder, signal, async (link) => (await this.barrierOf(link, signal)) === null);
  }

  async examine(folder: string, keys: string[], signal: AbortSignal): Promise<(Occupant | null)[]> {
    await this.check(folder, signal);
    return this.#host.examine(folder, keys, signal);
  }

  async replaceFiles(folder: string, changes: Replacement[], source: Command, signal: AbortSignal): Promise<number> {
    await Promise.all([this.check(folder, signal), this.check(source.cwd, signal)]);
    return this.#host.replaceFiles(folder, changes, source, signal);
  }

  async lstat(folder: string, keys: string[], signal: AbortSignal): Promise<(PathInfo | null)[]> {
    const places = placesOf(await this.facts(signal), folder, keys);
    return this.#among(keys, places, signal, (open) => this.#host.lstat(folder, open, signal));
  }

  async listNames(folder: string, keys: string[], max: number, signal: AbortSignal): Promise<(string[] | null)[]> {
    const places = placesOf(await this.facts(signal), folder, keys);
    return this.#among(keys, places, signal, (open) => this.#host.listNames(folder, open, max, signal));
  }

  /** Windows cannot open a file without following a link, so there each key is checked. */
  async readStarts(folder: string, keys: string[], maxBytes: number, signal: AbortSignal): Promise<(string | null)[]> {
    const facts = await this.facts(signal);
    const places =
      facts.platform === 'win32'
        ? keys.map((key) => pathsOf(facts).resolve(folder, pathOf(key)))
        : placesOf(facts, folder, keys);
    return this.#among(keys, places, signal, (open) => this.#host.readStarts(folder, open, maxBytes, signal));
  }

  spareDaemons(pattern: string): void {
    this.#host.spareDaemons(pattern);
  }

  close(): Promise<void> {
    return this.#host.close();
  }

  /** Asks about the names whose place, at the same index, may be looked at. */
  async #among<Answer>(
    names: string[],
    places: string[],
    signal: AbortSignal,
    ask: (open: string[]) => Promise<(Answer | null)[]>,
  ): Promise<(Answer | null)[]> {
    const barriers = await this.#guard.barriers(places, signal);
    const answers = (await ask(names.filter((_name, index) => !barriers[index]))).values();
    return barriers.map((barrier) => (barrier ? null : (answers.next().value ?? null)));
  }
}

/** A relative key comes from a listing, which follows no link. So 50,000 of them cost one check, of their folder. */
function placesOf(facts: HostFacts, folder: string, keys: string[]): string[] {
  const paths = pathsOf(facts);
  return keys.map((key) => (paths.isAbsolute(key) ? pathOf(key) : folder));
}
