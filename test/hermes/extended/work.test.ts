import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect } from 'vitest';
import { delegate, type ScriptedReply } from '../../../src/main/demo/scripts';
import { describeExtended } from '../../support/extended';
import { PATIENT, reportsTo, subagentsIn, untilReported } from '../../support/work';
import { isAlive, type World } from '../../support/world';

const terminal = (args: Record<string, unknown>): ScriptedReply => ({ calls: [{ name: 'terminal', args }] });

/** A command that runs until the test writes the file `go`. */
const UNTIL_GO = 'until [ -e go ]; do sleep 0.1; done';

function readState({ hermesHome }: World, sql: string) {
  const database = new Sqlite(join(hermesHome, 'state.db'), { readonly: true });
  try {
    return database.prepare(sql).pluck().all();
  } finally {
    database.close();
  }
}

describeExtended((test) => {
  test('a result that Hermes kept reaches its own chat once after a restart', async ({ world, open, minor, skip }) => {
    skip(minor < 19, 'This release stores no results.');
    const plain = await open({ settings: { useExtension: false } });
    await plain.ask('Split #delegate1');
    await expect.poll(() => plain.chat.isReleasable, PATIENT).toBe(true);
    await plain.quit();

    const other = await open();
    await other.ask('Another chat');
    await other.quit();
    expect(reportsTo(world)).toEqual([]);

    const app = await open({ chatId: plain.chat.id });
    app.chat.command({ type: 'wanted' });
    await untilReported(app);
    await app.restartAgent();
    await app.ask('Thanks');
    expect(reportsTo(world)).toEqual([expect.stringMatching(/north.*The wait is over/s)]);
    expect(readState(world, 'SELECT delivery_state FROM async_delegations')).toEqual(['delivered']);

    // As after a crash between the save and the acknowledgement.
    await app.quit();
    const database = new Sqlite(join(world.hermesHome, 'state.db'));
    database.exec("UPDATE async_delegations SET delivery_state = 'pending'").close();
    const again = await open({ chatId: plain.chat.id });
    await again.ask('Once more');
    await expect
      .poll(() => readState(world, 'SELECT delivery_state FROM async_delegations'), PATIENT)
      .toEqual(['delivered']);
    expect([reportsTo(world).length, again.view.outbox]).toEqual([1, []]);
    expect(readState(world, 'PRAGMA integrity_check')).toEqual(['ok']);
  });

  test('work that a restart cut off has ended, and is not shown as running', async ({ world, open, model, minor }) => {
    model.scripts.both = () => [
      terminal({ command: 'echo $$ > pid; sleep 600', background: true }),
      delegate({ goal: 'Survey #wait600' }),
      { text: 'Both run.' },
    ];
    const app = await open();
    await app.ask('#both');
    await expect.poll(() => subagentsIn(app), PATIENT).toEqual([expect.stringContaining('Running sleep')]);
    await expect.poll(() => existsSync(join(world.project, 'pid')), PATIENT).toBe(true);
    await app.restartAgent();
    if (minor >= 19) await untilReported(app);
    expect(app.view.turns[0]?.note).toContain('its background work');
    await expect.poll(() => subagentsIn(app), PATIENT).toEqual(['Survey #wait600: unknown, ']);
    expect([app.view.work.isRunning, app.view.work.processes]).toEqual([false, []]);
    expect(reportsTo(world)).toEqual(minor >= 19 ? [expect.stringContaining('outcome unknown')] : []);
    await expect.poll(() => isAlive(Number(readFileSync(join(world.project, 'pid'), 'utf8'))), PATIENT).toBe(false);
  });

  test("stopping a later turn does not cost the subagents' results", async ({ world, open, model }) => {
    model.scripts.held = () => [terminal({ command: UNTIL_GO }), { text: 'The survey is complete.' }];
    model.scripts.pair = () => [
      delegate({ tasks: [{ goal: 'Survey the north #held' }, { goal: 'Survey the south #held' }] }),
      { text: 'They have it.' },
    ];
    // It outlasts the first signal, so that the turn is being stopped for a while.
    model.scripts.stubborn = () => [terminal({ command: "trap '' TERM; touch begun; sleep 600" }), { text: 'Over.' }];
    const app = await open();
    await app.ask('#pair');
    await expect.poll(() => subagentsIn(app).filter((line) => line.includes('Running')), PATIENT).toHaveLength(2);
    app.send('#stubborn');
    await expect.poll(() => existsSync(join(world.project, 'begun')), PATIENT).toBe(true);
    app.chat.command({ type: 'stop' });
    await app.atRest();
    world.write('project/go', '');
    await untilReported(app);
    expect(reportsTo(world)).toEqual([expect.stringMatching(/north.*survey is complete.*south.*survey is complete/s)]);
  });

  test('a watched pattern is told, and an exit that the model has seen is not', async ({ world, open, model }) => {
    model.scripts.watch = () => [
      terminal({ command: `${UNTIL_GO}; echo READY; sleep 600`, background: true, watch_patterns: ['READY'] }),
      { text: 'Watching.' },
    ];
    model.scripts.await = () => [
      terminal({ command: 'sleep 1; exit 3', background: true, notify_on_complete: true }),
      {
        calls: [{ name: 'process', args: { action: 'wait', session_id: /.*(proc_\w+)/.exec(model.lastSeen())?.[1] } }],
      },
      { text: 'It failed.' },
    ];
    const app = await open();
    await app.ask('#await', '#watch');
    world.write('project/go', '');
    await untilReported(app);
    expect(reportsTo(world)).toEqual([expect.stringContaining('matched watch pattern "READY"')]);
    expect(app.view.work.processes).toMatchObject([{ state: 'failed', exitCode: 3 }, { state: 'running' }]);
  });

  test('a subagent whose model fails says why, also to its parent', async ({ world, open, model }) => {
    model.scripts.doomed = () => [delegate({ goal: 'Survey #status401' }), { text: 'It has it.' }];
    const app = await open();
    await app.ask('#doomed');
    await untilReported(app);
    expect(subagentsIn(app)).toEqual([expect.stringMatching(/: failed, .*Incorrect API key/)]);
    expect(reportsTo(world)).toEqual([expect.stringContaining('Incorrect API key')]);
  });
});
