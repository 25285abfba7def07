import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished } from 'vitest';
import { toolCalls } from '#shared/transcript/model';
import { delegate } from '../../../src/main/demo/scripts';
import { choose, configure, lastResult, nextRequest, PATIENTLY } from '../../support/asking';
import { describeExtended } from '../../support/extended';
import { signal } from '../../support/unit';
import type { World } from '../../support/world';

const CLEAR = 'Clear the build folder #risky';

const has = (world: World, path: string) => existsSync(join(world.project, path));

/** The results of its tools that the model was last shown in a subagent's conversation. */
function resultsOf(world: World, goal: string) {
  const calls = world.model.calls().filter(({ messages }) => messages[0]?.content === goal);
  return calls.at(-1)?.messages.flatMap(({ role, content }) => (role === 'tool' ? content : [])) ?? [];
}

function setLimit(world: World, limit: string) {
  const config = world.read('.hermes/config.yaml');
  world.write('.hermes/config.yaml', config.replace(/^approvals: .*/m, `approvals: {mode: manual, timeout: ${limit}}`));
}

describeExtended((test) => {
  test("an edit beside another call outwaits both of Hermes's own limits", async ({ world, model, open }) => {
    world.write('.hermes/.env', `${world.read('.hermes/.env')}HERMES_CONCURRENT_TOOL_TIMEOUT_S=5\n`);
    const calls = [
      { name: 'read_file', args: { path: 'notes.txt' } },
      { name: 'write_file', args: { path: 'late.txt', content: 'late\n' } },
    ];
    model.scripts.both = () => [{ calls }, { text: 'Written.' }];
    const app = await open();
    app.send('#both');
    await nextRequest(app);
    await sleep(63_000);
    await choose(app, 'allow_once');
    await app.atRest();
    expect([world.read('project/late.txt'), app.lines]).toEqual(['late\n', ['#both → Written.']]);
    expect(lastResult(world)).toContain('"bytes_written": 5');
  });

  test('a limit in config.yaml is counted down, and one that is no number is none', async ({ world, open }) => {
    world.write('project/build/out', '');
    setLimit(world, "'2'");
    const app = await open();
    app.send('#risky');
    await expect.poll(() => app.view.requests, PATIENTLY).toMatchObject([{ expired: true }]);
    await app.atRest();
    expect(toolCalls(app.view.turns[0]!)).toMatchObject([{ status: 'expired' }]);
    expect([lastResult(world), has(world, 'build')]).toEqual([expect.stringContaining('BLOCKED'), true]);

    setLimit(world, 'soon');
    app.send('#risky');
    expect(await choose(app, 'deny')).toMatchObject({ expiresAt: null });
    await app.atRest();

    setLimit(world, '3600');
    app.send('#risky');
    const { expiresAt } = await choose(app, 'allow_once');
    expect(Math.round((expiresAt! - Date.now()) / 600_000)).toBe(6);
    await app.atRest();
    expect(has(world, 'build')).toBe(false);
  });

  test('a subagent asks under its goal after the turn, and through another turn and its Stop', async ({
    world,
    open,
  }) => {
    world.write('project/build/out', '');
    const app = await open();
    app.send('#delegaterisky');
    const request = await nextRequest(app);
    expect(request).toMatchObject({ subagent: CLEAR, subject: 'rm -rf ./build', expiresAt: null });
    await expect.poll(() => app.lines, PATIENTLY).toEqual(['#delegaterisky → A subagent has it.']);

    app.send('#risky');
    await expect.poll(() => app.view.requests.map(({ subagent }) => subagent), PATIENTLY).toEqual([CLEAR, undefined]);
    app.chat.command({ type: 'stop' });
    await expect.poll(() => app.lines.at(-1), PATIENTLY).toBe('#risky → (stopped)');
    expect([app.view.requests, has(world, 'build')]).toEqual([[request], true]);
    expect(app.view.turns.map((turn) => toolCalls(turn).length)).toEqual([1, 1]);

    await choose(app, 'allow_once');
    await expect.poll(() => resultsOf(world, CLEAR), PATIENTLY).toEqual([expect.stringContaining('"exit_code": 0')]);
    expect(has(world, 'build')).toBe(false);
  });

  test("a subagent's edits go by the chat's mode, and its commands by subagent_auto_approve", async ({
    world,
    model,
    open,
  }) => {
    configure(world, 'delegation: {subagent_auto_approve: true}');
    world.write('project/build/out', '');
    const write = (path: string) => ({ calls: [{ name: 'write_file', args: { path, content: 'new\n' } }] });
    const goal = 'Tidy up #tidy';
    model.scripts.hand = () => [delegate({ goal }), { text: 'Handed over.' }];
    model.scripts.tidy = () => [
      { calls: [{ name: 'terminal', args: { command: `rm -rf ${world.project}/build` } }] },
      ...['denied', 'allowed', 'unasked'].map((name) => write(join(world.project, name))),
      { text: 'Tidy.' },
    ];
    const app = await open();
    app.send('#hand');
    expect(await choose(app, 'deny')).toMatchObject({ kind: 'edit', subagent: goal });
    await nextRequest(app);
    await app.chat.choose({ modeId: 'accept_edits' });
    await choose(app, 'allow_once');
    await expect.poll(() => resultsOf(world, goal), PATIENTLY).toHaveLength(4);
    expect(resultsOf(world, goal)[1]).toContain('Edit approval denied');
    expect(['build', 'denied', 'allowed', 'unasked'].filter((name) => has(world, name))).toEqual([
      'allowed',
      'unasked',
    ]);
  });

  test("a subagent's request leaves the screen when the subagent ends", async ({ world, open }) => {
    configure(world, 'delegation: {child_timeout_seconds: 30}');
    world.write('project/build/out', '');
    const app = await open();
    app.send('#delegaterisky');
    expect(await nextRequest(app)).toMatchObject({ subagent: CLEAR });
    await expect.poll(() => app.view.requests, PATIENTLY).toEqual([]);
    await app.atRest();
    expect(has(world, 'build')).toBe(true);
  });

  test('a cancel that finds no turn, or comes with its prompt, leaves the next turn alone', async ({ world, open }) => {
    const { hermes } = (await open()).workspace.context;
    const { agent, initialized } = await hermes.startAgent(world.project, signal);
    onTestFinished(() => agent.end());
    await initialized;
    await agent.newSession(world.project);
    const done = { end: { outcome: { type: 'done' } }, needsRestart: false };

    await agent.turns.prompt({ text: 'First' });
    agent.turns.cancel();
    expect(await agent.turns.prompt({ text: 'Second' })).toMatchObject(done);

    const stopped = agent.turns.prompt({ text: '#silent' });
    agent.turns.cancel();
    expect(await stopped).toMatchObject({ end: { outcome: { type: 'stopped' } }, needsRestart: false });
    expect(await agent.turns.prompt({ text: 'Third' })).toMatchObject(done);
    expect(world.model.lastSeen()).toEqual([
      'user: First',
      'assistant: You said: First',
      'user: Second',
      'assistant: You said: Second',
      'user: #silent',
      'assistant: Operation interrupted.',
      'user: Third',
    ]);
  });

  test('a turn that goes on after the app has quit is not left waiting for an answer', async ({
    world,
    open,
    skip,
  }) => {
    world.write('project/build/out', '');
    const app = await open();
    skip(!app.chat.runsUnderRelay, 'Only a relay keeps a turn going.');
    app.send('#risky');
    await nextRequest(app);
    await app.quit();
    await expect.poll(() => lastResult(world), PATIENTLY).toContain('BLOCKED');
    expect(has(world, 'build')).toBe(true);
  });
});
