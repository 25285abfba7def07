// The daemon's life: it outlasts us, dies, or does not start.
import { describe, expect } from 'vitest';
import { deleteChat } from '#main/chat/chat-actions';
import { cliMayHarmGateway } from '#main/hermes/cli';
import { activityOf, beginElsewhere, elsewhere, holdTurn, test } from '../../../support/gateway-chat';
import { Headless, linesOf, serveWorld } from '../../../support/headless';
import { signal, test as base } from '../../../support/unit';
import { isAlive } from '../../../support/world';

describe.for(['here', 'on a server'])('%s', (where) => {
  base('restart, retirement and quit end the viewer and leave the daemon', async ({ world }) => {
    world.use('gateway');
    const server = where === 'here' ? null : await serveWorld(world);
    const app = new Headless(world, { route: server?.route });
    await app.ask('One');
    const daemon = world.gatewayPid()!;
    const viewer = () => world.received('session/prompt').at(-1)!.pid;

    const first = viewer();
    await app.restartAgent();
    await app.ask('Two');
    expect([isAlive(first), isAlive(daemon)]).toEqual([false, true]);

    app.chat.command({ type: 'retire' });
    await expect.poll(() => isAlive(viewer())).toBe(false);
    expect(isAlive(daemon)).toBe(true);

    holdTurn(world, 'Three');
    app.send('Three');
    await app.untilSaid('First half');
    await app.quit();
    await expect.poll(() => world.agents()).toEqual([]);
    if (server) await expect.poll(() => server.sshd.processes()).toMatchObject([{ pid: daemon }]);
    expect([world.gatewayPid(), world.received('gateway').length]).toEqual([daemon, 1]);
    world.release('go');
    await expect.poll(() => world.admissions().map(({ outcome }) => outcome)).toEqual(Array(3).fill('completed'));
  });

  base('a turn that outlived the app is drawn live, once, and ends whole', async ({ world }) => {
    world.use('gateway');
    const route = where === 'here' ? undefined : (await serveWorld(world)).route;
    const app = new Headless(world, { route });
    holdTurn(world, 'Long');
    app.send('Long');
    await app.untilSaid('First half');
    await app.quit();

    const again = new Headless(world, { route, chatId: app.chat.id });
    await activityOf(again).toBe('following');
    expect([again.lines, linesOf([again.view.open!])]).toEqual([[], ['Long → First half. (running)']]);
    world.release('go');
    await again.atRest();
    expect([again.lines, world.prompts()]).toEqual([['Long → First half. Second half.'], ['Long']]);
  });
});

test('a turn that the gateway lost is explained, holds the queue, and one call lets it go', async ({ world, app }) => {
  holdTurn(world, 'Doomed');
  app.send('Doomed');
  await app.untilSaid('First half');
  await world.killGateway();
  await activityOf(app).toBe('turn-lost');
  app.send('Go on');
  expect(app.lines).toEqual(['Doomed → First half. (cut)']);
  expect([app.view.activity, app.view.notice?.type, world.prompts()]).toEqual(['turn-lost', undefined, ['Doomed']]);

  await app.chat.gateway.discardLost();
  await app.atRest();
  expect(app.lines).toEqual(['Doomed → First half. (failed)', 'Go on → You said: Go on']);
  expect(world.model.prompts()).toEqual(['Go on']);
});

test('a gateway that dies under a turn from elsewhere does not leave the chat working for ever', async ({
  world,
  app,
}) => {
  const other = await beginElsewhere(app);
  await other.quit();
  await world.killGateway();
  await activityOf(app).toBe('turn-lost');
  expect(app.lines[1]).toBe('Theirs → First half. (cut)');
});

test('a message that the gateway refuses for a lost turn is sent once that is discarded', async ({ world, app }) => {
  await app.ask('One');
  const advice = 'unknown_execution: a turn was lost (nothing was submitted). Send `/discard a1` here, then continue.';
  world.faults({ refuse: { 'session/prompt': advice } });
  app.send('Two');
  await activityOf(app).toBe('turn-lost');
  expect([app.lines.length, app.view.outbox.length]).toEqual([1, 1]);
  world.faults({});
  await app.chat.gateway.discardLost();
  await app.atRest();
  expect([world.prompts(), app.lines[1]]).toEqual([['One', 'Two', '/discard a1', 'Two'], 'Two → You said: Two']);
});

base('a gateway that fails to start shows its log, and the message comes back', async ({ world }) => {
  world.use('gateway');
  world.faults({ gatewayFails: 'OSError: [Errno 98] Address already in use' });
  const app = new Headless(world);
  app.send('Hello');
  await activityOf(app).toBe('failed');
  expect(app.view).toMatchObject({
    agent: {
      failure: {
        cause: "Hermes's gateway could not start.",
        details: expect.stringContaining('stdio.log:\nOSError: [Errno 98]'),
      },
    },
    outbox: [{ message: { text: 'Hello' }, state: 'returned' }],
  });
});

test('neither a Stop nor a failed turn nor a reset restarts the viewer', async ({ world, app }) => {
  app.send('Count #slow4000');
  await app.untilSaid('w1');
  app.chat.command({ type: 'stop' });
  await app.ask('Fail #status500', '/reset', 'Next');
  expect(app.view.turns.map(({ outcome }) => outcome.type)).toEqual(['stopped', 'failed', 'done', 'done']);
  expect(new Set(world.received('session/prompt').map(({ pid }) => pid)).size).toBe(1);
});

test('a delete stops our own turn first, is refused under a turn from elsewhere, and warns of no old fault', async ({
  world,
  app,
}) => {
  await app.ask('Mine');
  const other = await elsewhere(app);
  other.send('Count #slow4000');
  await Promise.all([app.untilSaid('w1'), other.untilSaid('w1')]);
  await expect(deleteChat(app.workspace, app.chat, signal)).rejects.toThrow('still working on this chat');
  expect(world.admissions().at(-1)?.status).toBe('started');
  expect(await cliMayHarmGateway(app.workspace.context.hermes, signal)).toBe(false);

  const sessionId = other.view.sessionId!;
  await deleteChat(other.workspace, other.chat, signal);
  expect([world.received('session/cancel').length, world.rows(sessionId)]).toEqual([1, []]);
});

test('a gateway that dies under a turn from elsewhere, and cannot start again, shows its log', async ({
  world,
  app,
}) => {
  const other = await beginElsewhere(app);
  await other.quit();
  world.faults({ gatewayFails: 'OSError: no space left' });
  await world.killGateway();
  await activityOf(app).toBe('failed');
  expect(app.view.agent).toMatchObject({ failure: { details: expect.stringContaining('no space left') } });
});
