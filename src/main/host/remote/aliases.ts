import { FailureError } from '#shared/failure';
import type { Host } from '../host';
import { expandHome, pathsOf } from '../paths';
import { readText } from '../read-text';
import { localPath } from './ssh/local-path';
import { wildcard } from './ssh/patterns';

/** The names that an SSH config and its includes give to hosts, in order, without patterns. */
export async function sshAliases(local: Host, sshConfig: string | undefined, signal: AbortSignal): Promise<string[]> {
  const facts = await local.facts(signal);
  const paths = pathsOf(facts);
  const aliases = new Set<string>();
  const seen = new Set<string>();

  async function expand(pattern: string): Promise<string[]> {
    if (!/[*?]/.test(pattern)) return [pattern];
    const matcher = wildcard(paths.basename(pattern));
    const found: string[] = [];
    for (const folder of await expand(paths.dirname(pattern))) {
      const names = ((await unlessUnreadable(local.list(folder, signal))) ?? []).map(({ name }) => name).sort();
      found.push(...names.filter((name) => matcher.test(name)).map((name) => paths.join(folder, name)));
    }
    return found;
  }

  async function visit(file: string): Promise<void> {
    if (seen.has(file)) return;
    seen.add(file);
    for (const line of ((await unlessUnreadable(readText(local, file, signal))) ?? '').split('\n')) {
      const [, keyword, rest = ''] = /^\s*(host|include)[\s=]+(.*)/i.exec(line) ?? [];
      const words = (rest.replace(/(^|\s)#.*/, '').match(/"[^"]*"|\S+/g) ?? []).map((word) => word.replaceAll('"', ''));
      for (const word of words) {
        if (keyword?.toLowerCase() === 'include') {
          const pattern = localPath(facts, word, paths.join(facts.home, '.ssh'));
          for (const included of await expand(pattern)) await visit(included);
        } else if (!/[*?!]/.test(word)) aliases.add(word);
      }
    }
  }

  await visit(expandHome(facts, sshConfig ?? '~/.ssh/config'));
  return [...aliases];
}

/** These are only suggestions. `ssh -G` reports a broken config when it is used. */
async function unlessUnreadable<Value>(read: Promise<Value>): Promise<Value | null> {
  try {
    return await read;
  } catch (error) {
    if (error instanceof FailureError) return null;
    throw error;
  }
}
