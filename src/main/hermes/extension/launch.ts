import type { Layout } from '../layout';
import { type Installed, scriptCommand } from '../python';
import boot from './boot.py?raw';

const FILES = import.meta.glob<string>(['./**/*.py', '!./boot.py'], { query: '?raw', import: 'default', eager: true });

const MODULES = Object.entries(FILES).map(([path, source]) => [
  `petasos${path.slice(1, -'.py'.length).replaceAll('/', '.')}`,
  source,
]);

/** A notification, so that a Hermes that reads it in place of `boot.py` passes over it. */
const SOURCES = `${JSON.stringify({ jsonrpc: '2.0', method: '_petasos/modules', params: Object.fromEntries(MODULES) })}\n`;

/** What stands in for the Hermes command, and what it must be sent first. */
export interface Launch {
  program: string[];
  preamble: string;
}

/** How to start this Hermes with the extension, or why that cannot be done. */
export async function extendedLaunch(
  hermes: Installed,
  layout: Layout,
  signal: AbortSignal,
): Promise<Launch | { whyNot: string }> {
  const { extendedProgram } = await hermes.install();
  if (extendedProgram) return { program: extendedProgram, preamble: '' };
  const script = `${boot}\nstart(${Buffer.byteLength(SOURCES)})\n`;
  const program = await scriptCommand(hermes, script, signal, { layout });
  if (program) return { program, preamble: SOURCES };
  return { whyNot: 'The Hermes command is a wrapper, or its Python was not found.' };
}
