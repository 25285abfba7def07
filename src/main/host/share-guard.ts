import type { Host, HostFacts } from './host';
import { expandHome, pathsOf } from './paths';
import { variableOf } from './programs';
import { firstOutside, type Outside, outsideOf, type ReadLink } from './shares';
import { unlessAborted } from './unless-aborted';

/** Knows the shares that the user chose on one host: those of the home folder, of PATH and of each allowed path. */
export class ShareGuard {
  readonly #roots = new Set<string>();
  readonly #chosen = new Set<string>();
  /** The links in a chosen path are read once, and not before some path meets a share. */
  readonly #followed = new Map<string, Promise<unknown>>();

  constructor(private readonly host: Pick<Host, 'facts' | 'readLink'>) {}

  allow(path: string): void {
    this.#chosen.add(path);
  }

  /** For a path that has no link in it. */
  allowShareOf(facts: HostFacts, realPath: string): void {
    this.#open(facts, outsideOf(facts.platform, realPath));
  }

  /** For each absolute path, the place on its way that may not be entered, or null. */
  async barriers(paths: string[], signal: AbortSignal): Promise<(Outside | null)[]> {
    const facts = await this.host.facts(signal);
    const readLink = this.#linkReader();
    const distinct = [...new Set(paths)];
    const walks = distinct.map((path) =>
      firstOutside(facts.platform, path, readLink, (outside) => this.#mayEnter(facts, path, outside)),
    );
    const found = await unlessAborted(signal, Promise.all(walks));
    const barriers = new Map(distinct.map((path, index) => [path, found[index]]));
    return paths.map((path) => barriers.get(path) ?? null);
  }

  async #mayEnter(facts: HostFacts, path: string, outside: Outside): Promise<boolean> {
    if (outside.type === 'device') return false;
    const paths = pathsOf(facts);
    const onPath = (variableOf(facts, 'PATH') ?? '').split(paths.delimiter);
    const chosen = [facts.home, ...onPath, ...this.#chosen].map((given) => expandHome(facts, given));
    const isOnTheWay = (folder: string): boolean => (path + paths.sep).startsWith(paths.join(folder, paths.sep));
    await Promise.all(chosen.map((folder) => this.#follow(facts, folder, isOnTheWay(folder))));
    return this.#roots.has(rootKey(facts, outside.root));
  }

  /**
   * Opens the shares that a chosen path leads through. Unless the path is being used, it stops at the first, and so
   * contacts nothing: a share that is down must not hold up the others.
   */
  #follow(facts: HostFacts, path: string, isUsed: boolean): Promise<unknown> {
    const key = `${isUsed} ${path}`;
    const followed =
      this.#followed.get(key) ??
      firstOutside(facts.platform, path, this.#linkReader(), async (outside) => {
        this.#open(facts, outside);
        return isUsed && outside.type === 'share';
      });
    this.#followed.set(key, followed);
    return followed;
  }

  #open(facts: HostFacts, outside: Outside | null): void {
    if (outside?.type === 'share') this.#roots.add(rootKey(facts, outside.root));
  }

  /** Reads each path once, as many paths share their folders. */
  #linkReader(): ReadLink {
    const known = new Map<string, Promise<string | null>>();
    return (path) => {
      const target = known.get(path) ?? this.host.readLink?.(path) ?? Promise.resolve(null);
      known.set(path, target);
      return target;
    };
  }
}

/** Only ASCII is folded: the Kelvin sign is lower-cased to `k`, and is another host's name. */
function rootKey({ platform }: HostFacts, root: string): string {
  return platform === 'linux' ? root : root.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
}
