import { randomUUID } from 'node:crypto';
import { Activity } from './activity';
import { allEnded } from './all-ended';
import { type Git, lineEnded, nulEnded } from './git';
import { snapshotGone } from './git-failures';
import { nameOfRange } from './held';
import { fitsCommandLine, lineageOf } from './keys';
import { decodeManifest, encodeManifest, isUnusual, type Manifest, MANIFEST_KEY, modeIn, omittedAs } from './manifest';
import { toGitMode } from './modes';
import { readObjects, writeBlob } from './objects';
import type { Difference, Entry, Range, Snapshot } from './snapshot';

export interface Comparison {
  before: Manifest;
  after: Manifest;
  differences: Difference[];
  /** Paths that one side has and the other leaves out. They were neither added nor deleted. */
  crossings: Difference[];
}

const NO_OBJECT = '0'.repeat(40);

/** Rejects with `not-found` if a snapshot has been dropped. */
async function readManifests(
  git: Git,
  snapshots: Snapshot[],
  signal: AbortSignal,
): Promise<(snapshot: Snapshot) => Manifest> {
  const { manifests: held } = Activity.of(git.gitDir).held;
  const found = new Map(snapshots.map((snapshot) => [snapshot, held.get(snapshot)]));
  const unread = [...found.keys()].filter((snapshot) => !found.get(snapshot));
  const read = await readObjects(
    git,
    unread.map((snapshot) => `${snapshot}:${MANIFEST_KEY}`),
    signal,
  );
  for (const [index, snapshot] of unread.entries()) found.set(snapshot, read[index]);
  const manifests = new Map<Snapshot, Manifest>();
  for (const [snapshot, bytes] of found) {
    if (!bytes) continue;
    held.set(snapshot, bytes);
    manifests.set(snapshot, decodeManifest(bytes));
  }
  return (snapshot) => {
    const manifest = manifests.get(snapshot);
    if (!manifest) throw new Error(`The manifest of ${snapshot} was not asked for.`);
    return manifest;
  };
}

export async function readManifest(git: Git, snapshot: Snapshot, signal: AbortSignal): Promise<Manifest> {
  return (await readManifests(git, [snapshot], signal))(snapshot);
}

/** Has at least the files among `keys`, or all files if there are no keys. */
export async function readEntries(
  git: Git,
  snapshot: Snapshot,
  manifest: Manifest,
  keys: string[] | null,
  signal: AbortSignal,
): Promise<Map<string, Entry>> {
  const entries = new Map<string, Entry>();
  if (keys?.length === 0) return entries;
  const only = keys && fitsCommandLine(keys) ? keys : [];
  for (const row of await git.fields(['--literal-pathspecs', 'ls-tree', '-r', '-z', snapshot, '--', ...only], signal)) {
    const tab = row.indexOf('\t');
    const [gitMode = '', , blob = ''] = row.slice(0, tab).split(' ');
    const key = row.slice(tab + 1);
    if (key !== MANIFEST_KEY) entries.set(key, { blob, mode: modeIn(manifest, key, gitMode) });
  }
  return entries;
}

export async function compare(git: Git, ranges: Range[], signal: AbortSignal): Promise<Comparison[]> {
  if (ranges.length === 0) return [];
  const snapshots = ranges.flatMap(({ before, after }) => [before, after]);
  const input = lineEnded(ranges.map(nameOfRange));
  const [manifestOf, output] = await allEnded([
    readManifests(git, snapshots, signal),
    git.bytes(['diff-tree', '--stdin', '-r', '-z', '--raw', '--no-renames'], signal, { input }),
  ]);

  // Each range is echoed on a line of its own, and its rows follow.
  const rows: RegExpExecArray[][] = [];
  for (const row of output.toString('latin1').matchAll(/\w{40} \w{40}\n|:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]*)\0/g)) {
    if (row[5] === undefined) rows.push([]);
    else if (row[5] !== MANIFEST_KEY) rows.at(-1)?.push(row);
  }
  // Git passes over a range of which it lacks a tree.
  if (rows.length < ranges.length) throw snapshotGone();
  const comparisons: Comparison[] = [];
  for (const [index, range] of ranges.entries()) {
    const [before, after] = [manifestOf(range.before), manifestOf(range.after)];
    const changed = (rows[index] ?? []).map(([, oldMode = '', newMode = '', oldBlob = '', newBlob = '', key = '']) => ({
      key,
      before: oldBlob === NO_OBJECT ? null : { blob: oldBlob, mode: modeIn(before, key, oldMode) },
      after: newBlob === NO_OBJECT ? null : { blob: newBlob, mode: modeIn(after, key, newMode) },
    }));
    const all = [...changed, ...(await modeChanges(git, range, before, after, changed, signal))];
    all.sort((a, b) => (a.key < b.key ? -1 : 1));
    const crosses = (difference: Difference): boolean =>
      (!difference.before && omittedAs(before, difference.key) !== undefined) ||
      (!difference.after && omittedAs(after, difference.key) !== undefined);
    comparisons.push({
      before,
      after,
      differences: all.filter((one) => !crosses(one)),
      crossings: all.filter(crosses),
    });
  }
  return comparisons;
}

export async function compareOne(git: Git, range: Range, signal: AbortSignal): Promise<Comparison> {
  const [comparison] = await compare(git, [range], signal);
  if (!comparison) throw new Error('A range gave no comparison.');
  return comparison;
}

/** The files that are the same to git, and differ in their other permission bits. */
async function modeChanges(
  git: Git,
  range: Range,
  before: Manifest,
  after: Manifest,
  changed: Difference[],
  signal: AbortSignal,
): Promise<Difference[]> {
  const known = new Set(changed.map(({ key }) => key));
  const listed = [...new Set([...before.modes.keys(), ...after.modes.keys()])];
  const differing = listed.filter((key) => !known.has(key) && before.modes.get(key) !== after.modes.get(key));
  const keys = before.usualMode === after.usualMode ? differing : null;
  return [...(await readEntries(git, range.after, after, keys, signal))].flatMap(([key, entry]) => {
    const mode = modeIn(before, key, toGitMode(entry.mode));
    return known.has(key) || mode === entry.mode ? [] : [{ key, before: { ...entry, mode }, after: entry }];
  });
}

/** A new entry displaces a folder of its name, and a file that has the name of a folder above it. */
export async function derive(
  git: Git,
  snapshot: Snapshot,
  changes: Map<string, Entry | null>,
  emptyFolders: string[] | undefined,
  signal: AbortSignal,
): Promise<Snapshot> {
  const manifest = await readManifest(git, snapshot, signal);
  const filled = new Set([...changes].flatMap(([key, entry]) => (entry ? lineageOf(key) : [])));
  const isDisplaced = (key: string): boolean => filled.has(key) || lineageOf(key).some((above) => changes.get(above));
  const modes = new Map([...manifest.modes].filter(([key]) => !changes.has(key) && !isDisplaced(key)));
  for (const [key, entry] of changes)
    if (entry && isUnusual(entry.mode, manifest.usualMode)) modes.set(key, entry.mode);
  const stillEmpty = (emptyFolders ?? manifest.emptyFolders).filter((key) => !isDisplaced(key));

  const index = `${git.gitDir}/index-${randomUUID()}`;
  const options = { env: { GIT_INDEX_FILE: index } };
  try {
    const bytes = encodeManifest({ ...manifest, modes, emptyFolders: stillEmpty });
    const [manifestBlob] = await allEnded([
      writeBlob(git, bytes, signal),
      git.bytes(['read-tree', snapshot], signal, options),
    ]);
    const rows = [...changes].map(([key, entry]) =>
      entry ? `${toGitMode(entry.mode)} ${entry.blob}\t${key}` : `0 ${NO_OBJECT}\t${key}`,
    );
    const input = nulEnded([...rows, `100644 ${manifestBlob}\t${MANIFEST_KEY}`]);
    await git.bytes(['update-index', '-z', '--index-info'], signal, { ...options, input });
    const derived = await git.text(['write-tree'], signal, options);
    Activity.of(git.gitDir).held.manifests.set(derived, bytes);
    return derived;
  } finally {
    // After an abort, the next sweep removes it.
    if (!signal.aborted) await git.host.removeFile(index, signal);
  }
}
