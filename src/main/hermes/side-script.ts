// Calls Hermes's own functions from outside a chat, by running a Python script of ours in Hermes's interpreter.
import { randomUUID } from 'node:crypto';
import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import { pathsOf } from '#main/host/paths';
import { variableOf } from '#main/host/programs';
import { type Finished, run } from '#main/host/run';
import { FailureError } from '#shared/failure';
import probe from './extension/probe.py?raw';
import { parseJson } from './json-text';
import { type Installed, scriptCommand } from './python';
import runner from './side-script/side_script.py?raw';

const MAX_DETAILS = 2000;

const outcomeSchema = z.union([
  z.object({ type: z.literal('answer'), answer: z.unknown() }),
  z.object({ type: z.enum(['refused', 'missing', 'failed']), reason: z.string() }),
]);

const REMEDIES = {
  refused: 'Nothing was changed.',
  missing: 'Update Hermes and Petasos, or do it with the `hermes` command in a terminal.',
  failed: 'Try again. If it fails again, run `hermes doctor` in a terminal.',
};

export interface SideScript<Answer> {
  /**
   * Python that defines `answer(request)`. It may import `find` from `probe`, and `Refusal` from `side_script`. It must
   * not load `tools.process_registry`, `run_agent` or `model_tools`, whose import alone writes to state.db.
   */
  source: string;
  /** Goes to standard input as JSON, and never to a command line or a log. */
  request: unknown;
  answer: z.ZodType<Answer>;
  /** Ends the sentence "Hermes did not …", as "save the entry" does. */
  what: string;
  /** Is masked where Hermes repeats it in a failure. */
  secret?: string;
  timeoutMs?: number;
}

export async function runSideScript<Answer>(
  hermes: Installed,
  { source, request, answer, what, secret, timeoutMs }: SideScript<Answer>,
  signal: AbortSignal,
): Promise<Answer> {
  const { home, profile } = await hermes.install();
  // `hermes_cli.main` reads the arguments when it is imported, and without `-p` would follow `active_profile`.
  const argv = [...(await runnerCommand(hermes, what, signal)), '-p', profile];
  const masked = (text: string): string => (secret ? text.replaceAll(secret, '•••') : text);
  const input = JSON.stringify({ probe, script: source, request });
  const command = { argv, cwd: home, env: { HERMES_HOME: home } };
  const { stdout, stderr } = await runAndTidy(hermes.host, command, signal, { input, timeoutMs }).catch(
    (error: unknown) => {
      if (!(error instanceof FailureError)) throw error;
      throw new FailureError({ ...error.failure, details: error.failure.details && masked(error.failure.details) });
    },
  );

  const printed = masked(stripVTControlCharacters(stderr)).trim().slice(-MAX_DETAILS);
  const outcome = outcomeSchema.safeParse(parseJson(stdout.trim().split('\n').at(-1) ?? '')).data ?? {
    type: 'failed',
    reason: printed.split('\n').at(-1) || 'its Python ended without an answer.',
  };
  if (outcome.type !== 'answer') {
    throw new FailureError({
      kind: outcome.type === 'failed' ? 'unexpected' : 'refused',
      cause: `Hermes did not ${what}: ${masked(outcome.reason)}`,
      remedy: REMEDIES[outcome.type],
      details: (outcome.type === 'failed' && printed) || undefined,
    });
  }
  const parsed = answer.safeParse(outcome.answer);
  if (parsed.success) return parsed.data;
  throw new FailureError({
    kind: 'invalid',
    cause: `Asked to ${what}, Hermes answered in a form that Petasos does not know.`,
    remedy: REMEDIES.missing,
    details: z.prettifyError(parsed.error),
  });
}

/**
 * A script's temporary files may be a recording or a copy of config.yaml. Windows ends a program without warning and
 * removes no open file, so there the script gets a temporary folder that we remove.
 */
async function runAndTidy(...[host, command, signal, options]: Parameters<typeof run>): Promise<Finished> {
  const facts = await host.facts(signal);
  const temporary = facts.platform === 'win32' && variableOf(facts, 'TEMP');
  if (!temporary) return run(host, command, signal, options);
  const paths = pathsOf(facts);
  const folder = paths.join(temporary, `petasos-script-${randomUUID()}`);
  try {
    await host.writeFile(paths.join(folder, 'in-use'), new Uint8Array(), signal);
    return await run(host, { ...command, env: { ...command.env, TMPDIR: folder } }, signal, options);
  } finally {
    // A virus scanner may hold a file for a moment, which is no reason to lose the answer.
    await Promise.allSettled([host.removeFolder(folder, new AbortController().signal)]);
  }
}

async function runnerCommand(hermes: Installed, what: string, signal: AbortSignal): Promise<string[]> {
  if ((await hermes.install()).extendedProgram) {
    throw new FailureError({
      kind: 'not-found',
      cause: `The demo has no real Hermes behind it, so it cannot ${what}.`,
      remedy: 'Open this computer or a server to do that.',
    });
  }
  // The scripts work on the files in the Hermes home, and need no key that a wrapper may set.
  const argv = await scriptCommand(hermes, runner, signal, { pastWrapper: true });
  if (argv) return argv;
  throw new FailureError({
    kind: 'not-found',
    cause: `Petasos needs Hermes's Python to ${what}, and did not find it.`,
    remedy: "Set the Hermes command to the `hermes` that Hermes's installer made.",
  });
}
