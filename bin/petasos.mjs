#!/usr/bin/env node
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { electronRuntime } from '../scripts/electron-runtime.mjs';
import { checkTerminal } from '../scripts/node-pty.mjs';
import { fail, isRoot, root } from '../scripts/programs.mjs';
import { ensurePackages, TO_RUN } from '../scripts/system-packages.mjs';

const { version, description } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

const HELP = `Usage: petasos [options]

${description}.

  --cwd DIR            Start a chat in this folder
  --server DEST        Open a window on an SSH destination or alias
  --ssh-config FILE    Read this in place of ~/.ssh/config
  --demo               Try it with a scripted stand-in for Hermes
  --user-data-dir=DIR  Keep settings and drafts in this folder
  -v, --version        Print the version
  -h, --help           Print this

Other options are passed on to Electron.`;

function launch(args) {
  ensurePackages(TO_RUN);
  checkTerminal();
  const electron = electronRuntime();
  // A terminal inside another Electron app can have this set, and then no window would open.
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
  // Chromium refuses to run as root with its sandbox on.
  const app = spawn(electron, [root, ...(isRoot ? ['--no-sandbox'] : []), ...args], { stdio: 'inherit', env });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => app.kill(signal));
  app.on('error', (error) => fail(`could not run ${electron}: ${error.message}`));
  app.on('exit', (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
}

const args = process.argv.slice(2);
if (args.includes('--help') || args.includes('-h')) console.log(HELP);
else if (args.includes('--version') || args.includes('-v')) console.log(version);
else launch(args);
