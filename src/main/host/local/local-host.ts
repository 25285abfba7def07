import { readlink, rm } from 'node:fs/promises';
import { homedir, userInfo } from 'node:os';
import { messageOf } from '#shared/failure';
import type { Log } from '#shared/log';
import type { Platform } from '#shared/platform';
import { fileFailure } from '../failures';
import type {
  Command,
  FileInfo,
  FolderEntry,
  Host,
  HostFacts,
  HostProcess,
  HostTerminal,
  PathInfo,
  QueryLane as Lane,
  Row,
  Statement,
  TerminalSize,
} from '../host';
import { withWholePath } from '../lookup-rule';
import { variableOf } from '../programs';
import { thisPlatform } from '../this-platform';
import { checkKeys, type Occupant, type Replacement } from '../tree';
import { unlessAborted } from '../unless-aborted';
import { type Environment, userEnvironment, withLoginShell } from './environment';
import { listFolder, readStart, replaceFile, statFile } from './files';
import { probeLoginShell } from './login-shell';
import { listAll, lstatAll, readAllStarts } from './many-paths';
import { Processes } from './processes';
import { QueryLane } from './query-lane';
import { examine, replaceFiles } from './replace-files';
import { exportVariables, withExported } from './windows-environment';

/** Generous for an rc file with a version manager in it, and short enough to wait out at launch. */
const SHELL_DEADLINE_MS = 4000;

const SCAN_IDLE_MS = 30_000;

export interface LocalOptions {
  log: Log;
  platform?: Platform;
  launchEnv?: NodeJS.ProcessEnv;
  shellDeadlineMs?: number;
  /** No program is started until this settles, since starting one blocks the thread that keys pass through. */
  notBefore?: Promise<void>;
}

/** This computer. */
export class LocalHost implements Host {
  readonly #processes = new Processes();
  readonly #lanes: Record<Lane, QueryLane> = { page: new QueryLane(null), scan: new QueryLane(SCAN_IDLE_MS) };
  #facts: Promise<HostFacts> | null = null;
  #shellTrouble: string | null = null;
  #isFirstProbe = true;
  readonly #platform: Platform;

  constructor(private readonly options: LocalOptions) {
    this.#platform = options.platform ?? thisPlatform;
  }

  /** Why the login shell's environment is missing, if it is. */
  shellTrouble(): string | null {
    return this.#shellTrouble;
  }

  /** Learns the environment anew, as after an installer has changed the PATH. */
  probeAgain(): void {
    this.#isFirstProbe = false;
    this.#facts = null;
  }

  facts(signal: AbortSignal): Promise<HostFacts> {
    return this.#knownFacts(signal);
  }

  async spawn(command: Command, signal: AbortSignal): Promise<HostProcess> {
    return this.#spawn(await this.#knownFacts(signal), command, signal);
  }

  async openTerminal(command: Command, size: TerminalSize, signal: AbortSignal): Promise<HostTerminal> {
    const facts = await this.#knownFacts(signal);
    return this.#processes.openTerminal(facts, await withWholePath(this, facts, command, signal), size);
  }

  query(database: string, statements: Statement[], signal: AbortSignal, lane: Lane = 'page'): Promise<Row[][]> {
    // Windows renames and removes no file that is open, nor a folder above it.
    return this.#lanes[lane].query({ database, statements, keepOpen: this.#platform !== 'win32' }, signal);
  }

  stat(paths: string[], signal: AbortSignal): Promise<(FileInfo | null)[]> {
    return unlessAborted(signal, Promise.all(paths.map((path) => statFile(this.#platform, path))));
  }

  readFile(path: string, maxBytes: number, signal: AbortSignal): Promise<Uint8Array> {
    return onFile(path, signal, () => readStart(path, maxBytes));
  }

  writeFile(path: string, bytes: Uint8Array, signal: AbortSignal): Promise<void> {
    return onFile(path, signal, () => replaceFile(path, bytes));
  }

  removeFile(path: string, signal: AbortSignal): Promise<void> {
    return onFile(path, signal, () => rm(path, { force: true }));
  }

  removeFolder(path: string, signal: AbortSignal): Promise<void> {
    return onFile(path, signal, () => rm(path, { recursive: true, force: true, maxRetries: 2 }));
  }

  lstat(folder: string, keys: string[], signal: AbortSignal): Promise<(PathInfo | null)[]> {
    return lstatAll(folder, keys, signal);
  }

  listNames(folder: string, keys: string[], max: number, signal: AbortSignal): Promise<(string[] | null)[]> {
    return listAll(folder, keys, max, signal);
  }

  readStarts(folder: string, keys: string[], maxBytes: number, signal: AbortSignal): Promise<(string | null)[]> {
    return readAllStarts(folder, keys, maxBytes, signal);
  }

  list(folder: string, signal: AbortSignal, mayFollow?: (link: string) => Promise<boolean>): Promise<FolderEntry[]> {
    return onFile(folder, signal, () => listFolder(folder, mayFollow));
  }

  readLink(path: string): Promise<string | null> {
    return readlink(path).catch(() => null);
  }

  async examine(folder: string, keys: string[], signal: AbortSignal): Promise<(Occupant | null)[]> {
    checkKeys(keys, this.#platform === 'win32');
    return examine(folder, keys, signal);
  }

  async replaceFiles(
    folder: string,
    replacements: Replacement[],
    source: Command,
    signal: AbortSignal,
  ): Promise<number> {
    checkKeys(
      replacements.map(({ key }) => key),
      this.#platform === 'win32',
    );
    return replaceFiles(this.#platform, folder, replacements, await this.spawn(source, signal), signal);
  }

  spareDaemons(pattern: string): void {
    this.#processes.spareDaemons(pattern);
  }

  async close(): Promise<void> {
    await Promise.all([this.#processes.close(), this.#lanes.page.close(), this.#lanes.scan.close()]);
  }

  #knownFacts(signal: AbortSignal): Promise<HostFacts> {
    this.#facts ??= this.#learnFacts();
    return unlessAborted(signal, this.#facts);
  }

  async #spawn(facts: HostFacts, command: Command, signal: AbortSignal): Promise<HostProcess> {
    return this.#processes.spawn(facts, await withWholePath(this, facts, command, signal));
  }

  async #learnFacts(): Promise<HostFacts> {
    await this.options.notBefore;
    const platform = this.#platform;
    const env = userEnvironment(this.options.launchEnv ?? process.env, platform);
    const isWindows = platform === 'win32';
    // On Windows, HOME is set for Git Bash or Emacs. Hermes and OpenSSH do not heed it there.
    const home = variableOf({ platform, env }, isWindows ? 'USERPROFILE' : 'HOME') || homedir();
    const launch = { platform, home, env };
    return { ...launch, env: await (isWindows ? this.#addRegistry(launch) : this.#addLoginShell(launch)) };
  }

  /** At launch, Windows has just given us these variables. */
  async #addRegistry(launch: HostFacts): Promise<Environment> {
    if (this.#isFirstProbe) return launch.env;
    try {
      return withExported(launch, await exportVariables(launch));
    } catch (error) {
      this.options.log('app', `The PATH could not be read again, so that of the launch stays. ${messageOf(error)}`);
      return launch.env;
    }
  }

  async #addLoginShell(facts: HostFacts): Promise<Environment> {
    const { log, shellDeadlineMs = SHELL_DEADLINE_MS } = this.options;
    const launch = facts.env;
    const start = (argv: string[]): Promise<HostProcess> =>
      this.#spawn(facts, { argv, env: { PETASOS_PROBE: '1' } }, new AbortController().signal);
    try {
      const probe = await probeLoginShell(launch.SHELL ?? userInfo().shell ?? '/bin/sh', start, shellDeadlineMs);
      this.#shellTrouble = 'trouble' in probe ? probe.trouble : null;
      if ('env' in probe) return withLoginShell(launch, probe.env);
    } catch (error) {
      this.#shellTrouble = `Your login shell could not be run, so the PATH that it sets is missing. ${messageOf(error)}`;
    }
    log('app', this.#shellTrouble ?? '');
    return launch;
  }
}

async function onFile<Value>(path: string, signal: AbortSignal, work: () => Promise<Value>): Promise<Value> {
  signal.throwIfAborted();
  try {
    return await work();
  } catch (error) {
    throw fileFailure(path, error);
  }
}
