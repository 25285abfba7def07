import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { applyRange } from '#main/changes/apply';
import type { Repository } from '#main/changes/repository';
import { planRevert } from '#main/changes/revert';
import type { Range, Step } from '#main/changes/snapshot';
import { SnapshotStore } from '#main/changes/snapshot-store';
import type { Host } from '#main/host/host';
import type { Route } from '#main/host/remote/remote-host';
import type { ConflictChoice } from '#shared/changes';
import { readTree, type Tree, type TreeFile, writeTree } from '../../support/disk-tree';
import { installHoldingGit } from '../../support/held-undo';
import type { LinkProxy } from '../../support/link-proxy';
import { localHost, signal, statusOf, testFolder, testHost, testProxy, testServer } from '../host/rig';

export const PLACES = ['local', 'ssh'] as const;

export interface Place {
  host: Host;
  home: string;
  /** First on the host's PATH. */
  bin: string;
  link: { proxy: LinkProxy; route: Route; reconnect(): Promise<void> } | null;
}

export async function testPlace(name: (typeof PLACES)[number] = 'local'): Promise<Place> {
  const home = await testFolder();
  const bin = join(home, '.local/bin');
  installHoldingGit(bin);
  if (name === 'ssh') {
    const link = await testProxy(await testServer({ home }));
    const { host } = await testHost(link.route);
    const reconnect = (): Promise<void> => {
      host.connectNow();
      return statusOf(host, 'connected');
    };
    return { host, home, bin, link: { ...link, reconnect } };
  }
  const host = localHost(home, { PATH: `${bin}:/usr/bin:/bin` });
  onTestFinished(() => host.close());
  return { host, home, bin, link: null };
}

type Edits = Record<string, TreeFile | null>;

type Choices = Record<string, ConflictChoice>;

let projects = 0;

/** A folder with real snapshots, in which a test plays the turns, the user and the chat that undoes. */
export class Project {
  private constructor(
    readonly repository: Repository,
    readonly root: string,
  ) {}

  static async open(tree: Tree, place?: Place): Promise<Project> {
    const { host, home } = place ?? (await testPlace());
    const [folder, root] = [join(home, `project ${++projects}`), join(home, 'snapshots')];
    mkdirSync(folder);
    writeTree(folder, tree);
    const store = new SnapshotStore({ host, root: async () => root, log: () => undefined });
    return new Project(await store.open(folder, signal), root);
  }

  get folder(): string {
    return this.repository.folder;
  }

  read(): Tree {
    return readTree(this.folder);
  }

  write(edits: Edits): void {
    writeTree(this.folder, edits);
  }

  take(): Promise<string> {
    return this.repository.take({}, signal);
  }

  async turn(work: Edits | (() => void)): Promise<Range> {
    const before = await this.take();
    if (typeof work === 'function') work();
    else this.write(work);
    return { before, after: await this.take() };
  }

  async plan(steps: Step[], choices: Choices = {}) {
    const current = await this.take();
    return {
      current,
      ...(await planRevert(this.repository, current, steps, new Map(Object.entries(choices)), signal)),
    };
  }

  /** Gives the undo's own range, whose undo is the redo. */
  async undo(steps: Step | Step[], choices?: Choices): Promise<Range> {
    const { current, target, conflicts } = await this.plan([steps].flat(), choices);
    expect(conflicts).toEqual([]);
    const range = { before: current, after: target };
    expect(await this.apply(range)).toEqual({ conflicts: [] });
    return range;
  }

  apply(range: Range, stop = signal) {
    return applyRange(this.repository, range, stop);
  }
}

export function reversed({ before, after }: Range): Range {
  return { before: after, after: before };
}

/** Each letter is a line. */
export function lines(letters: string): string {
  return letters.replaceAll(/./g, '$&\n');
}
