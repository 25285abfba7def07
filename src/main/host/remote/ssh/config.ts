import { hostname } from 'node:os';
import { FailureError, isFailure } from '#shared/failure';
import type { Host, HostFacts } from '../../host';
import { expandHome } from '../../paths';
import { type Finished, run } from '../../run';
import { localPath } from './local-path';

/** More than anyone chains, and an end to a config whose jump host jumps through itself. */
const MAX_JUMPS = 8;

/** What `ssh -G` says of one destination. Keywords are in lower case. */
export class SshTarget {
  readonly #values = new Map<string, string[]>();

  constructor(
    listing: string,
    readonly local: HostFacts,
  ) {
    for (const [, keyword = '', value = ''] of listing.matchAll(/^(\S+) (.*?)\r?$/gm)) {
      this.#values.set(keyword.toLowerCase(), [...this.all(keyword.toLowerCase()), value]);
    }
  }

  get host(): string {
    return this.get('hostname') ?? '';
  }

  get port(): number {
    return Number(this.get('port') ?? 22);
  }

  get user(): string {
    return this.get('user') ?? '';
  }

  /** For messages. */
  get place(): string {
    return this.port === 22 ? this.host : `${this.host}:${this.port}`;
  }

  all(keyword: string): string[] {
    return this.#values.get(keyword) ?? [];
  }

  get(keyword: string): string | undefined {
    return this.all(keyword)[0];
  }

  /** The value, unless it is one of the ways to say "off". */
  on(keyword: string): string | undefined {
    const value = this.get(keyword);
    return value === undefined || ['no', 'false', 'none'].includes(value) ? undefined : value;
  }

  /** The listing parts files by spaces and quotes none, so only a space before an absolute path counts. */
  files(keyword: string): string[] {
    return (this.on(keyword)?.split(/ (?=[/~%]|[A-Za-z]:|__PROGRAMDATA__)/) ?? []).map((file) => this.path(file));
  }

  path(text: string): string {
    const { env } = this.local;
    const path = this.expand(text)
      .replace(/\$\{(\w+)\}/g, (_, name: string) => env[name] ?? '')
      .replace('__PROGRAMDATA__', env.ProgramData ?? env.PROGRAMDATA ?? 'C:\\ProgramData');
    return localPath(this.local, path);
  }

  expand(text: string): string {
    const name = this.get('host') ?? this.host;
    const tokens: Record<string, string | undefined> = {
      '%': '%',
      d: this.local.home,
      h: this.host,
      k: this.get('hostkeyalias') ?? name,
      L: hostname().split('.')[0],
      l: hostname(),
      n: name,
      p: String(this.port),
      r: this.user,
      u: this.local.env.USER ?? this.local.env.USERNAME,
    };
    return text.replace(/%(.)/g, (token, letter: string) => tokens[letter] ?? token);
  }
}

export async function resolveTarget(
  local: Host,
  destination: string,
  sshConfig: string | undefined,
  signal: AbortSignal,
): Promise<SshTarget> {
  // Parts of it end up in a ProxyCommand, which a shell reads.
  if (!/^[^-]/.test(destination) || /[\s'"`$;&|<>(){}]/.test(destination)) {
    throw invalid(`"${destination}" is not an SSH destination.`, 'Give an alias, a host name, or user@host:port.');
  }
  const facts = await local.facts(signal);
  const [, name = destination, port] = /^((?:.*@)?(?:[^:@]+|\[.*\])):(\d+)$/.exec(destination) ?? [];
  const argv = [
    'ssh',
    '-G',
    ...(sshConfig ? ['-F', expandHome(facts, sshConfig)] : []),
    ...(port ? ['-p', port] : []),
    '--',
    port ? name.replace(/[[\]]/g, '') : name,
  ];
  const { code, stdout, stderr } = await runSsh(local, argv, signal);
  if (code !== 0) throw invalid('ssh could not read its configuration.', 'Mend what it reports.', stderr.trim());
  return new SshTarget(stdout, facts);
}

/** Jump hosts come in the order in which they are reached. Of a list, only the first uses its own proxy. */
export async function resolveChain(
  local: Host,
  destination: string,
  sshConfig: string | undefined,
  signal: AbortSignal,
): Promise<{ jumps: SshTarget[]; server: SshTarget }> {
  const resolve = (name: string): Promise<SshTarget> => resolveTarget(local, name, sshConfig, signal);
  const server = await resolve(destination);
  const chain = [server];
  for (let first = chain[0]; first?.on('proxyjump'); first = chain[0]) {
    if (chain.length > MAX_JUMPS)
      throw invalid(
        `The ProxyJump of ${destination} goes round in a circle.`,
        'Set `ProxyJump none` for the jump host.',
      );
    const jumps = first.expand(first.get('proxyjump') ?? '').split(',');
    chain.unshift(...(await Promise.all(jumps.map(resolve))));
  }
  return { jumps: chain.slice(0, -1), server };
}

async function runSsh(local: Host, argv: string[], signal: AbortSignal): Promise<Finished> {
  try {
    return await run(local, { argv }, signal);
  } catch (error) {
    if (!isFailure(error, 'not-found')) throw error;
    throw invalid('This computer has no `ssh` to read the SSH configuration with.', 'Install the OpenSSH client.');
  }
}

function invalid(cause: string, remedy: string, details?: string): FailureError {
  return new FailureError({ kind: 'invalid', cause, remedy, details });
}
