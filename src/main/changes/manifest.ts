import { z } from 'zod';
import { lineageOf } from './keys';
import { fromGitMode, isLink, toGitMode } from './modes';

/** Names that start so are ours, and no snapshot has a project's file by such a name. */
export const OWN_NAME = /^\.petasos-(undo-|manifest$)/;

/** Where a snapshot's tree has its manifest. */
export const MANIFEST_KEY = '.petasos-manifest';

const why = z.enum(['ignored', 'secret', 'too-large', 'nested', 'unreadable']);
const omitted = z.object({ why, version: z.string().optional() });
const stored = z.object({
  usualMode: z.number(),
  modes: z.array(z.tuple([z.string(), z.number()])),
  omitted: z.array(z.tuple([z.string(), omitted])),
  emptyFolders: z.array(z.string()),
});

/** A path that exists and is left out. `version` differs when it does; there is none where that is not followed. */
export type Omitted = z.infer<typeof omitted>;

/** What a snapshot knows and a git tree cannot hold. */
export interface Manifest {
  /** The mode of most plain files, which follows from the user's umask. */
  usualMode: number;
  /** The modes that git's own and `usualMode` do not give. */
  modes: Map<string, number>;
  /** A folder stands for all in it. */
  omitted: Map<string, Omitted>;
  /** Covered folders with no covered file or folder in them. */
  emptyFolders: string[];
}

export function isUnusual(mode: number, usualMode: number): boolean {
  return !isLink(mode) && mode !== fromGitMode(toGitMode(mode), usualMode);
}

export function modeIn(manifest: Manifest, key: string, gitMode: string): number {
  return manifest.modes.get(key) ?? fromGitMode(gitMode, manifest.usualMode);
}

/** The key under which the manifest leaves this one out: itself, or a folder above it. */
export function omittedAs(manifest: Manifest, key: string): string | undefined {
  return lineageOf(key).find((above) => manifest.omitted.has(above));
}

export function whyOmittedIn(manifest: Manifest, key: string): Omitted['why'] | null {
  return manifest.omitted.get(omittedAs(manifest, key) ?? key)?.why ?? null;
}

/** Equal manifests give equal bytes. */
export function encodeManifest({ usualMode, modes, omitted, emptyFolders }: Manifest): Buffer {
  const byKey = <Value>(map: Map<string, Value>): [string, Value][] => [...map].sort(([a], [b]) => (a < b ? -1 : 1));
  const lists = { modes: byKey(modes), omitted: byKey(omitted), emptyFolders: [...new Set(emptyFolders)].sort() };
  return Buffer.from(JSON.stringify({ usualMode, ...lists }));
}

export function decodeManifest(bytes: Buffer): Manifest {
  const { modes, omitted, ...rest } = stored.parse(JSON.parse(bytes.toString()));
  return { ...rest, modes: new Map(modes), omitted: new Map(omitted) };
}
