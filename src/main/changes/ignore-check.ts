import { text } from 'node:stream/consumers';
import type { HostProcess } from '#main/host/host';
import { type Git, type GitOptions, nulEnded } from './git';
import { gitFailure } from './git-failures';
import { lineageOf } from './keys';

export interface RuleSource {
  /** The .gitignore files count from this folder down. */
  top: string;
  excludeFile: string | null;
  /** The index of the user's repository. What it tracks is not ignored, whatever the rules say. */
  index: string | null;
}

interface Running {
  process: HostProcess;
  output: AsyncIterator<string>;
  stderr: Promise<string>;
}

/** An answer is the rule's file, its line, the rule and the path. */
const FIELDS = 4;

/** One `git check-ignore` that answers batch after batch. It starts at the first, and reads each rule file once. */
export class IgnoreCheck {
  #running: Promise<Running> | null = null;
  #tracked: Promise<Set<string>> | null = null;

  constructor(
    private readonly git: Git,
    private readonly folder: string,
    private readonly source: RuleSource,
    private readonly signal: AbortSignal,
  ) {}

  static async once(
    git: Git,
    folder: string,
    source: RuleSource,
    keys: string[],
    signal: AbortSignal,
  ): Promise<boolean[]> {
    const check = new IgnoreCheck(git, folder, source, signal);
    try {
      return await check.areIgnored(keys);
    } finally {
      check.close();
    }
  }

  async areIgnored(keys: string[]): Promise<boolean[]> {
    if (keys.length === 0) return [];
    const { process, output, stderr } = await (this.#running ??= this.#start());
    // Without the dot, git reads a leading colon as a pathspec's magic.
    process.stdin.write(Buffer.from(nulEnded(keys.map((key) => `./${key}`)), 'latin1'));
    const fields: string[] = [];
    let rest = '';
    while (fields.length < keys.length * FIELDS) {
      const chunk = await output.next();
      this.signal.throwIfAborted();
      if (chunk.done) throw gitFailure(this.git.gitDir, await stderr);
      const parts = (rest + chunk.value).split('\0');
      rest = parts.pop() ?? '';
      for (const part of parts) fields.push(part);
    }
    const matches = keys.map((_key, index) => /^[^!]/.test(fields[index * FIELDS + 2] ?? ''));
    if (!matches.includes(true)) return matches;
    const tracked = await (this.#tracked ??= this.#readTracked());
    return keys.map((key, index) => Boolean(matches[index]) && !tracked.has(key));
  }

  close(): void {
    void this.#running?.then(
      ({ process }) => {
        process.stdin.end();
      },
      // The caller of `areIgnored` has been told.
      () => undefined,
    );
  }

  /** The tracked files that a rule names, and the folders above them. `ls-files` writes no index. */
  async #readTracked(): Promise<Set<string>> {
    const { index } = this.source;
    if (index === null) return new Set();
    const args = this.#withRules(['ls-files', '-z', '--cached', '--ignored', '--exclude-standard']);
    // An index that git cannot read leaves it to the rules alone.
    const { stdout } = await this.git.attempt(args, this.signal, this.#inFolder({ GIT_INDEX_FILE: index }));
    return new Set(stdout.toString('latin1').split('\0').flatMap(lineageOf));
  }

  #withRules(args: string[]): string[] {
    const { excludeFile } = this.source;
    return excludeFile === null ? args : ['-c', `core.excludesFile=${excludeFile}`, ...args];
  }

  #inFolder(env: Record<string, string>): GitOptions {
    return { workTree: this.source.top, cwd: this.folder, env };
  }

  async #start(): Promise<Running> {
    const args = this.#withRules(['check-ignore', '--no-index', '--stdin', '-z', '--verbose', '--non-matching']);
    const process = await this.git.start(args, this.signal, this.#inFolder({ GIT_FLUSH: '1' }));
    return {
      process,
      output: process.stdout.setEncoding('latin1')[Symbol.asyncIterator](),
      stderr: text(process.stderr),
    };
  }
}
