import { pathsOf } from '#main/host/paths';
import type { Hermes } from './hermes';
import { firstExecutable, hermesCommand, placesOnPath } from './install';

const HEAD_BYTES = 1000;

/** The installer's launcher, which does nothing but start a program (or a Python with a script) in Hermes's venv. */
const INSTALLER_LAUNCHER = /^#!.*\n(?:unset \w+\n)*exec "([^"$]+)"(?: "[^"$]+\/hermes")? "\$@"\s*$/;

/**
 * The Python that the Hermes command runs in, if starting that Python is as good as starting the command. So there
 * is none for a wrapper of the user's own, which may set keys or enter a container.
 */
export async function pythonOf(hermes: Hermes, signal: AbortSignal): Promise<string | undefined> {
  const { host } = hermes;
  const [install, facts] = await Promise.all([hermes.install(), host.facts(signal)]);
  const [program = ''] = hermesCommand(install, []).argv;
  if (Array.isArray(install.program) && install.program.length > 1) return undefined;
  const [[file], bytes] = await Promise.all([host.stat([program], signal), host.readFile(program, HEAD_BYTES, signal)]);
  const head = new TextDecoder().decode(bytes);
  const named = /^#!(?:\S*env )?\s*(\S*python[\d.]*)/.exec(head)?.[1];
  if (named) return firstExecutable(host, placesOnPath(facts, named), signal);

  const paths = pathsOf(facts);
  const folder = paths.dirname(INSTALLER_LAUNCHER.exec(head)?.[1] ?? file?.realPath ?? program);
  const python = paths.join(folder, facts.platform === 'win32' ? 'python.exe' : 'python');
  const [venv, found] = await host.stat([paths.join(folder, '..', 'pyvenv.cfg'), python], signal);
  return venv && found?.executable ? python : undefined;
}
