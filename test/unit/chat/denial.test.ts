// A reason goes to the model with its denial. With HERMES_BIN set, these run on that Hermes, plain and extended.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished } from 'vitest';
import { waitsForUser } from '#shared/chat';
import { toolCalls, type Turn } from '#shared/transcript/model';
import { type HermesChoice, LATER_RELEASES, STAND_IN_RELEASES, useHermes } from '../../support/any-hermes';
import { choose, nextRequest, PATIENTLY } from '../../support/asking';
import { describeExtended } from '../../support/extended';
import { Headless } from '../../support/headless';
import { test as base } from '../../support/unit';
import type { World } from '../../support/world';

const CHOICES: HermesChoice[] = process.env.HERMES_BIN ? ['real'] : [...STAND_IN_RELEASES, ...LATER_RELEASES];
const SETUPS = [
  ...CHOICES.map((choice) => ({ choice, extended: false })),
  { choice: CHOICES[0]!, extended: true },
] as const;

const REASON = '/reset <b>is "not" it</b>\n2 先备份';
const CLEAR = 'Clear the build folder #risky';

const guidanceIn = ({ parts }: Turn) => parts.flatMap((part) => (part.type === 'guidance' ? part.text : []));

/** What followed the model's first call of a tool, when it was next asked in the conversation with that start. */
function afterFirstCall(world: World, prompt: string, results = 1) {
  const { messages = [] } =
    world.model
      .calls()
      .filter((call) => call.messages[0]?.content === prompt)
      .find((call) => call.messages.filter(({ role }) => role === 'tool').length >= results) ?? {};
  return messages
    .slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1)
    .map(({ content }) => content)
    .join('\n');
}

describe.for(SETUPS)('$choice, extended: $extended', { timeout: 600_000 }, ({ choice, extended }) => {
  const test = base.extend<{ app: Headless }>({
    app: async ({ world }, use) => {
      onTestFinished((await useHermes(world, choice, { extended })).stop);
      world.write('project/build/out', '');
      world.write('project/notes.txt', 'alpha\nbeta\ngamma\n');
      await use(new Headless(world));
    },
  });

  test('the model gets the reason with the denied command, once, and the transcript keeps it', async ({
    world,
    app,
  }) => {
    app.send('Clean #risky');
    await choose(app, 'deny', REASON);
    await app.atRest();
    const said = `I denied that command: ${REASON}`;
    expect(afterFirstCall(world, 'Clean #risky')).toContain('BLOCKED');
    expect(afterFirstCall(world, 'Clean #risky')).toContain(said);
    expect([world.model.prompts(), existsSync(join(world.project, 'build'))]).toEqual([['Clean #risky'], true]);
    const again = await app.relaunch();
    expect(again.lines).toEqual(['Clean #risky → That is all for the build folder.']);
    expect(again.view.turns.map(guidanceIn)).toEqual([[said]]);
    expect(toolCalls(again.view.turns[0]!)).toMatchObject([{ status: 'denied' }]);
  });

  test('the model gets the reason with the last, denied edit, and it is not sent again', async ({ world, app }) => {
    app.send('Fix #edit');
    await choose(app, 'allow_once');
    await choose(app, 'deny', 'No new files');
    await app.atRest();
    const said = 'I denied the edit of new.txt: No new files';
    expect(afterFirstCall(world, 'Fix #edit', 2)).toMatch(new RegExp(`approval denied[^]*${said}`));
    expect([world.model.prompts(), app.view.turns.map(guidanceIn)]).toEqual([['Fix #edit'], [[said]]]);
  });

  test('a reason for a request that is over goes back to the composer', async ({ app }) => {
    app.send('Clean #risky');
    const { id } = await choose(app, 'deny');
    app.chat.command({ type: 'answered', requestId: id, optionId: 'deny', reason: 'Too late' });
    await app.atRest();
    expect(app.view.outbox).toMatchObject([{ message: { text: 'Too late' }, state: 'returned' }]);
  });
});

describeExtended((test) => {
  test('a subagent gets the reason for its own denial, and its parent does not', async ({ world, open }) => {
    world.write('project/build/out', '');
    const app = await open();
    app.send('Clean #delegaterisky');
    await nextRequest(app);
    await expect.poll(() => app.view.work.subagents.map((one) => waitsForUser(one, app.view))).toEqual([true]);
    await choose(app, 'deny', 'Keep it');
    expect(waitsForUser(app.view.work.subagents[0]!, app.view)).toBe(false);
    await expect
      .poll(() => afterFirstCall(world, CLEAR), PATIENTLY)
      .toMatch(/BLOCKED[^]*I denied that command: Keep it/);
    await expect.poll(() => app.view.work.isRunning, PATIENTLY).toBe(false);
    await app.atRest();
    expect(world.model.prompts().join()).not.toContain('Keep it');
    expect((await app.relaunch()).view.turns[0]?.note).toBe("You denied a subagent's command: Keep it");
  });
});

base('a reason that cannot go with its denial is the next message', async ({ world }) => {
  const options = [{ optionId: 'no', kind: 'reject_once', name: 'No' }];
  const toolCall = { toolCallId: 'a', kind: 'execute', rawInput: { command: 'rm x' } };
  world.faults({
    turns: {
      Go: [
        { ask: { options, toolCall, _meta: { petasos: { subagent: 'Gone' } } } },
        { until: 'end' },
        { say: 'Done' },
        { answer: { stopReason: 'end_turn' } },
      ],
    },
  });
  const app = new Headless(world);
  app.send('Go');
  await choose(app, 'no', 'Keep it');
  const text = "I denied a subagent's command: Keep it";
  await expect.poll(() => app.view.outbox).toMatchObject([{ message: { text }, state: 'waiting' }]);
  world.release('end');
  await expect.poll(() => world.model.prompts()).toEqual([text]);
});
