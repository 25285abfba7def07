import { expect } from 'vitest';
import { forkChat } from '#main/chat/forks';
import { describeExtended, IS_REAL } from '../../support/extended';
import type { Headless } from '../../support/headless';
import { signal } from '../../support/unit';
import type { World } from '../../support/world';

const PIXEL =
  'data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

const CONFIG = '.hermes/config.yaml';

const echoed = (...prompts: string[]) => prompts.map((text) => `${text} → You said: ${text}`);

const promptsSeen = (world: World) =>
  world.model.lastSeen().flatMap((line) => (line.startsWith('user: ') ? line.slice('user: '.length) : []));

function letGoOfIdleChats({ workspace, chat }: Pick<Headless, 'workspace' | 'chat'>) {
  const watch = new AbortController();
  workspace.watch(chat, watch.signal);
  watch.abort();
}

describeExtended((test) => {
  test('an edit takes back that turn and all later ones, for good, with no restart', async ({ world, open }) => {
    const app = await open();
    await app.ask('One', 'Two #tools', 'Three');
    const { agent } = app.view;
    await app.edit(1, 'Deux');
    expect([app.lines, promptsSeen(world)]).toEqual([echoed('One', 'Deux'), ['One', 'Deux']]);
    await app.ask('Trois');
    expect(app.view.agent).toBe(agent);

    const again = await app.relaunch();
    await again.ask('Quatre');
    const all = ['One', 'Deux', 'Trois', 'Quatre'];
    expect([again.lines, promptsSeen(world)]).toEqual([echoed(...all), all]);

    await again.edit(0, 'Un');
    expect([again.lines, world.model.lastSeen()]).toEqual([echoed('Un'), ['user: Un']]);
    expect(world.query('PRAGMA integrity_check')).toEqual([{ integrity_check: 'ok' }]);
  });

  test('Ask again puts the prompt and its image once, and earlier images stay', async ({ world, open }) => {
    if (IS_REAL) world.write(CONFIG, world.read(CONFIG).replace('api_key:', 'supports_vision: true, api_key:'));
    const app = await open();
    for (const text of ['First', 'Second']) {
      app.chat.send({ id: text, text, attachments: [{ type: 'image', id: text, name: 'dot.png', url: PIXEL }] });
      await app.atRest();
    }
    const seen = world.model.lastSeen();
    expect(promptsSeen(world)).toEqual(['First\n[screenshot]', 'Second\n[screenshot]']);
    await app.askAgain();
    await app.askAgain();
    expect([world.model.prompts().length, world.model.lastSeen()]).toEqual([4, seen]);
    expect(app.view.turns.map(({ prompt }) => [prompt?.text, prompt?.attachments?.length])).toEqual([
      ['First', 1],
      ['Second', 1],
    ]);
  });

  test('a retry of a failed turn leaves one prompt', async ({ world, open }) => {
    const app = await open();
    await app.ask('One', 'Two #status401');
    await app.askAgain();
    expect([app.lines, promptsSeen(world)]).toEqual([
      [...echoed('One'), 'Two #status401 → (failed)'],
      ['One', 'Two #status401'],
    ]);
  });

  test('a prompt that Hermes joined in memory to a failed one leaves the model too', async ({ world, open }) => {
    const app = await open();
    await app.ask('One #status401', 'Two\n\n#markdown');
    await app.edit(1, 'Deux #tools');
    expect(promptsSeen(world)).toEqual(['One #status401\n\nDeux #tools']);
    await app.ask('/retry');
    expect(promptsSeen(world)).toEqual(['One #status401\n\nDeux #tools']);
  });

  test('after a turn that died with its agent, Ask again leaves each row and each turn once', async ({
    world,
    open,
  }) => {
    const app = await open();
    await app.ask('Go');
    app.send('Count #slow4000');
    await app.untilSaid('w1');
    await app.restartAgent();
    await app.ask('Go', 'Go');
    await app.askAgain();
    const stored = world.rows(app.view.sessionId!).flatMap(({ role, content }) => (role === 'user' ? content : []));
    const prompts = ['Go', 'Count #slow4000', 'Go', 'Go'];
    expect([stored, app.view.turns.map(({ prompt }) => prompt?.text)]).toEqual([prompts, prompts]);
  });

  test("a subagent's result outlasts a rewind, unless the turn that started it goes too", async ({ world, open }) => {
    const app = await open();
    const reports = () => promptsSeen(world).filter((text) => text.startsWith('[ASYNC DELEGATION')).length;
    await app.ask('Go #delegate6', 'Two');
    await expect.poll(() => app.view.turns, { timeout: 120_000 }).toHaveLength(3);
    await app.edit(
      app.view.turns.findIndex(({ prompt }) => prompt?.text === 'Two'),
      'Deux',
    );
    expect([app.view.turns.length, reports()]).toEqual([3, 1]);
    await app.edit(0, 'Stay');
    expect([app.lines, reports()]).toEqual([echoed('Stay'), 0]);
  });

  test('a failed prompt that a load joined to the edited one stays in the transcript', async ({ world, open }) => {
    const first = await open();
    await first.ask('One #status401', 'Two');
    const app = await first.relaunch();
    await app.edit(1, 'Deux');
    expect(world.model.lastSeen().join()).not.toContain('Two');
    const lines = ['One #status401 → (failed)', ...echoed('Deux')];
    expect([app.lines, (await app.relaunch()).lines]).toEqual([lines, lines]);
  });

  test('typed /undo and /retry take turns back too', async ({ world, open }) => {
    const app = await open();
    await app.ask('/undo', 'One', 'Two', 'Three', '/undo 2', '/retry');
    expect(world.model.lastSeen()).toEqual(['user: One']);
    expect(app.lines).toEqual([
      '/undo → There is no turn to take back.',
      '/undo 2 → Took back 2 turns.',
      ...echoed('One'),
    ]);
  });

  test('an edit never removes more turns than the user was told', async ({ world, open }) => {
    const app = await open();
    await app.ask('One');
    const [{ id }] = app.view.turns as [{ id: string }];
    await app.chat.handOver('cli', async () => undefined);
    app.send('Two');
    app.chat.send({ id: 'edit', text: 'Un', replaces: id });
    await app.chat.handBack();
    await app.atRest();
    expect([app.lines, world.model.prompts()]).toEqual([echoed('One', 'Two'), ['One', 'Two']]);
    expect(app.view.outbox).toMatchObject([{ state: 'returned', message: { text: 'Un' } }]);
    expect(app.view.notice).toMatchObject({ failure: { cause: 'The chat has changed since you sent this.' } });

    app.chat.takeBack(['edit'], { text: 'Un', attachments: [] });
    expect((await app.relaunch()).view.editing).toEqual({ turnId: id, removes: 2, whyNot: null });
  });

  test('a fork has the turns up to its own, and leaves the original as it was', async ({ world, open }) => {
    const app = await open();
    await app.ask('One', 'Two #tools', 'Three');
    const rows = world.rows(app.view.sessionId!);
    const { id } = await forkChat(app.workspace, app.chat, signal, { turnId: app.view.turns[1]!.id, side: 'after' });
    const fork = await open({ chatId: id, store: 'other.db' });
    await fork.ask('Drei');
    expect(promptsSeen(world)).toEqual(['One', 'Two #tools', 'Drei']);
    expect(world.model.lastSeen().filter((line) => line.startsWith('tool: '))).toHaveLength(4);
    expect([fork.view.turns.length, app.view.turns.length, world.rows(app.view.sessionId!)]).toEqual([3, 3, rows]);
  });

  test('a fork works though idle chats are let go of while it is made', async ({ open }) => {
    const app = await open();
    await app.ask('One', 'Two');
    const tidying = setInterval(() => letGoOfIdleChats(app), 1);
    const point = { turnId: app.view.turns[0]!.id, side: 'after' } as const;
    const fork = await forkChat(app.workspace, app.chat, signal, point).finally(() => clearInterval(tidying));
    expect(app.workspace.chats.includes(fork)).toBe(true);
    fork.send({ id: 'sent', text: 'Zwei' });
    await expect.poll(() => fork.view.turns, { timeout: 120_000 }).toHaveLength(2);
  });

  test('a chat that nobody watches is held while it is forked, and no longer', async ({ world, open }) => {
    world.seed('earlier', ['One', 'You said: One']);
    const app = await open();
    const { workspace } = app;
    const tidying = setInterval(() => letGoOfIdleChats(app), 1);
    const [original, wasHeld] = await workspace
      .withChat('earlier', async (chat) => {
        await forkChat(workspace, chat, signal);
        return [chat, workspace.chats.includes(chat)] as const;
      })
      .finally(() => clearInterval(tidying));
    letGoOfIdleChats(app);
    expect([wasHeld, workspace.chats.includes(original)]).toEqual([true, false]);
  });

  test('from before a reset there is no way back, and a fork gets the turns as text', async ({ world, open }) => {
    const app = await open();
    await app.ask('One', 'Two', '/reset', 'Three');
    const turnId = app.view.turns[1]!.id;
    expect(() => app.chat.send({ id: 'edit', text: 'Deux', replaces: turnId })).toThrow('word for word');

    const afterTwo = await forkChat(app.workspace, app.chat, signal, { turnId, side: 'after' });
    expect(afterTwo.draft.attachments).toMatchObject([{ text: expect.stringMatching(/You said: Two$/) }]);

    app.chat.saveDraft({ text: 'Deux' });
    const fork = await forkChat(app.workspace, app.chat, signal, { turnId, side: 'before' });
    fork.send({ id: 'sent', ...fork.draft }, true);
    await expect.poll(() => fork.view.turns, { timeout: 120_000 }).toHaveLength(1);
    expect(world.model.lastSeen()).toEqual([
      expect.stringMatching(/User: One\n\nHermes: You said: One\n\n---\n\nDeux$/),
    ]);
  });

  test('with the extension off, an edit says why not, and Ask again is one more turn', async ({ world, open }) => {
    const app = await open({ settings: { useExtension: false } });
    await app.ask('One', 'Two');
    app.chat.saveDraft({ text: 'Un', replaces: app.view.turns[0]!.id });
    expect(app.view.editing).toMatchObject({ removes: 2, whyNot: expect.stringContaining('switched off in Settings') });
    await app.askAgain();
    expect([app.lines, promptsSeen(world)]).toEqual([echoed('One', 'Two', 'Two'), ['One', 'Two', 'Two']]);
    expect(app.view.notice).toMatchObject({ text: expect.stringContaining('switched off in Settings') });
  });
});
