// What was seen stays, whatever Hermes does to its rows. With HERMES_BIN set, these run on that Hermes.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, onTestFinished } from 'vitest';
import { ChatMarks } from '#main/chat/chat-marks';
import { TurnSlots } from '#main/chat/turn-slots';
import { Store } from '#main/store/store';
import { toolCalls } from '#shared/transcript/model';
import { type HermesChoice, type HermesInUse, LATER_RELEASES, useHermes } from '../../support/any-hermes';
import { Headless, serveWorld } from '../../support/headless';
import { test as base } from '../../support/unit';
import { exchanges } from '../../support/world';

const CHOICES: HermesChoice[] = process.env.HERMES_BIN ? ['real'] : ['0.19.0', '0.20.0', ...LATER_RELEASES];

/** Starts the app again, and has Hermes load, and so rewrite, the session. */
async function afterLoad(app: Headless) {
  const again = await app.relaunch();
  await again.restartAgent();
  return again;
}

describe.for(CHOICES)('on Hermes %s', { timeout: 900_000 }, (choice) => {
  const test = base.extend<{ release: HermesInUse; app: Headless }>({
    release: [
      async ({ world }, use) => {
        const release = await useHermes(world, choice);
        await use(release);
        release.stop();
      },
      { auto: true },
    ],
    app: async ({ world, release: _release }, use) => {
      const app = new Headless(world);
      await use(app);
      await app.quit();
    },
  });

  test('a prompt that was stopped before any word stays apart from the same prompt after it', async ({
    world,
    app,
  }) => {
    const text = 'continue #silent2';
    app.send(text);
    await expect.poll(() => world.model.calls()).toHaveLength(1);
    app.chat.command({ type: 'stop' });
    await app.ask(text, text);
    const lines = [`${text} → (stopped)`, ...Array(2).fill(`${text} → Sorry for the silence.`)];
    expect([app.lines, (await afterLoad(app)).lines]).toEqual([lines, lines]);
  });

  test('after a Stop, the next prompt reaches the model alone', async ({ world, app }) => {
    app.send('Count #slow4000');
    await app.untilSaid('w3');
    app.chat.command({ type: 'stop' });
    await app.ask('Never mind');
    expect(app.lines).toEqual([
      expect.stringMatching(/^Count #slow4000 → w0 .*\(stopped\)$/),
      'Never mind → You said: Never mind',
    ]);
    expect(world.model.prompts()).toEqual(['Count #slow4000', 'Never mind']);
  });

  test('a stream that breaks is one prompt and one reply', async ({ app }) => {
    await app.ask('Tell #broken');
    const lines = [expect.stringMatching(/^Tell #broken → The first half arrives,\s+and then the second\.$/)];
    expect([app.lines, (await afterLoad(app)).lines]).toEqual([lines, lines]);
  });

  test('replies before and after a nudge are paragraphs of their own, for good', async ({ app, release }) => {
    app.chat.changed.add(({ requests: [request] }) => {
      if (request) app.chat.command({ type: 'answered', requestId: request.id, optionId: 'allow_once' });
    });
    await app.ask('Fix #verify');
    // Where neither of two nudged replies is stored, nothing shows the break between them.
    const gap = release.storesNudgedReplies ? '\n\n' : '';
    const lines = [
      `Fix #verify → Done.${gap}## Verification\n\nThis project has no tests.\n\nNothing is left to check.`,
    ];
    expect([app.lines, (await afterLoad(app)).lines]).toEqual([lines, lines]);
  });

  test('output that was cut on the wire is fetched whole, and is kept when its rows are erased', async ({ app }) => {
    const call = ({ view }: Headless) => toolCalls(view.turns[0]!)[0]!;
    await app.ask('Run #loud400');
    const again = await afterLoad(app);
    expect(call(again)).toMatchObject({ output: expect.not.stringContaining('line 200 of') });
    await again.chat.timeline.loadResults(() => true);
    expect(call(again).output).toMatch(/line 200 of[^]*line 400 of/);
    await again.ask('/reset');
    const afterReset = await afterLoad(again);
    await afterReset.chat.timeline.loadAll();
    expect(call(afterReset).output).toMatch(/line 200 of[^]*line 400 of/);
  });

  test('a compress keeps the turns that nobody watched, under either of its names', async ({ world, app, release }) => {
    await app.ask('Makes the database');
    const messages = exchanges(20, (index) => `Answer ${index} ${'and more '.repeat(900)}`.trim());
    world.seed('yesterday', messages);
    const old = new Headless(world, { chatId: 'yesterday' });
    await old.ask(release.compactCommand === 'compact' ? '/compress' : '/compact');
    expect(old.lines.at(-1)).toContain('Context compressed');
    const again = await afterLoad(old);
    await again.chat.timeline.loadAll();
    const kept = again.lines.filter((line) => line.startsWith('Question'));
    expect(kept.map((line) => line.split(' and more', 1)[0])).toEqual(
      Array.from({ length: 20 }, (_, index) => `Question ${index} → Answer ${index}`),
    );
    // A gateway keeps the rows, and the summary marks the place.
    expect([kept[5]?.endsWith('(forgotten)'), kept[19]?.endsWith('(forgotten)')]).toEqual([!release.isGateway, false]);
  });

  test('a reset holds across a restart', async ({ world, app }) => {
    await app.ask('The word is quince', '/reset', 'One more');
    const again = await app.relaunch();
    await again.ask('Which word?');
    expect(world.model.lastSeen().join()).not.toContain('quince');
    expect(again.lines).toEqual([
      'The word is quince → You said: The word is quince (forgotten)',
      '/reset → Conversation history cleared.',
      'One more → You said: One more',
      'Which word? → You said: Which word?',
    ]);
  });

  test('the same guidance given again during the last text is sent as the next message', async ({
    world,
    app,
    release,
  }) => {
    app.send('Hold #waitslow');
    await app.untilToolRuns();
    app.chat.steer('stop');
    await app.untilSaid('w3');
    app.chat.steer('stop');
    await app.atRest();
    // A gateway sends it on by itself, within the turn.
    expect(app.view.turns[0]!.parts.filter(({ type }) => type === 'guidance')).toHaveLength(release.isGateway ? 2 : 1);
    expect(world.model.prompts()).toEqual(['Hold #waitslow', 'stop']);
  });

  test('a turn that a locked database lost says so once its agent is gone', async ({ world, app, release }) => {
    world.faults({ lockWaitMs: 50 });
    await app.ask('Before');
    const unlock = world.lockStateDb();
    await app.ask('Locked out');
    const lines = app.lines;
    expect(lines[1]).toMatch(/^Locked out → (?!.*forgotten)/);
    for (const { pid } of world.agents()) process.kill(pid, 'SIGKILL');
    await expect.poll(() => app.view.agent.type).not.toBe('ready');
    unlock();
    await app.atRest();
    // A gateway runs no turn that it cannot enter in its ledger.
    expect(app.lines).toEqual([lines[0], release.isGateway ? 'Locked out → (failed)' : `${lines[1]} (forgotten)`]);
  });

  test('a chat that was deleted in Hermes says so, sends nothing, and leaves the sidebar', async ({ world, app }) => {
    await app.ask('Secret', '/version');
    const store = new Store(app.database.path);
    const life = new AbortController();
    onTestFinished(() => store.database.close());
    const marks = new ChatMarks(app.workspace, store, life.signal);
    expect(await marks.all()).toHaveLength(1);
    const env = { HOME: world.home, HERMES_HOME: world.hermesHome };
    execFileSync(join(world.bin, 'hermes'), ['-p', 'default', 'sessions', 'delete', app.view.sessionId!, '--yes'], {
      env,
    });

    const id = app.send('Still there?');
    await expect.poll(() => app.view.outbox).toMatchObject([{ state: 'held' }]);
    expect([app.view.isDeleted, app.view.can.send, world.model.prompts()]).toEqual([true, false, ['Secret']]);
    expect(await marks.all(), 'unsent words keep it in reach').toHaveLength(1);
    app.chat.takeBack([id], { text: '', attachments: [] });
    expect(await marks.all()).toEqual([]);
    await app.workspace.release(app.chat);
    await expect.poll(() => marks.all()).toEqual([]);

    life.abort();
    store.database.close();
    expect(() => marks.update(), 'a check that ends after the window has closed').not.toThrow();
  });

  test('a second window on the same Hermes waits for the first, and each reply shows once', async ({ world }) => {
    const slots = new TurnSlots();
    const here = new Headless(world, { slots });
    here.send('First #wait2');
    await here.untilToolRuns();
    expect(slots.blocker({}, { serverId: 'other', sessionId: here.view.sessionId })).toBe('other-window');
    await here.atRest();
    const there = new Headless(world, { slots, route: (await serveWorld(world)).route, chatId: here.view.sessionId! });
    await there.restartAgent();
    here.send('Hold #wait2');
    await here.untilToolRuns();
    await there.chat.reader.refresh();
    await there.chat.gateway.check();
    there.send('From there');
    // A gateway's viewer draws the other window's turn while it waits.
    expect(there.view.activity).toBe(there.view.session.isViewer ? 'following' : 'other-window');
    await there.atRest();
    await here.atRest();
    const lines = [
      'First #wait2 → The wait is over.',
      'Hold #wait2 → The wait is over.',
      'From there → You said: From there',
    ];
    expect([here.lines, there.lines]).toEqual([lines, lines]);
    expect(world.model.lastSeen().join()).toContain('The wait is over.');
  });

  test('a Stop that a stalled link delivers after the turn does not spoil the next prompt', async ({ world }) => {
    const { route, proxy } = await serveWorld(world);
    const app = new Headless(world, { route });
    app.send('Count #slow40');
    await app.untilSaid('w1');
    proxy.stall();
    app.chat.command({ type: 'stop' });
    await expect.poll(() => world.query("SELECT 1 FROM messages WHERE content LIKE '%w39'")).toHaveLength(1);
    proxy.cut();
    proxy.recover();
    await app.ask('And now?');
    expect(app.lines[1]).toBe('And now? → You said: And now?');
  });

  test('a typed /model outlasts the agent, over the model that was picked before', async ({ world, app }) => {
    await app.ask('One');
    await app.chat.choose({ modelId: 'custom:scripted-large' });
    await app.ask('/model scripted');
    expect(app.view.session.modelId).toMatch(/:scripted$/);
    await app.restartAgent();
    await app.ask('Two');
    expect([world.model.calls().at(-1)!.model, app.lines.length]).toEqual(['scripted', 3]);
  });

  test('background work keeps its agent until it has ended', async ({ app }) => {
    await app.ask('Split #delegate4');
    expect([app.chat.hasBackgroundWork, app.chat.isReleasable]).toEqual([true, false]);
    await expect.poll(() => app.chat.isReleasable, { timeout: 120_000 }).toBe(true);
  });
});
