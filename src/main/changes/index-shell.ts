import { buffer } from 'node:stream/consumers';
import type { HostProcess } from '#main/host/host';
import { type Git, type GitResult, lineEnded } from './git';
import { gitFailure } from './git-failures';

/** It lists, ends the list with an empty field, and waits. Then come a command's words, an empty line and its input. */
const SCRIPT = `
"$0" "$@" || exit
printf '\\000'
set --
while IFS= read -r word || exit 0; [ -n "$word" ]; do set -- "$@" "$word"; done
"$0" "$@" && exec "$0" write-tree`;

/**
 * One POSIX shell for a snapshot's three runs of git. To start a program from here takes as long as git's own work on
 * a small folder, and a round trip on a server. The shell holds no lock while it waits.
 */
export class IndexShell {
  readonly #output: AsyncIterableIterator<string>;
  readonly #stderr: Promise<string>;

  private constructor(
    private readonly git: Git,
    private readonly process: HostProcess,
    private readonly signal: AbortSignal,
  ) {
    this.#output = process.stdout.setEncoding('latin1')[Symbol.asyncIterator]();
    this.#stderr = buffer(process.stderr).then((bytes) => bytes.toString('latin1'));
  }

  /** `listing` is a git command whose fields end in NUL. */
  static async start(git: Git, folder: string, listing: string[], signal: AbortSignal): Promise<IndexShell> {
    return new IndexShell(git, await git.start(listing, signal, { workTree: folder, script: SCRIPT }), signal);
  }

  async listed(): Promise<string[]> {
    // Only the empty field makes two NULs in a row, even where the list is empty.
    let output = '\0';
    while (!output.endsWith('\0\0')) {
      const chunk = await this.#output.next();
      this.signal.throwIfAborted();
      if (chunk.done) throw gitFailure(this.git.gitDir, await this.#stderr);
      output += chunk.value;
    }
    return output.split('\0').slice(1, -2);
  }

  /** Runs a command, none of whose words is empty or has a line end. If it succeeds, the output is the index's tree. */
  async finish(args: string[], input: string): Promise<GitResult> {
    this.process.stdin.end(Buffer.from(lineEnded([...args, '']) + input, 'latin1'));
    const [stdout, stderr, { code }] = await Promise.all([buffer(this.#output), this.#stderr, this.process.exited]);
    this.signal.throwIfAborted();
    return { code, stdout, stderr };
  }

  close(): void {
    this.process.stdin.end();
  }
}
