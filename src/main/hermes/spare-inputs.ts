import { pathsOf } from '#main/host/paths';
import { readConfig, valueAt } from './config';
import type { Hermes } from './hermes';
import { asObject, asText } from './json-text';
import { readLayout } from './layout';

/**
 * Notes what a process reads once, at its start: its folder, settings, keys and plugins, and Hermes's own code. Gives a
 * function that tells, in one round trip, whether all that is still the same. Skills, memory and logins are read when
 * a session opens.
 */
export async function noteStartInputs(
  hermes: Hermes,
  folder: string,
  signal: AbortSignal,
): Promise<() => Promise<boolean>> {
  const { host } = hermes;
  const install = await hermes.install();
  const [{ target, code }, facts] = await Promise.all([readLayout(host, install, signal), host.facts(signal)]);
  const paths = pathsOf(facts);
  const inHome = ['config.yaml', '.env', 'plugins'].map((name) => paths.join(install.home, name));
  // An update rewrites the command, or git's index of the code, or both.
  const files = [...inHome, target, paths.join(code, '.git/index')];
  const stamp = async (): Promise<string> => {
    // A process stays in its folder when that is moved or removed, and another takes the name.
    const [found, stats, [place]] = await Promise.all([
      hermes.install(),
      host.stat(files, signal),
      host.lstat(folder, ['.'], signal),
    ]);
    return JSON.stringify([
      found,
      hermes.usesExtension,
      place?.inode,
      stats.map((file) => [file?.size, file?.modifiedMs]),
    ]);
  };
  const before = await stamp();
  return async () => (await stamp()) === before;
}

/** Why Hermes is not to be started for someone who only reads, or null. */
export async function whyNotStartUnasked(hermes: Hermes, signal: AbortSignal): Promise<string | null> {
  // Where the extension cannot run, a start may run the user's own wrapper, or bring up a gateway with its bots.
  const whyOff = await hermes.whyMissing('warm_up', signal);
  if (whyOff !== null) return whyOff;
  const servers = Object.values(asObject(valueAt((await readConfig(hermes, signal)).values, 'mcp_servers')) ?? {});
  const mayLogIn = servers.some(
    (each) => /^\s*oauth\s*$/i.test(asText(valueAt(each, 'auth'))) && valueAt(each, 'enabled') !== false,
  );
  return mayLogIn ? 'An MCP server could open a browser to log in.' : null;
}
