import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { World } from '../../support/world';

export const CODE = '.hermes/hermes-agent';
const STORE_PYTHON = '.hermes/tools/python-3.14.1-linux-x64/bin/python3';

const quoted = (word: string): string => `'${word.replaceAll("'", `'"'"'`)}'`;

/**
 * Replaces the stand-in on the PATH with an install that has no venv, and runs it. Its packages lie in `packages/`, where only
 * `hermes_bootstrap` looks. Each start of its launcher adds the arguments to `launches`.
 */
export function installWithoutVenv(world: World): void {
  const [code, python] = [join(world.home, CODE), join(world.home, STORE_PYTHON)];
  rmSync(world.bin, { recursive: true });
  mkdirSync(dirname(python), { recursive: true });
  symlinkSync('/usr/bin/python3', python);
  world.write(`${CODE}/hermes_bootstrap.py`, `import sys\nsys.path.append('${world.home}/packages')\n`);
  const standIn = world.installHermes('stand-in');
  world.write(`${CODE}/hermes_cli/main.py`, `import os, sys\nos.execv('${standIn}', ['hermes', *sys.argv[1:]])\n`);
  world.write('launches', '');

  const start = `import os, sys, runpy; sys.path.insert(0, '${code}'); import hermes_bootstrap; `;
  const main = "runpy.run_module('hermes_cli.main', run_name='__main__', alter_sys=True)";
  const script = `import json, sys
print(*sys.argv[1:], file=open('${world.home}/launches', 'a'), flush=True)
if sys.argv[1:2] == ['--print-runtime-command']:
    print(json.dumps(${JSON.stringify([python, '-I', '-c', start + main])}))
    sys.exit(0)
${start}${main}
`;
  const launcher = world.program(`${CODE}/.hermes/bin/hermes`, `exec ${python} -I -c ${quoted(script)} "$@"`);
  world.program('.local/bin/hermes', `exec ${launcher} "$@"`);
}
