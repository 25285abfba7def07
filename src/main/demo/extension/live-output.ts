import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import type { Session } from '../session.ts';
import { cutForWire, textContent } from '../tools.ts';

/** A command that prints in rounds, which count from 1, and pauses after each. A real shell can run it too. */
interface Printer {
  command: string;
  rounds: number;
  pauseMs: number;
  print(round: number): string;
}

/** As in the extension's `output_tail.py`. */
const SHOWN_CHARS = 4000;
/** Hermes keeps no more of a command's output. */
const RESULT_CHARS = 50_000;

export const suites = (rounds: number): Printer => ({
  command: `for n in $(seq ${rounds}); do printf '\\033[32mok\\033[0m suite %s of ${rounds}\\n' $n; sleep 0.4; done`,
  rounds,
  pauseMs: 400,
  print: (round) => `\u001b[32mok\u001b[0m suite ${round} of ${rounds}\n`,
});

/** A round is 5,000 lines of 50 bytes, and lasts as long as the extension waits between two updates. */
export const FLOOD_ROUNDS_A_MB = 4;

export const flood = (rounds: number): Printer => ({
  command: `for n in $(seq ${rounds}); do seq -f "round $(printf %03d $n): compiled module %04g with no warnings." 5000; sleep 0.25; done`,
  rounds,
  pauseMs: 250,
  print: (round) =>
    Array.from(
      { length: 5000 },
      (_, line) => `round ${padded(round, 3)}: compiled module ${padded(line + 1, 4)} with no warnings.\n`,
    ).join(''),
});

const padded = (number: number, digits: number): string => String(number).padStart(digits, '0');

function lastLines(text: string, chars: number): string {
  return text.length <= chars ? text : `…\n${text.slice(-chars).replace(/^.*\n/, '')}`;
}

/** Reports a command as the extension does, with the end of its output so far, and gives the result to store. */
export async function printLive(
  session: Session,
  toolCallId: string,
  printer: Printer,
  stop: AbortSignal,
): Promise<object> {
  const { command, rounds, pauseMs } = printer;
  const report = (sessionUpdate: string, text: string, more: object): void =>
    session.update({ sessionUpdate, toolCallId, content: textContent(text), ...more });
  report('tool_call', `$ ${command}`, { kind: 'execute', title: `terminal: ${command.slice(0, 77)}...` });
  let printed = '';
  for (let round = 1; round <= rounds && !stop.aborted; round++) {
    printed = lastLines(printed + printer.print(round), RESULT_CHARS);
    report('tool_call_update', lastLines(printed, SHOWN_CHARS), { status: 'in_progress' });
    await Promise.allSettled([sleep(pauseMs, null, { signal: stop })]);
  }
  const output = stripVTControlCharacters(printed).trimEnd();
  if (stop.aborted) return { output: `${output}\n\n[Command interrupted]`, exit_code: 130 };
  const worded = `terminal result\n- **output:** ${cutForWire(output)}\n- **exit_code:** 0`;
  report('tool_call_update', worded, { status: 'completed' });
  return { output, exit_code: 0 };
}
