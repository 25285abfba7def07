import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { Repository } from '#main/changes/repository';
import type { Range } from '#main/changes/snapshot';
import { type Limits, SnapshotStore } from '#main/changes/snapshot-store';
import type { Host } from '#main/host/host';
import { RemoteHost } from '#main/host/remote/remote-host';
import { localHost, signal, testbox, testFolder, testHost, testServer } from '../host/rig';

export const PLACES = ['local', 'ssh'] as const;

export type Files = Record<string, string | Uint8Array>;

export interface ProjectOptions {
  place?: (typeof PLACES)[number];
  limits?: Partial<Limits>;
  /** Makes the host, given its home folder. */
  host?: (home: string) => Host;
  /** The chat's folder, from the top of the project. */
  subfolder?: string;
}

/** A folder on a real host, with its snapshots. */
export class Project {
  repository!: Repository;
  readonly logged: string[] = [];
  readonly store: SnapshotStore;

  constructor(
    readonly host: Host,
    readonly home: string,
    readonly top: string,
    readonly root: string,
    private readonly limits?: Partial<Limits>,
  ) {
    this.store = this.newStore();
  }

  newStore(limits = this.limits): SnapshotStore {
    const log = (_source: string, line: string) => void this.logged.push(line);
    return new SnapshotStore({ host: this.host, root: async () => this.root, log, limits });
  }

  get gitDir(): string {
    return join(this.root, readdirSync(this.root)[0] ?? '');
  }

  at(path: string): string {
    return join(this.top, path);
  }

  write(files: Files): void {
    for (const [path, contents] of Object.entries(files)) {
      mkdirSync(dirname(this.at(path)), { recursive: true });
      writeFileSync(this.at(path), contents);
    }
  }

  chmod(path: string, mode: number): void {
    chmodSync(this.at(path), mode);
  }

  /** Runs a shell script in the project, as the user or Hermes would. */
  sh(script: string): string {
    const who = { GIT_AUTHOR_NAME: 'a', GIT_COMMITTER_NAME: 'a', EMAIL: 'a@example.com' };
    const env = { PATH: process.env.PATH, HOME: this.home, ...who };
    return execFileSync('sh', ['-ec', script], { cwd: this.top, env, encoding: 'utf8', stdio: 'pipe' });
  }

  take(asOf?: number): Promise<string> {
    return this.repository.take({ asOf }, signal);
  }

  async turn(work: string | (() => unknown)): Promise<Range> {
    const before = await this.take();
    await (typeof work === 'string' ? this.sh(work) : work());
    return { before, after: await this.take() };
  }

  /** Such as `A new.txt`, `M a.txt`, `D old.txt` and `R from.txt to.txt`. */
  async changes(range: Range): Promise<string[]> {
    return (await this.repository.list(range, signal)).map(({ path, before, after, renamedFrom }) =>
      renamedFrom ? `R ${renamedFrom.path} ${path}` : `${before ? (after ? 'M' : 'D') : 'A'} ${path}`,
    );
  }

  async omitted(range: Range): Promise<string[]> {
    return (await this.repository.omittedChanges(range, signal)).map(({ path, why }) => `${why} ${path}`);
  }

  /** The keys of a snapshot's files. */
  keysIn(snapshot: string): string[] {
    const keys = this.#git('ls-tree', '-r', '-z', '--name-only', snapshot).split('\0');
    return keys.filter((key) => key !== '' && key !== '.petasos-manifest');
  }

  /** The contents of every object in the repository. */
  allObjects(): string {
    return this.#git('cat-file', '--batch-all-objects', '--batch');
  }

  #git(...args: string[]): string {
    return execFileSync('git', ['--git-dir', this.gitDir, ...args], { encoding: 'latin1', maxBuffer: 2 ** 28 });
  }
}

export async function testProject(files: Files = {}, options: ProjectOptions = {}): Promise<Project> {
  const [home, top] = [await testFolder(), await testFolder()];
  const project = new Project(
    await hostFor(home, options),
    home,
    top,
    join(home, 'state', 'snapshots'),
    options.limits,
  );
  project.write(files);
  project.repository = await project.store.open(join(top, options.subfolder ?? ''), signal);
  return project;
}

/** Permissions do not bind root, so under root this host's helper and programs lack the powers that override them. */
export function unprivilegedHost(home: string): Host {
  if (process.getuid?.() !== 0) return localHost(home);
  return hostBehind(['setpriv', '--bounding-set=-dac_override,-dac_read_search'], localHost(home));
}

/** This computer as a server. */
export function hostBehind(argv: string[], local: Host): Host {
  onTestFinished(() => local.close());
  const silent = { log: () => undefined, ask: async () => null, onBanner: () => undefined };
  return new RemoteHost({ route: { type: 'prefix', argv }, local, relay: false, ...silent });
}

async function hostFor(home: string, { place, host: makeHost = localHost }: ProjectOptions): Promise<Host> {
  if (place === 'ssh') return (await testHost(testbox((await testServer({ home })).sshConfig))).host;
  const host = makeHost(home);
  onTestFinished(() => host.close());
  return host;
}
