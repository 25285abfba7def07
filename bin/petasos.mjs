#!/usr/bin/env node
// @ts-check
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { electronRuntime } from '../scripts/electron-runtime.mjs';
import { launch } from '../scripts/launch.mjs';
import { checkTerminal } from '../scripts/node-pty.mjs';
import { root } from '../scripts/programs.mjs';
import { checkRequirements } from '../scripts/requirements.mjs';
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

/** @param {string[]} args */
function start(args) {
  checkRequirements();
  ensurePackages(TO_RUN);
  checkTerminal();
  launch(electronRuntime(), args);
}

const args = process.argv.slice(2);
if (args.includes('--help') || args.includes('-h')) console.log(HELP);
else if (args.includes('--version') || args.includes('-v')) console.log(version);
else start(args);
