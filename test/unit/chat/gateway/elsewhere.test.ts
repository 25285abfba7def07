// A gateway's turns, requests and questions that come from another client, or from before our agent.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { replyText, toolCalls } from '#shared/transcript/model';
import { activityOf, answerFirst, beginElsewhere, elsewhere, holdTurn, test } from '../../../support/gateway-chat';
import { linesOf } from '../../../support/headless';

test('a turn from elsewhere is drawn live under its prompt, Stop says that it cannot reach it, and the queue waits', async ({
  world,
  app,
}) => {
  await app.ask('Mine');
  const other = await elsewhere(app);
  holdTurn(world, 'Theirs');
  other.send('Theirs');
  await expect.poll(() => linesOf([app.view.open ?? []].flat())).toEqual(['Theirs → First half. (running)']);
  expect(app.view).toMatchObject({ activity: 'following', can: { stop: true, steer: false }, turns: { length: 1 } });

  app.send('After it');
  app.chat.command({ type: 'stop' });
  expect(app.view.notice).toMatchObject({ text: expect.stringContaining('cannot be stopped from here') });
  expect([world.received('session/cancel'), world.prompts()]).toEqual([[], ['Mine', 'Theirs']]);

  world.release('go');
  await app.atRest();
  await other.atRest();
  const lines = ['Mine → You said: Mine', 'Theirs → First half. Second half.', 'After it → You said: After it'];
  expect([app.lines, other.lines]).toEqual([lines, lines]);
  expect(world.received('session/load'), 'a viewer is never behind, so none was replaced').toHaveLength(1);
});

test('a message waits for a turn from elsewhere that has not said a word yet', async ({ world, app }) => {
  await app.ask('Mine');
  const other = await elsewhere(app);
  world.faults({
    turns: {
      Quiet: [
        { store: { role: 'user', content: 'Quiet' } },
        { until: 'go' },
        { say: 'Theirs.' },
        { store: { content: 'Theirs.' } },
      ],
    },
  });
  other.send('Quiet');
  await expect.poll(() => world.admissions().at(-1)).toMatchObject({ text: 'Quiet', status: 'started' });
  app.send('Next');
  await activityOf(app).toBe('following');
  world.release('go');
  await app.atRest();
  expect(app.lines.slice(1)).toEqual(['Quiet → Theirs.', 'Next → You said: Next']);
});

test('the words of a turn that was stopped elsewhere stay, though Hermes may not store them', async ({ app }) => {
  const other = await beginElsewhere(app);
  other.chat.command({ type: 'stop' });
  await app.atRest();
  expect((await app.relaunch()).lines[1]).toBe('Theirs → First half. (stopped)');
});

test('a finished subagent starts a turn with no prompt, which is drawn once', async ({ world, app }) => {
  await app.ask('Split #delegate1');
  expect(app.view.notice).toBe(null);
  await expect.poll(() => world.admissions().map(({ status }) => status)).toEqual(['terminal', 'terminal']);
  await app.atRest();
  await expect
    .poll(() => app.view.turns.map((turn) => [turn.prompt?.text || null, replyText(turn) !== '']))
    .toEqual([
      ['Split #delegate1', true],
      [null, true],
    ]);
});

test('a request of a turn from elsewhere can be answered here, and then leaves the other screen', async ({ app }) => {
  await app.ask('Mine');
  const other = await elsewhere(app);
  other.send('Clean #risky');
  await Promise.all([app, other].map((each) => activityOf(each).toBe('needs-you')));
  expect(app.view.requests).toMatchObject([{ kind: 'command', expiresAt: null }]);
  answerFirst(app, 'allow_once');
  await Promise.all([app.atRest(), other.atRest()]);
  expect([other.view.requests, toolCalls(other.view.turns[1]!)[0]?.status]).toEqual([[], 'done']);
  expect(app.world.received('answer'), 'the other client gave no answer of its own').toHaveLength(1);
});

test('a request outlasts the viewer, undenied, and the next viewer can answer it', async ({ world, app }) => {
  app.send('Clean #risky');
  await activityOf(app).toBe('needs-you');
  const { id } = app.view.requests[0]!;
  app.chat.command({ type: 'restart' });
  await expect.poll(() => app.view.requests.map((request) => request.id === id)).toEqual([false]);
  await expect.poll(() => app.view.open && toolCalls(app.view.open)).toMatchObject([{ status: 'waiting' }]);
  expect([world.received('answer'), app.view.turns]).toEqual([[], []]);
  answerFirst(app, 'allow_once');
  await app.atRest();
  expect(app.view.turns).toMatchObject([{ prompt: { text: 'Clean #risky' }, outcome: { type: 'done' } }]);
  expect(toolCalls(app.view.turns[0]!)).toMatchObject([{ status: 'done' }]);
});

test('a question is answered, skipped, stopped, or leaves when it is answered elsewhere', async ({ world, app }) => {
  const ask = async (text: string) => {
    app.send(text);
    await activityOf(app).toBe('needs-you');
    return app.view.questions[0]!;
  };
  const many = await ask('#askmany');
  expect(many).toMatchObject({ message: 'Which checks?', fields: [{ takesMany: true, choices: { length: 3 } }] });
  expect(() => app.chat.reply(many.id, {})).toThrow('needs an answer');
  app.chat.reply(many.id, { answer: ['Lint', 'Docs'] });
  await app.atRest();
  app.chat.reply((await ask('#askopen')).id, null);
  await app.atRest();
  await ask('#ask');
  app.chat.command({ type: 'stop' });
  await app.atRest();
  expect(world.received('answer').map(({ params }) => params)).toEqual([
    { action: 'accept', content: { answer: ['Lint', 'Docs'] } },
    { action: 'decline' },
    { action: 'cancel' },
  ]);

  const other = await elsewhere(app);
  await ask('#ask');
  await activityOf(other).toBe('needs-you');
  other.chat.reply(other.view.questions[0]!.id, { answer: ['Green'] });
  await app.atRest();
  expect([app.view.questions, world.received('answer').length]).toEqual([[], 4]);
});

test('a turn from elsewhere that stores no prompt does not take the place of our stopped one', async ({
  world,
  app,
}) => {
  holdTurn(world, 'Please continue the essay');
  app.send('Please continue the essay');
  await app.untilSaid('First half');
  app.chat.command({ type: 'stop' });
  await app.atRest();
  const other = await elsewhere(app);
  world.faults({ turns: { continue: [{ say: 'Other words.' }, { until: 'never' }] } });
  other.send('continue');
  await app.untilSaid('Other words');
  other.chat.command({ type: 'stop' });
  await app.atRest();
  expect((await app.relaunch()).lines[0]).toBe('Please continue the essay → First half. (stopped)');
});

test('a prompt waits for a slow ledger, and so takes no words of a turn from elsewhere', async ({ world, app }) => {
  await app.ask('Mine');
  const other = await elsewhere(app);
  const history = await app.workspace.context.hermes.history();
  const read = history.admissions.bind(history);
  history.admissions = (...args) => sleep(2500).then(() => read(...args));
  holdTurn(world, 'Theirs');
  other.send('Theirs');
  await other.untilSaid('First half');
  app.send('Next');
  await activityOf(app).toBe('following');
  history.admissions = read;
  world.release('go');
  await app.atRest();
  expect(app.lines.slice(1)).toEqual(['Theirs → First half. Second half.', 'Next → You said: Next']);
});

test('a turn whose Stop never reached the gateway shows its whole reply', async ({ world, app }) => {
  holdTurn(world, 'Long');
  app.send('Long');
  await app.untilSaid('First half');
  process.kill(world.received('session/prompt')[0]!.pid, 'SIGSTOP');
  app.chat.command({ type: 'stop' });
  app.chat.command({ type: 'restart' });
  await activityOf(app).toBe('following');
  world.release('go');
  await app.atRest();
  expect(app.lines).toEqual(['Long → First half. Second half.']);
});
