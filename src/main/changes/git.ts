import { buffer } from 'node:stream/consumers';
import type { Command, Host, HostProcess } from '#main/host/host';
import { unlessAborted } from '#main/host/unless-aborted';
import type { GitProgram } from './find-git';
import { gitFailure } from './git-failures';

/** Far longer than the largest folder takes. It frees the folder's queue from a git that waits for ever. */
const TIME_LIMIT_MS = 10 * 60_000;

export interface GitOptions {
  /** A string is bytes, one to a character. */
  input?: string | Uint8Array;
  /** Only a command that has to see the project gets it. */
  workTree?: string;
  cwd?: string;
  env?: Record<string, string>;
  /** A POSIX shell runs this in git's place, with git as `$0` and the arguments after it. */
  script?: string;
}

export interface GitResult {
  code: number | null;
  stdout: Buffer;
  /** Bytes, one to a character. */
  stderr: string;
}

/** Runs git on one of our bare repositories, with no configuration but that repository's own. */
export class Git {
  constructor(
    readonly host: Host,
    readonly program: GitProgram,
    readonly gitDir: string,
  ) {}

  command(args: string[], { workTree, cwd = workTree ?? this.gitDir, env, script }: GitOptions = {}): Command {
    const { path, version, inherited } = this.program;
    return {
      argv: [...(script ? ['/bin/sh', '-c', script] : []), path, ...args],
      cwd,
      unset: inherited,
      env: {
        GIT_DIR: this.gitDir,
        ...(workTree === undefined ? {} : { GIT_WORK_TREE: workTree }),
        // GIT_CONFIG_GLOBAL came with 2.32. It is the better way, since a version manager's shim needs the true HOME.
        ...(version < 232 ? { HOME: this.gitDir, XDG_CONFIG_HOME: this.gitDir } : { GIT_CONFIG_GLOBAL: '/dev/null' }),
        GIT_CONFIG_NOSYSTEM: '1',
        GIT_ATTR_NOSYSTEM: '1',
        // Failures are told apart by git's own words.
        LC_ALL: 'C',
        ...env,
      },
    };
  }

  async bytes(args: string[], signal: AbortSignal, options: GitOptions = {}): Promise<Buffer> {
    const { code, stdout, stderr } = await this.attempt(args, signal, options);
    if (code !== 0) throw gitFailure(this.gitDir, stderr);
    return stdout;
  }

  /** The output's fields, which end in NUL, as keys. */
  async fields(args: string[], signal: AbortSignal, options?: GitOptions): Promise<string[]> {
    return (await this.bytes(args, signal, options)).toString('latin1').split('\0').slice(0, -1);
  }

  async text(args: string[], signal: AbortSignal, options?: GitOptions): Promise<string> {
    return (await this.bytes(args, signal, options)).toString('latin1').trimEnd();
  }

  /** Leaves the exit code to the caller. */
  async attempt(args: string[], signal: AbortSignal, options: GitOptions = {}): Promise<GitResult> {
    const { input = '' } = options;
    const git = await this.start(args, signal, options);
    git.stdin.end(typeof input === 'string' ? Buffer.from(input, 'latin1') : input);
    const [stdout, stderr, { code }] = await Promise.all([buffer(git.stdout), buffer(git.stderr), git.exited]);
    signal.throwIfAborted();
    return { code, stdout, stderr: stderr.toString('latin1') };
  }

  /** The signal, or the time limit, ends it. */
  async start(args: string[], signal: AbortSignal, options: GitOptions): Promise<HostProcess> {
    signal.throwIfAborted();
    const git = await this.host.spawn(this.command(args, options), signal);
    const timer = setTimeout(() => void git.end(), TIME_LIMIT_MS);
    void unlessAborted(signal, git.exited)
      .catch(() => git.end())
      .finally(() => clearTimeout(timer));
    return git;
  }
}

export function nulEnded(fields: string[]): string {
  return fields.map((field) => `${field}\0`).join('');
}

export function lineEnded(lines: string[]): string {
  return lines.map((line) => `${line}\n`).join('');
}
