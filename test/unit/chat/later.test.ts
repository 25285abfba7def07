// What holds on each of the two designs of Hermes after 0.20.
import { describe, expect } from 'vitest';
import { toolCalls } from '#shared/transcript/model';
import { LATER_RELEASES } from '../../support/any-hermes';
import { Headless } from '../../support/headless';
import { test as base } from '../../support/unit';

const chunk = (text: string, messageId: string) => ({
  update: { sessionUpdate: 'agent_message_chunk', messageId, content: { type: 'text', text } },
});

describe.for(LATER_RELEASES)('on Hermes %s', (release) => {
  const test = base.extend<{ app: Headless }>({
    app: async ({ world }, use) => {
      world.use(release);
      const app = new Headless(world);
      await use(app);
      await app.quit();
    },
  });

  test.for([
    [401, 'bad-key', 'The API key for the provider is missing or was rejected.'],
    [403, 'provider', expect.stringMatching(/^The provider refused: .*your region/)],
    [429, 'rate-limit', "The provider's rate limit was reached."],
  ] as const)(
    'a %i fails the turn by its cause, pauses the queue, and restarts nothing',
    async ([status, kind, cause], { world, app }) => {
      app.send(`Try #status${status}`);
      app.send('Queued');
      await app.atRest();
      expect(app.view).toMatchObject({
        turns: [{ parts: [], outcome: { type: 'failed', failure: { kind, cause } } }],
        outbox: [{ state: 'held' }],
      });
      expect(world.received('session/load')).toEqual([]);
      expect((await app.relaunch()).view.turns).toMatchObject([{ parts: [], outcome: { type: 'failed' } }]);
    },
  );

  test('a request has no countdown, and leaves with no answer from us once Hermes has stopped waiting', async ({
    world,
    app,
  }) => {
    world.faults({ permissionMs: 300 });
    const limits = new Set<number | null>();
    app.chat.changed.add(({ requests }) => requests.forEach(({ expiresAt }) => limits.add(expiresAt)));
    await app.ask('Clean #risky');
    expect([[...limits], app.view.requests, world.received('answer')]).toEqual([[null], [], []]);
    expect(toolCalls(app.view.turns[0]!)).toMatchObject([{ status: 'expired' }]);
  });

  test('a call is titled by what it acts on', async ({ app }) => {
    await app.ask('Look #tools');
    expect(toolCalls(app.view.turns[0]!)).toContainEqual(expect.objectContaining({ kind: 'read', title: 'notes.txt' }));
  });

  test('a new messageId starts a paragraph, a rewritten reply replaces the first, and an unknown update is ignored', async ({
    world,
    app,
  }) => {
    const draft = [chunk('The answer is ', 'c'), chunk('forty-two.', 'c')];
    const unknown = { update: { sessionUpdate: 'mood_update', content: { type: 'text', text: 'Cheerful' } } };
    world.faults({
      turns: {
        Two: [chunk('Do', 'a'), chunk('ne.', 'a'), unknown, chunk('## Checked', 'b')],
        Plugin: [...draft, chunk('Note: The answer is forty-two. (signed)', 'c')],
      },
    });
    await app.ask('Two', 'Plugin');
    expect(app.lines).toEqual(['Two → Done.\n\n## Checked', 'Plugin → Note: The answer is forty-two. (signed)']);
  });

  test('a reply that only looks like an error stays a reply', async ({ world, app }) => {
    const say = 'The build is fixed.\n\nDetails: a missing import.';
    world.faults({ turns: { Fix: [{ say }, { answer: { stopReason: 'end_turn' } }] } });
    await app.ask('Fix');
    expect(app.lines).toEqual([`Fix → ${say}`]);
  });

  test('a turn that fails after some words keeps them, and pauses the queue', async ({ world, app }) => {
    world.faults({
      replies: {
        Look: [
          { text: 'Let me look.', calls: [{ name: 'terminal', args: { command: 'echo ok' } }] },
          { httpStatus: 429 },
        ],
      },
    });
    app.send('Look');
    app.send('Queued');
    await app.atRest();
    expect([app.lines, app.view.outbox[0]?.state]).toEqual([['Look → Let me look. (failed)'], 'held']);
  });

  test('a chat that has had only a command goes on after a restart', async ({ world, app }) => {
    await app.ask('/version');
    await app.restartAgent();
    await app.ask('Hello');
    const again = await app.relaunch();
    await again.ask('Again');
    expect(again.lines.slice(1)).toEqual(['Hello → You said: Hello', 'Again → You said: Again']);
    expect(world.rows(again.view.sessionId!)).toHaveLength(4);
  });

  test('no fault of an old release is warned of, whatever version it gives', async ({ app }) => {
    await app.ask('Hello');
    expect(app.view.session).toMatchObject({ faults: [], isViewer: release === 'gateway' });
  });
});
