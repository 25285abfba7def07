// What a gateway offers: its commands, its settings, and chats that began in its CLI.
import { expect } from 'vitest';
import { activityOf, answerFirst, elsewhere, holdTurn, test } from '../../../support/gateway-chat';
import { Headless } from '../../../support/headless';

test('a chat that began in the CLI goes on under its own id, and a Telegram chat does not', async ({ world, app }) => {
  await app.ask('Starts the gateway');
  world.seed('from-cli', ['The word is quince', 'Noted'], { source: 'cli' });
  world.seed('from-phone', ['Hello', 'Hi'], { source: 'telegram' });
  const [cli, phone] = ['from-cli', 'from-phone'].map((chatId) => new Headless(world, { chatId }));
  await Promise.all([cli!.atRest(), phone!.atRest()]);
  await cli!.ask('Which word?');
  expect([world.rows('from-cli').length, cli!.view.source, phone!.view.can.send]).toEqual([4, 'cli', false]);
  expect(world.model.lastSeen().join()).toContain('quince');
});

test('/undo takes turns out for good, /retry tries the last prompt again, and /title names the chat', async ({
  world,
  app,
}) => {
  await app.ask('One', 'Two', 'Three', '/undo 2');
  const undone = ['One → You said: One', expect.stringMatching(/^\/undo 2 → Undid 2 turns/)];
  expect(app.lines).toEqual(undone);

  await app.ask('Four');
  world.faults({ replies: { Four: [{ text: 'A better answer.' }] } });
  app.chat.details.change({ title: 'My name', isNamed: true });
  await app.ask('/retry', '/title Counting');
  const again = await app.relaunch();
  const lines = [...undone, 'Four → A better answer.', '/title Counting → Session title set: Counting'];
  expect([app.lines, again.lines, again.view.title]).toEqual([lines, lines, 'Counting']);
});

test("an edit goes by the gateway's own /undo, unseen", async ({ world, app }) => {
  await app.ask('One', 'Two', '/title Counting', 'Three');
  await app.edit(1, 'Deux');
  expect(world.model.lastSeen()).toEqual(['user: One', 'assistant: You said: One', 'user: Deux']);
  const lines = ['One → You said: One', 'Deux → You said: Deux'];
  expect([app.lines, app.view.notice, (await app.relaunch()).lines]).toEqual([lines, null, lines]);
});

test('a /retry with nothing to try stays a command, and a rewind from elsewhere shows here', async ({ app }) => {
  await app.ask('/retry', 'One', 'Two');
  await (await elsewhere(app)).ask('/undo');
  await app.atRest();
  expect(app.lines).toEqual(['/retry → No user message found to retry.', 'One → You said: One']);
});

test('settings go by configOptions, show what another client changed, and are not put back at a load', async ({
  world,
  app,
}) => {
  const settings = ({ view: { session } }: Headless) => [
    session.modelId,
    session.modeId,
    ...session.options.map(({ name, current }) => `${name}: ${current}`),
  ];
  await app.ask('One');
  await app.chat.choose({ modeId: 'accept_edits' });
  await app.chat.choose({ options: { reasoning_effort: 'low' } });
  expect(settings(app)).toEqual(['custom:scripted', 'accept_edits', 'Reasoning effort: low']);
  expect(world.received('session/set_config_option').map(({ params }) => params.value)).toEqual([
    'workspace_session',
    'low',
  ]);

  await (await elsewhere(app)).chat.choose({ modelId: 'custom:scripted-large', modeId: 'default' });
  const changed = ['custom:scripted-large', 'default', 'Reasoning effort: low', 'Speed: normal'];
  await expect.poll(() => settings(app)).toEqual(changed);
  await app.restartAgent();
  expect(settings(app)).toEqual(changed);

  app.chat.command({ type: 'retire' });
  await app.chat.choose({ options: { reasoning_effort: 'high' } });
  await app.ask('Two');
  expect(settings(app)).toEqual(changed.with(2, 'Reasoning effort: high'));
});

test('a change that is refused during a turn says so, and stays out of the reply', async ({ world, app }) => {
  holdTurn(world, 'Long');
  app.send('Long');
  await app.untilSaid('First half');
  await expect(app.chat.choose({ options: { reasoning_effort: 'low' } })).rejects.toThrow('cannot change that while');
  world.release('go');
  await app.atRest();
  expect([app.lines, app.view.session.options[0]?.current]).toEqual([['Long → First half. Second half.'], 'default']);
});

test('a guarded model is asked about outside any turn, and a no leaves all as it was', async ({ app }) => {
  await app.ask('One');
  for (const [optionId, model] of [
    ['deny', 'custom:scripted'],
    ['allow_once', 'custom:scripted-costly'],
  ] as const) {
    const chosen = app.chat.choose({ modelId: 'custom:scripted-costly' });
    await activityOf(app).toBe('needs-you');
    await app.chat.reader.refresh();
    await app.chat.gateway.check();
    answerFirst(app, optionId);
    await chosen;
    expect(app.view.session.modelId).toBe(model);
  }
  expect(app.lines).toEqual(['One → You said: One']);
});

test('a /retry from elsewhere replaces a turn that we stopped', async ({ world, app }) => {
  await app.ask('Zero');
  holdTurn(world, 'Long');
  app.send('Long');
  await app.untilSaid('First half');
  app.chat.command({ type: 'stop' });
  await app.atRest();
  const other = await elsewhere(app);
  world.faults({
    turns: {
      Long: [
        { store: { role: 'user', content: 'Long' } },
        { say: 'Anew.' },
        { until: 'two' },
        { store: { content: 'Anew.' } },
      ],
    },
  });
  other.send('/retry');
  await app.untilSaid('Anew');
  world.release('two');
  await app.atRest();
  expect(app.lines).toEqual(['Zero → You said: Zero', 'Long → Anew.']);
});
