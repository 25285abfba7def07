import { execFile } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import { listChats } from '#main/chat/offline';
import { describeExtended } from '../../support/extended';
import type { Headless } from '../../support/headless';
import { signal } from '../../support/unit';
import type { World } from '../../support/world';

function run(world: World, program: string, args: string[]) {
  const running = promisify(execFile)(program, args, {
    cwd: world.project,
    env: { HOME: world.home, PATH: '/usr/bin:/bin' },
  });
  running.child.stdin?.end();
  return running;
}

const cli = (world: World, ...args: string[]) => run(world, process.env.HERMES_BIN!, ['chat', '-Q', ...args]);

/** No bot or scheduler runs here, so their sessions are written with Hermes's own class. */
function withDatabase(world: World, code: string) {
  const python = join(realpathSync(process.env.HERMES_BIN!), '../python');
  return run(world, python, ['-P', '-c', `from hermes_state import SessionDB\ndb = SessionDB()\n${code}\ndb.close()`]);
}

const everything = (world: World, id: string) => [
  world.query('SELECT * FROM sessions WHERE id = ?', id),
  world.query('SELECT * FROM messages WHERE session_id = ?', id),
];

const promptsSeen = (world: World) => world.model.lastSeen().filter((line) => line.startsWith('user: '));

const listed = async ({ workspace }: Headless) =>
  (await listChats(workspace.context, { limit: 10, automated: true }, signal)).chats;

describeExtended((test) => {
  test("a CLI chat goes on with its whole history, and Hermes's CLI resumes it after a rewind", async ({
    world,
    open,
  }) => {
    await cli(world, '-q', 'Look #tools');
    const [{ id }] = world.query("SELECT id FROM sessions WHERE source = 'cli'") as [{ id: string }];
    const before = everything(world, id);
    const app = await open({ chatId: id });
    app.chat.saveDraft({ text: 'T' });
    await expect.poll(() => app.view.agent.type, { timeout: 120_000 }).toBe('parked');
    expect([app.view.copy, world.query('SELECT id FROM sessions')]).toEqual([{ whyNot: null }, [{ id }]]);

    await app.ask('Two');
    expect(promptsSeen(world)).toEqual(['user: Look #tools', 'user: Two']);
    expect(world.model.lastSeen().filter((line) => line.startsWith('tool: '))).toHaveLength(4);
    expect((await listed(app)).map(({ sessionId }) => sessionId)).toEqual([app.view.sessionId]);

    const again = await app.relaunch();
    await again.edit(1, 'Deux');
    expect([again.view.copy, again.view.turns.map(({ prompt }) => prompt?.text)]).toEqual([
      null,
      ['Look #tools', 'Deux'],
    ]);
    const copyId = again.view.sessionId!;
    await again.quit();
    await cli(world, '--resume', copyId, '-q', 'Trois');
    expect(promptsSeen(world)).toEqual(['user: Look #tools', 'user: Deux', 'user: Trois']);
    expect(everything(world, id)).toEqual(before);
    expect(world.query('PRAGMA integrity_check')).toEqual([{ integrity_check: 'ok' }]);
  });

  test.for(['telegram', 'cron'])(
    'a %s chat keeps its title, and is listed again if it goes on there',
    async (source, { world, model, open }) => {
      await withDatabase(
        world,
        `db.create_session('there', '${source}', system_prompt='You are on a phone.')
db.set_session_title('there', 'Trip')
db.append_message('there', 'user', 'Book it', platform_message_id='7')
db.append_message('there', 'assistant', 'Booked')`,
      );
      const before = everything(world, 'there');
      const app = await open({ chatId: 'there' });
      await app.ask('When?');
      expect(world.model.lastSeen()).toEqual(['user: Book it', 'assistant: Booked', 'user: When?']);
      expect(JSON.stringify(model.requests.at(-1))).not.toContain('on a phone');
      expect([app.lines, everything(world, 'there')]).toEqual([
        ['Book it → Booked', 'When? → You said: When?'],
        before,
      ]);
      expect([app.view.title, (await listed(app)).map(({ title }) => title)]).toEqual(['Trip', ['Trip']]);

      await withDatabase(world, "db.append_message('there', 'user', 'Cancel it')");
      expect((await listed(app)).map((chat) => chat.source)).toEqual([source, 'acp']);
    },
  );

  test('a compacted chat goes on from its summary, and its older turns stay on screen', async ({ world, open }) => {
    await withDatabase(
      world,
      `db.create_session('there', 'telegram')
for role, text in [('user', 'Old'), ('assistant', 'Older')]: db.append_message('there', role, text)
db.end_session('there', 'compression')
db.create_session('next', 'telegram', parent_session_id='there')
for role, text in [('user', 'New'), ('assistant', 'Newer')]: db.append_message('next', role, text)`,
    );
    const app = await open({ chatId: 'there' });
    await app.ask('Go');
    expect(promptsSeen(world)).toEqual(['user: New', 'user: Go']);
    expect((await app.relaunch()).lines).toEqual(['Old → Older (forgotten)', 'New → Newer', 'Go → You said: Go']);
  });

  test('an edit finds its turn in the copy of a compacted chat that repeats one prompt', async ({ world, open }) => {
    await withDatabase(
      world,
      `def turn(id, reply): db.append_message(id, 'user', 'continue'); db.append_message(id, 'assistant', reply)
db.create_session('there', 'cli'); turn('there', 'A')
db.end_session('there', 'compression')
db.create_session('next', 'cli', parent_session_id='there'); turn('next', 'B'); turn('next', 'C')`,
    );
    const app = await open({ chatId: 'there' });
    await app.edit(1, 'Stop');
    expect(app.lines).toEqual(['continue → A (forgotten)', 'Stop → You said: Stop']);

    await withDatabase(world, `db.delete_session('${app.view.sessionId}')`);
    expect((await listed(app)).map(({ sessionId }) => sessionId)).toEqual(['there']);
  });

  test('after a rewind the model can read again a file that it had read', async ({ world, open }) => {
    const app = await open();
    await app.ask('Look #tools');
    await app.askAgain();
    expect(world.model.lastSeen().find((line) => line.includes('alpha'))).toMatch(/^tool: /);
  });
});
