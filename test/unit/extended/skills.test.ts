import { rmSync } from 'node:fs';
import { expect } from 'vitest';
import { describeExtended } from '../../support/extended';
import { installSkill } from '../../support/skills';
import { bubbles, listed, returned, submit, type } from '../../support/typing';

const SOON = { timeout: 60_000 };

describeExtended((test) => {
  test('a skill reaches the model whole, and is one turn with the typed words, also after a restart', async ({
    world,
    open,
  }) => {
    installSkill(world, 'tidy');
    const app = await open();
    await expect.poll(() => listed(app, 'tidy'), SOON).toMatchObject({ kind: 'skill', description: 'About tidy' });
    expect(listed(app, 'plan')).toMatchObject({ kind: 'skill' });

    const typed = ['/tidy the hall', '/TIDY\n\nthe loft\n\nand the stairs', '/tidy', 'Thanks'];
    await type(app, ...typed);
    expect(world.model.prompts()).toEqual([
      expect.stringMatching(/^\[IMPORTANT: .*"tidy".*Rules of tidy\..*: the hall$/s),
      expect.stringMatching(/Rules of tidy\..*: the loft\n\nand the stairs$/s),
      expect.stringContaining('Rules of tidy.'),
      'Thanks',
    ]);
    expect(bubbles(app)).toEqual(typed);

    const sessionId = app.view.sessionId!;
    const again = await app.relaunch();
    await type(again, 'Once more');
    expect(bubbles(again)).toEqual([...typed, 'Once more']);
    expect(world.model.lastSeen()[0]).toBe(`user: ${world.model.prompts()[0]}`);
    await again.quit();
    const unwatched = await open({ chatId: sessionId, store: 'other.db' });
    expect(bubbles(unwatched)).toEqual([
      '/tidy the hall',
      '/tidy the loft\n\nand the stairs',
      '/tidy',
      'Thanks',
      'Once more',
    ]);
  });

  test('a skill takes attachments, waits in the queue, and is never guidance', async ({ world, open }) => {
    installSkill(world, 'tidy');
    const app = await open();
    const carried = { type: 'carry-over', id: 'c', text: 'We chose green.', fromChatId: 'a', fromTitle: 'A' } as const;
    const file = { type: 'file', id: 'f', name: 'notes.txt', path: '/notes.txt' } as const;
    await submit(app, '/tidy', { attachments: [carried, file] });
    await app.atRest();
    await submit(app, '/tidy #slow40');
    await app.untilSaid(' ');
    expect(app.view.open?.prompt?.text).toBe('/tidy #slow40');
    expect([await submit(app, '/steer /tidy one'), await submit(app, '/queue /tidy two')]).toEqual([
      { type: 'done' },
      { type: 'done' },
    ]);
    await app.atRest();
    expect(world.model.prompts()).toEqual(
      [
        /^This continues.*We chose green.*Rules of tidy.*Attached file: \/notes.txt$/s,
        /Rules of tidy.*#slow40$/s,
        /Rules of tidy.*one$/s,
        /Rules of tidy.*two$/s,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
    expect(bubbles(app)).toEqual(['/tidy', '/tidy #slow40', '/tidy one', '/tidy two']);
  });

  test('skills come and go without a restart', async ({ world, open }) => {
    const app = await open();
    const { agent } = app.view;
    const [first, second] = [installSkill(world, 'first'), installSkill(world, 'second')];
    await type(app, '/first now');
    expect(listed(app, 'second')).toMatchObject({ kind: 'skill' });

    rmSync(second);
    app.chat.relistCommands();
    await expect.poll(() => listed(app, 'second'), SOON).toBeUndefined();
    rmSync(first);
    await type(app, '/first again');
    expect(app.view.notice).toMatchObject({ failure: { cause: 'The skill /first is no longer installed.' } });
    expect([returned(app), world.model.prompts(), app.view.agent]).toEqual([
      ['/first again'],
      [expect.stringContaining('Rules of first.')],
      agent,
    ]);
  });

  test("a command of the CLI's alone is kept back, and other text with a slash goes to the model", async ({
    world,
    open,
  }) => {
    const app = await open();
    for (const command of ['/rollback 2', '/CRON list', '/snap']) {
      expect(await submit(app, command)).toEqual({ type: 'kept' });
      expect(app.view.notice).toEqual({ type: 'terminal-only', command });
    }
    expect(await submit(app, '/queue /personality pirate')).toEqual({ type: 'kept' });
    expect(await submit(app, '/export')).toMatchObject({ type: 'action' });
    expect(await submit(app, '/compress')).toMatchObject({ type: 'confirm' });
    // As a message that was queued before anything was known.
    await app.ask('/rollback');
    expect([returned(app), app.view.notice]).toEqual([['/rollback'], { type: 'terminal-only', command: '/rollback' }]);

    await type(app, '/v', '/tmp is full', '/cron/jobs.json is long');
    expect(world.model.prompts()).toEqual(['/tmp is full', '/cron/jobs.json is long']);
    expect(bubbles(app)).toEqual(['/version', '/tmp is full', '/cron/jobs.json is long']);
  });

  test('without the extension, a skill says why it is missing, and the CLI keeps /undo', async ({ world, open }) => {
    world.write('.hermes/skills/folder/SKILL.md', '\ufeff---\r\nname: "My_Notes"\r\ndescription: Notes\r\n---\r\nText');
    world.write('.hermes/skill-bundles/all.yml', 'skills: [My_Notes]');
    const app = await open({ settings: { useExtension: false } });
    for (const name of ['my-notes', 'all']) {
      await type(app, `/${name} today`);
      expect(app.view.notice).toMatchObject({
        failure: { cause: expect.stringMatching(`^/${name} is a skill.* switched off in Settings`) },
      });
    }
    expect([await submit(app, '/undo'), await submit(app, '/rollback')]).toEqual([{ type: 'kept' }, { type: 'kept' }]);
    await type(app, '/folder is no skill');
    expect([returned(app), world.model.prompts()]).toEqual([
      ['/all today', '/my-notes today'],
      ['/folder is no skill'],
    ]);
  });
});
