import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect } from 'vitest';
import { describeExtended } from '../../support/extended';
import type { Headless } from '../../support/headless';
import { runFirst } from '../../support/real-hermes';
import { PATIENT } from '../../support/work';
import type { World } from '../../support/world';

/** Every value of every table. */
function allRows(world: World) {
  const tables = world.query<{ name: string }>("SELECT name FROM sqlite_master WHERE type = 'table'");
  return Object.fromEntries(tables.map(({ name }) => [name, world.query(`SELECT * FROM "${name}"`)]));
}

/** Notes in the file `costs` each import, each read of the root certificates, and each check of the tools. */
const NOTE_COSTS = `import os, sys
def note(line): open(os.environ['HOME'] + '/costs', 'a').write(line + '\\n')
def audit(event, args):
    if event == 'import': note('import ' + args[0])
def trace(frame, event, arg):
    if frame.f_code.co_name in ('_compute_tool_definitions', 'create_ssl_context', 'sync_skills'): note(frame.f_code.co_name)
sys.addaudithook(audit); sys.settrace(trace); __import__('threading').settrace(trace)`;

describeExtended((test) => {
  /** Opens the chat again, and waits until its spare has done all that it does ahead. */
  async function readAgain(open: (options: Headless['options']) => Promise<Headless>, chatId: string) {
    const { promise: isWarm, resolve } = Promise.withResolvers<void>();
    let id: string | undefined;
    const log = (_source: string, line: string) => {
      if (line.includes('"_petasos/warm_up"')) id = /"id":(\d+)/.exec(line)?.[1];
      else if (id !== undefined && line.includes(`"id":${id},"result"`)) resolve();
    };
    const app = await open({ chatId, log });
    await Promise.all([app.keepInView(), isWarm]);
    return app;
  }

  test('reading a chat with a spare beside it changes no value in state.db', async ({ world, open, minor }) => {
    const first = await open();
    await first.ask('Check #tools');
    await first.quit();
    if (minor >= 19)
      new Sqlite(join(world.hermesHome, 'state.db'))
        .exec(
          `INSERT INTO async_delegations (delegation_id, origin_session, state, dispatched_at, updated_at)
           VALUES ('abandoned', '${first.view.sessionId}', 'running', 1, 1)`,
        )
        .close();
    const before = allRows(world);
    const app = await readAgain(open, first.chat.id);
    expect([world.agents().length, allRows(world)]).toEqual([1, before]);
    await app.quit();
    await expect.poll(() => world.agents(), PATIENT).toEqual([]);
    expect(allRows(world)).toEqual(before);
  });

  test('a new chat has no session in Hermes until its first message, which stores its folder', async ({
    world,
    open,
  }) => {
    const app = await open();
    await app.chat.choose({ modelId: 'custom:scripted-large' });
    const sessions = () => world.query("SELECT model, model_config ->> 'cwd' AS cwd FROM sessions");
    expect(sessions()).toEqual([]);
    app.send('Go #wait60');
    await app.untilToolRuns();
    expect(sessions()).toEqual([{ model: 'scripted-large', cwd: world.project }]);
  });

  test.for([
    ['is left nothing that could be done ahead', () => undefined, []],
    [
      'checks the tools again after a login',
      (world: World) => world.write('.hermes/auth.json', '{}'),
      ['_compute_tool_definitions'],
    ],
  ] as const)('the first message to a spare %s', async ([, change, expected], { world, open }) => {
    const first = await open();
    await first.ask('One');
    await first.quit();
    runFirst(world, NOTE_COSTS);
    const app = await readAgain(open, first.chat.id);
    const { pid } = world.agents()[0]!;
    change(world);
    world.write('costs', '');
    app.send('Two #slow');
    await app.untilSaid(' ');
    const costs = world.read('costs').split('\n').slice(0, -1);
    expect(world.agents().map((agent) => agent.pid)).toEqual([pid]);
    expect(costs.filter((line) => !line.startsWith('import '))).toEqual(expected);
    // Without the warm-up there are about 900.
    expect(new Set(costs).size, costs.join()).toBeLessThan(60);
  });
});
