// @ts-check
import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { AS_AN_APP, fail, root } from './programs.mjs';
import { sandboxFlags } from './sandbox.mjs';

/**
 * Starts the app, passes signals on to it, and ends this script with it.
 * @param {string} electron
 * @param {string[]} args
 * @param {string} [cwd]
 */
export function launch(electron, args, cwd) {
  const env = { ...process.env, ...AS_AN_APP };
  const app = spawn(electron, [root, ...sandboxFlags(electron, args), ...args], { stdio: 'inherit', env, cwd });
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, (signal) => app.kill(signal));
  app.on('error', (error) => fail(`could not run ${electron}: ${error.message}`));
  app.on('exit', (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
}
