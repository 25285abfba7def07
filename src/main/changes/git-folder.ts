import { createHash } from 'node:crypto';
import { allEnded } from './all-ended';
import type { Git } from './git';

const CONFIG = `[core]
repositoryFormatVersion = 0
bare = true
sharedRepository = 0600
ignoreCase = false
precomposeUnicode = false
protectHFS = false
protectNTFS = false
symlinks = true
longPaths = true
autocrlf = false
compression = 1
attributesFile = /dev/null
excludesFile = /dev/null
hooksPath = /dev/null
[index]
version = 4
[splitIndex]
sharedIndexExpire = now
[pack]
writeReverseIndex = false
`;

/** This file overrides every .gitattributes of the project. */
const ATTRIBUTES = '* -text -filter -ident -working-tree-encoding !eol !diff\n';

/** For folders with no .gitignore. A project's own `!` rule overrides these. */
const USUALLY_IGNORED = 'node_modules/\n__pycache__/\n.hg/\n.svn/\n.jj/\n.DS_Store\n';

/** A name that is safe on any file system, for any text. */
export function folderNameFor(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 24);
}

export function isFolderName(name: string): boolean {
  return /^[0-9a-f]{24}$/.test(name);
}

/**
 * Makes the bare repository unless it is there. `git init` would copy templates, and let others read them.
 * `ignored` takes the place of the usual ignore rules.
 */
export async function ensureGitFolder(
  { host, gitDir }: Git,
  folder: string,
  signal: AbortSignal,
  ignored?: Uint8Array,
): Promise<void> {
  const files = Object.entries({
    config: CONFIG,
    HEAD: 'ref: refs/heads/unused\n',
    description: `Snapshots of ${folder}\n`,
    'info/attributes': ATTRIBUTES,
    ...(!ignored && { 'info/exclude': USUALLY_IGNORED }),
    'objects/pack/.keep': '',
    'refs/.keep': '',
  }).map(([key, text]) => ({ key, bytes: Buffer.from(text) }));
  const keys = files.map(({ key }) => key);
  const found = await host.lstat(gitDir, keys, signal);
  const missing = files.filter(({ bytes }, index) => found[index]?.size !== bytes.length);
  const written = ignored ? [...missing, { key: 'info/exclude', bytes: ignored }] : missing;
  await allEnded(written.map(({ key, bytes }) => host.writeFile(`${gitDir}/${key}`, bytes, signal)));
}
