import { randomUUID } from 'node:crypto';
import { expect } from 'vitest';
import { toMarkdown } from '#shared/transcript/to-markdown';
import { delegate } from '../../../src/main/demo/scripts';
import { lastResult, nextQuestion, PATIENTLY, reply, stop } from '../../support/asking';
import { describeExtended } from '../../support/extended';
import { addSkillWithKey, filesWith, mockSudo, sha256 } from '../../support/secrets';

describeExtended((test) => {
  test('the sudo password can be skipped, stopped, mistyped and given, and reaches only sudo', async ({
    world,
    model,
    open,
  }) => {
    const password = mockSudo(world);
    const app = await open();
    async function exchange(answer: string[] | null) {
      app.send('#sudo');
      const question = await reply(app, answer);
      await app.atRest();
      return [question, lastResult(world)];
    }

    expect(await exchange(null)).toMatchObject([
      { message: 'Your sudo password\nIt is needed to run:\nsudo true', fields: [{ isMasked: true }] },
      expect.stringContaining('a password is required'),
    ]);
    app.send('#sudo');
    await nextQuestion(app);
    await stop(app);
    expect([app.lines.at(-1), app.view.questions]).toEqual(['#sudo → (stopped)', []]);

    const mistyped = randomUUID();
    expect((await exchange([mistyped]))[1]).toContain('incorrect password');
    expect((await exchange([password]))[1]).toContain('let in');
    await app.ask('#sudo');
    expect(lastResult(world)).toContain('let in');

    const elsewhere = JSON.stringify([model.requests, app.view, toMarkdown(app.view.turns, { toolOutput: true })]);
    // Without the characters that JSON or a shell would write in another way.
    for (const secret of [mistyped, password.split(' ')[1]!]) {
      expect(filesWith(world, secret)).toEqual([]);
      expect(elsewhere).not.toContain(secret);
    }
  });

  test('a subagent asks for the password under its goal, after the turn', async ({ world, model, open }) => {
    const password = mockSudo(world);
    const goal = 'Install it #sudo';
    model.scripts.hand = () => [delegate({ goal }), { text: 'Handed over.' }];
    const app = await open();
    app.send('#hand');
    await expect.poll(() => app.lines, PATIENTLY).toEqual(['#hand → Handed over.']);
    expect(await reply(app, [password])).toMatchObject({ subagent: goal });
    await expect.poll(() => JSON.stringify(world.model.calls()), PATIENTLY).toContain('let in');
  });

  test("a skill's key can be skipped, stopped and given, and is kept in .env alone", async ({ world, model, open }) => {
    addSkillWithKey(world);
    const key = randomUUID();
    const command = 'printf %s "$FORECAST_KEY" | sha256sum';
    model.scripts.use = () => [{ calls: [{ name: 'terminal', args: { command } }] }, { text: 'Used.' }];
    const app = await open();

    app.send('#key');
    expect(await reply(app, null)).toMatchObject({
      message: expect.stringMatching(/^The skill "forecast" needs a key\nThe key of your[^]*account page[^]*\.env\.$/),
      fields: [{ label: 'FORECAST_KEY', isMasked: true }],
    });
    await app.atRest();
    expect(lastResult(world)).toContain('"setup_skipped": true');

    app.send('#key');
    await nextQuestion(app);
    await stop(app);
    expect([app.lines.at(-1), app.view.questions]).toEqual(['#key → (stopped)', []]);

    app.send('#key');
    await reply(app, [` ${key} `]);
    await app.atRest();
    expect(lastResult(world)).toContain('"setup_needed": false');
    await app.ask('#use');
    expect(lastResult(world)).toContain(sha256(key));

    expect(filesWith(world, key)).toEqual(['.hermes/.env']);
    expect(JSON.stringify([model.requests, app.view])).not.toContain(key);
  });
});
