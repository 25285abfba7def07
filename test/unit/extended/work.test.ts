import { expect } from 'vitest';
import { subagentsOf } from '../../../src/renderer/work/delegations';
import { toolCalls } from '#shared/transcript/model';
import { describeExtended } from '../../support/extended';
import { type Headless, linesOf } from '../../support/headless';
import { PATIENT, reportsTo, subagentsIn, untilReported } from '../../support/work';

async function workBesideSubagents(app: Headless) {
  await app.ask('Split #delegate600');
  await expect.poll(() => subagentsIn(app).filter((line) => line.includes('Running sleep')), PATIENT).toHaveLength(2);
  app.send('Meanwhile #wait601');
  await app.untilToolRuns();
}

describeExtended((test) => {
  test('subagents are followed, report once, and are still there after a relaunch', async ({ world, open }) => {
    const app = await open();
    await app.ask('Split #delegate4');
    const goals = ['Survey the north #wait4', 'Survey the south #wait4'];
    await expect
      .poll(() => subagentsIn(app), PATIENT)
      .toContainEqual(expect.stringMatching(/running, Running sleep 4/));
    expect([app.view.work.isRunning, app.chat.isReleasable, app.view.notice]).toEqual([true, false, null]);

    await untilReported(app);
    const lines = ['Split #delegate4 → Two subagents have it.', '→ The work is back.'];
    const finished = goals.map((goal) => `${goal}: done, The wait is over.`);
    expect([app.lines, subagentsIn(app), app.view.work.isRunning]).toEqual([lines, finished, false]);
    await expect.poll(() => app.chat.isReleasable, PATIENT).toBe(true);

    const again = await app.relaunch();
    await again.ask('Thanks');
    await expect.poll(() => subagentsIn(again), PATIENT).toEqual(finished);
    expect(again.lines).toEqual([...lines, 'Thanks → You said: Thanks']);
    const [turn] = again.view.turns;
    const placed = subagentsOf(again.view, turn!.id, toolCalls(turn!)[0]!.id);
    expect(placed.map(({ goal }) => goal)).toEqual(goals);
    expect(reportsTo(world)).toEqual([expect.stringMatching(/north.*The wait is over.*south.*The wait is over/s)]);
    expect(world.model.lastSeen().filter((message) => message.includes('[ASYNC DELEGATION'))).toHaveLength(1);

    const child = again.workspace.open(placed[0]!.id);
    // The end of the last turn may still let go of a chat that nobody watches.
    again.workspace.watch(child, new AbortController().signal);
    await child.reader.refresh();
    expect(linesOf(child.view.turns)).toEqual([`${goals[0]} → The wait is over.`]);
    expect([child.view.can.send, child.view.agent.type]).toEqual([false, 'none']);
  });

  test('a report waits behind a running turn, and Stop does not hold it', async ({ world, open }) => {
    const app = await open();
    await workBesideSubagents(app);
    app.send('Afterwards');
    for (const { id } of app.view.work.subagents) await app.chat.work.end({ kind: 'subagent', id });
    await expect.poll(() => app.view.outbox, PATIENT).toHaveLength(2);
    expect(app.view.work.subagents.map(({ state }) => state)).toEqual(['stopped', 'stopped']);
    expect([app.view.open?.prompt?.text, reportsTo(world)]).toEqual(['Meanwhile #wait601', []]);

    app.chat.command({ type: 'stop' });
    await untilReported(app);
    expect(world.model.prompts().slice(-2)).toEqual(['Meanwhile #wait601', expect.stringMatching(/^\[ASYNC/)]);
    expect(app.view.outbox).toMatchObject([{ message: { text: 'Afterwards' }, state: 'held' }]);

    const again = await app.relaunch();
    await expect
      .poll(() => again.view.work.subagents.map(({ state }) => state), PATIENT)
      .toEqual(['stopped', 'stopped']);
  });

  test('a report that was saved and not sent goes once, when Hermes next runs', async ({ world, open }) => {
    const app = await open();
    await workBesideSubagents(app);
    for (const { id } of app.view.work.subagents) await app.chat.work.end({ kind: 'subagent', id });
    await expect.poll(() => app.view.outbox, PATIENT).toHaveLength(1);
    await app.chat.handOver('cli', async () => undefined);
    const again = await app.relaunch();
    expect([again.view.outbox, again.view.agent.type]).toMatchObject([[{ state: 'held' }], 'none']);

    again.chat.saveDraft({ text: 'A' });
    await untilReported(again);
    await again.restartAgent();
    await again.ask('Thanks');
    const told = world.model.lastSeen().filter((message) => message.includes('[ASYNC DELEGATION'));
    expect([told.length, again.view.outbox]).toEqual([1, []]);
  });

  test('a process is listed with its output and can be ended, and an exit is told if asked for', async ({
    world,
    open,
  }) => {
    const app = await open();
    await app.ask('Serve #server', 'Build #background1');
    await untilReported(app);
    const [server, build] = app.view.work.processes;
    expect([server, build]).toMatchObject([
      { state: 'running', endedAt: null },
      { state: 'done', exitCode: 0, command: 'sleep 1; echo finished' },
    ]);
    await expect.poll(() => app.chat.work.outputOf(server!.id), PATIENT).toContain('served request 2\n');
    expect(await app.chat.work.outputOf(build!.id)).toMatch(/^finished$/m);
    expect(app.chat.isReleasable).toBe(false);

    await app.chat.work.end({ kind: 'process', id: server!.id });
    await expect.poll(() => app.chat.isReleasable, PATIENT).toBe(true);
    expect(app.view.work.processes[0]).toMatchObject({ state: 'stopped' });
    expect(reportsTo(world)).toEqual([expect.stringMatching(/exit code 0.*finished\n]$/s)]);

    await app.ask('Build again #background600');
    await app.chat.work.end({ kind: 'process', id: app.view.work.processes[2]!.id });
    await untilReported(app, 2);
    expect(reportsTo(world)[1]).toContain('exit code -15');
    await app.restartAgent();
    expect([app.lines.length, app.view.work.processes]).toEqual([5, []]);
  });

  test('without the extension, subagents are shown from their rows, and ending one says why not', async ({ open }) => {
    const app = await open({ settings: { useExtension: false } });
    await app.ask('Split #delegate600');
    const listed = () => app.chat.work.refresh().then(() => app.view.work.subagents.map(({ state }) => state));
    await expect.poll(listed, PATIENT).toEqual(['running', 'running']);
    expect([app.view.notice, app.view.work.isRunning]).toEqual([{ type: 'background' }, true]);
    const { id } = app.view.work.subagents[0]!;
    await expect(app.chat.work.end({ kind: 'subagent', id })).rejects.toThrow(/extension.*Settings/);
  });

  test('ending a subagent that waits for permission takes its request away', async ({ world, open }) => {
    const app = await open();
    app.send('Clean #delegaterisky');
    await expect.poll(() => app.view.requests, PATIENT).toMatchObject([{ subagent: 'Clear the build folder #risky' }]);
    await app.chat.work.end({ kind: 'subagent', id: app.view.work.subagents[0]!.id });
    await untilReported(app);
    expect([app.view.requests, app.view.work.subagents[0]?.state, reportsTo(world).length]).toEqual([[], 'stopped', 1]);
  });
});
