import { expect } from 'vitest';
import { z } from 'zod';
import type { Hermes } from '#main/hermes/hermes';
import { runSideScript, type SideScript } from '#main/hermes/side-script';
import { toFailure } from '#shared/failure';
import { givePython } from '../../support/hermes-python';
import { signal, test } from '../../support/unit';

const KEY = 'sk-very-secret';

function run(hermes: Hermes, body: string, options: Partial<SideScript<unknown>> = {}): Promise<unknown> {
  const source = `import atexit, os, sys
from probe import find
from side_script import Refusal
def answer(request):
    ${body}`;
  const script = { source, request: { key: KEY }, answer: z.unknown(), what: 'try it', secret: KEY, ...options };
  return runSideScript(hermes, script, signal).catch(toFailure);
}

test('a script gets its request in the Hermes home, and no print spoils its answer', async ({ world, hermes }) => {
  givePython(world);
  const noise = `print('{"type"', end=''); os.system('echo child'); atexit.register(print, 'late')`;
  const home = `find('hermes_constants:get_hermes_home')()`;
  const facts = `[request, ${home}, os.getcwd(), sys.argv[1:], request['key'] in ' '.join(sys.orig_argv)]`;
  const request = { key: '鍵 "é"\n😀' };
  expect(await run(hermes, `${noise}; return ${facts}`, { request })).toEqual([
    request,
    world.hermesHome,
    world.hermesHome,
    ['-p', 'default'],
    false,
  ]);
});

test.for([
  ['raise Refusal("No room for " + request["key"])', 'refused', 'Hermes did not try it: No room for •••'],
  ['find("tools.gone:thing")', 'refused', 'Hermes did not try it: This Hermes has no `tools.gone.thing`.'],
  ['raise ValueError(request["key"])', 'unexpected', 'Hermes did not try it: •••'],
  ['print("Error: managed"); sys.exit(1)', 'unexpected', 'Hermes did not try it: Error: managed'],
  ['os._exit(0)', 'unexpected', 'Hermes did not try it: its Python ended without an answer.'],
  ['return 1', 'invalid', 'Asked to try it, Hermes answered in a form that Petasos does not know.'],
] as const)('`%s` fails with its reason and without the key', async ([body, kind, cause], { world, hermes }) => {
  givePython(world);
  const failure = await run(hermes, body, { answer: z.string() });
  expect(failure).toMatchObject({ kind, cause });
  expect(JSON.stringify(failure)).not.toContain(KEY);
});

test('a Python that is not found is said', async ({ hermes }) => {
  expect(await run(hermes, 'pass')).toMatchObject({
    cause: "Petasos needs Hermes's Python to try it, and did not find it.",
  });
});
