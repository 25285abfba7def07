// Windows hands a program one line and no list of arguments, and cmd.exe reads that line by rules of its own.
import { FailureError } from '#shared/failure';
import type { Command, HostFacts } from './host';
import { systemProgram } from './programs';

const MAX_CMD_LINE = 8191;

/** No AutoRun command, no `!NAME!`, and only the outermost quotes are taken off. */
const CMD_FLAGS = ['/d', '/v:off', '/s', '/c'];

/** cmd.exe expands `%NAME%` even within quotes, but does not read what it put in again. */
const PERCENT = 'PETASOS_PERCENT';

const LINE = 'PETASOS_LINE';

/** Has cmd.exe run the line as if it had been typed. `what` names it in a failure. */
function throughCmd(facts: HostFacts, line: string, what: string): Pick<Command, 'argv' | 'verbatim'> {
  const argv = [systemProgram(facts, 'cmd.exe'), ...CMD_FLAGS, `"${line}"`];
  const trouble = /[\r\n\0]/.test(line)
    ? 'takes no line break'
    : argv.join(' ').length > MAX_CMD_LINE && `takes at most ${MAX_CMD_LINE} characters`;
  if (!trouble) return { argv, verbatim: true };
  throw new FailureError({
    kind: 'invalid',
    cause: `${what} was not run: Windows runs it through cmd.exe, which ${trouble}.`,
    remedy: 'Make the text one short line, or put it in a file.',
  });
}

/**
 * As `throughCmd`, with the output in UTF-8. cmd.exe prints in the code page that it started with, so one sets that and
 * starts another. The first takes the line from `!NAME!`, which it fills in only after it has read its own.
 */
export function throughUtf8Cmd(
  facts: HostFacts,
  line: string,
  what: string,
): Pick<Command, 'argv' | 'verbatim' | 'env'> {
  const [cmd = ''] = throughCmd(facts, line, what).argv;
  const both = `"${systemProgram(facts, 'chcp.com')}" 65001 >nul & "${cmd}" ${CMD_FLAGS.join(' ')} "!${LINE}!"`;
  return { argv: [cmd, '/d', '/v:on', '/s', '/c', `"${both}"`], verbatim: true, env: { [LINE]: line } };
}

/** Only cmd.exe can run a batch file. Any other command is left as it is. */
export function withBatchShell(facts: HostFacts, command: Command): Command {
  const [program = '', ...args] = command.argv;
  if (facts.platform !== 'win32' || !/\.(?:cmd|bat)$/i.test(program)) return command;
  // The file hands its arguments on by `%*`, where they are read again. Quotes hold both times, and a caret does not.
  const words = [`"${program}"`, ...args.map((arg) => (/^[\w+./:@\\-]+$/.test(arg) ? arg : quoted(arg, '""')))];
  const line = words.join(' ').replaceAll('%', `%${PERCENT}%`);
  return { ...command, ...throughCmd(facts, line, program), env: { ...command.env, [PERCENT]: '%' } };
}

/** The line that a program's C runtime splits into these arguments again. */
export function windowsLine(args: string[]): string {
  return args.map((arg) => (/^[^\s"]+$/.test(arg) ? arg : quoted(arg, '\\"'))).join(' ');
}

/** Backslashes count double before a quote, the closing one included. */
function quoted(arg: string, quote: string): string {
  return `"${arg.replace(/\\+(?="|$)/g, '$&$&').replaceAll('"', quote)}"`;
}
