import type { ChildProcess } from 'node:child_process';
import type { HostFacts } from '../host';
import { startDetached } from './start';

/**
 * Each line is the whole list of process groups, a colon, and the pattern of the daemons to spare.
 * The pipe closes when we die, however we die.
 */
const SCRIPT = `
while read -r line; do groups=\${line%%:*} spared=\${line#*:}; done
[ -n "$groups" ] || exit 0
groups=$(ps -Aww -o pid=,ppid=,pgid=,stat=,args= | SPARED=$spared awk -v seed="$groups" '
  BEGIN { n = split(seed, s); for (i = 1; i <= n; i++) ours[s[i]] = 1 }
  $4 ~ /s/ && !($3 in ours) && ENVIRON["SPARED"] != "" {
    command = $0; sub(/^ *[^ ]+ +[^ ]+ +[^ ]+ +[^ ]+ +/, "", command); sub(/ +$/, "", command)
    if (command ~ ENVIRON["SPARED"]) next
  }
  { parent[$1] = $2; group[$1] = $3 }
  END {
    do { grew = 0
      for (p in group) if (!(group[p] in ours) && (parent[p] in group) && (group[parent[p]] in ours)) { ours[group[p]] = 1; grew = 1 }
    } while (grew)
    for (g in ours) print g
  }')
for group in $groups; do kill -TERM -$group; done
sleep 1
for group in $groups; do kill -KILL -$group; done
`;

/**
 * Ends our children if this process is killed. Closing their stdin is not enough: Hermes works on after that.
 * Windows needs none, since Node puts its children in a job that dies with it.
 */
export class Guard {
  readonly #groups = new Set<number>();
  #spared = '';
  #shell: ChildProcess | null = null;

  spareDaemons(pattern: string): void {
    this.#spared = pattern;
    this.#tell();
  }

  watch(facts: HostFacts, group: number): void {
    if (facts.platform === 'win32') return;
    this.#shell ??= start(facts);
    this.#groups.add(group);
    this.#tell();
  }

  release(group: number): void {
    if (this.#groups.delete(group)) this.#tell();
  }

  close(): void {
    this.#shell?.stdin?.end();
    this.#shell = null;
  }

  #tell(): void {
    this.#shell?.stdin?.write(`${[...this.#groups].join(' ')}:${this.#spared}\n`);
  }
}

function start(facts: HostFacts): ChildProcess {
  const env = { PATH: `/usr/bin:/bin:${facts.env.PATH ?? ''}` };
  const shell = startDetached({ ...facts, env }, { argv: ['/bin/sh', '-c', SCRIPT], cwd: '/' }, 'pipe');
  // Without a guard the app still ends its children whenever it quits in good order.
  for (const emitter of [shell, shell.stdin]) emitter?.on('error', () => shell.stdin?.destroy());
  return shell;
}
