import { execFileSync } from 'node:child_process';
import { expect } from 'vitest';
import { GATEWAY_DAEMON } from '#main/hermes/gateway-daemon';
import { hermesCommand } from '#main/hermes/install';
import { signal, test } from '../../support/unit';
import { familyOf, ONLY_THE_DAEMON, viewer } from '../host/daemon';

const DAEMONS = [
  '/h/tools/python-3/bin/python3 -m hermes_cli.main --profile default gateway run --quiet --idle-exit',
  '/Users/Jo Smith/venv/bin/python -m hermes_cli.main gateway run',
  '/h/bin/python3 -I -c import os, re, sys import hermes_bootstrap sys.exit(main()) gateway run --replace',
  "/h/bin/python3 -I -c import sys, runpy; sys.path.insert(0, '/h'); sys.argv = ['-c', 'gateway', 'run']; exec('')",
  '/usr/bin/node /test/support/fake-hermes.ts gateway run --quiet --idle-exit',
  'hermes',
];

const TOOLS = [
  'grep gateway run x',
  'grep -r gateway run',
  'grep gateway run --quiet',
  'grep -m 1 hermes_cli.main gateway run',
  'bash -c pgrep -f "python -m hermes_cli.main gateway run"; sleep 600',
  '/h/bin/python3 -m hermes_cli.main gateway status',
  '/h/bin/python3 -I -c import hermes_bootstrap chat -q how does the gateway run a job',
  'man hermes',
];

const LINES = [...DAEMONS, ...TOOLS];

const matchedBy = (program: string, ...args: string[]): string[] =>
  execFileSync(program, args, { input: LINES.join('\n'), env: { ...process.env, GATEWAY_DAEMON }, encoding: 'utf8' })
    .trimEnd()
    .split('\n');

test('JavaScript, awk and Python all tell the daemon from a tool that mentions it', () => {
  const python = `import os, re, sys\nfor line in sys.stdin.read().split('\\n'): re.search(os.environ['GATEWAY_DAEMON'], line) and print(line)`;
  expect(LINES.filter((line) => new RegExp(GATEWAY_DAEMON).test(line))).toEqual(DAEMONS);
  expect(matchedBy('awk', '$0 ~ ENVIRON["GATEWAY_DAEMON"]')).toEqual(DAEMONS);
  expect(matchedBy('python3', '-c', python)).toEqual(DAEMONS);
});

test('a Hermes tells its host to spare the daemon', async ({ hermes }) => {
  const command = hermesCommand({ ...(await hermes.install()), program: viewer() }, ['acp']);
  const program = await hermes.host.spawn(command, signal);
  const family = await familyOf(program.stdout);
  await program.end();
  expect(family.living()).toEqual(ONLY_THE_DAEMON);
});
