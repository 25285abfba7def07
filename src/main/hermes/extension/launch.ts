import type { Feature } from '#shared/extension';
import type { Layout } from '../layout';
import { type Installed, scriptCommand } from '../python';
import boot from './boot.py?raw';

const FILES = import.meta.glob<string>(['./**/*.py', '!./boot.py'], { query: '?raw', import: 'default', eager: true });

/** A notification, so that a Hermes that reads it in place of `boot.py` passes over it. */
function sourcesLine(only: Feature | undefined): string {
  const modules = Object.entries(FILES)
    .filter(([path]) => !only || !path.startsWith('./features/') || path === `./features/${only}.py`)
    .map(([path, source]) => [`petasos${path.slice(1, -'.py'.length).replaceAll('/', '.')}`, source]);
  return `${JSON.stringify({ jsonrpc: '2.0', method: '_petasos/modules', params: Object.fromEntries(modules) })}\n`;
}

/** What stands in for the Hermes command, and what it must be sent first. */
export interface Launch {
  program: string[];
  preamble: string;
}

/** How to start this Hermes with the extension, or with one feature of it, or why that cannot be done. */
export async function extendedLaunch(
  hermes: Installed,
  layout: Layout,
  signal: AbortSignal,
  only?: Feature,
): Promise<Launch | { whyNot: string }> {
  const { extendedProgram } = await hermes.install();
  if (extendedProgram) return { program: extendedProgram, preamble: '' };
  const preamble = sourcesLine(only);
  const script = `${boot}\nstart(${Buffer.byteLength(preamble)})\n`;
  const program = await scriptCommand(hermes, script, signal, { layout });
  if (program) return { program, preamble };
  return { whyNot: 'The Hermes command is a wrapper script, or its Python was not found.' };
}
