// The files in fixtures/format-1 are what the app at commit 146eb4b left when it was killed in the middle of a reply.
import { spawnSync } from 'node:child_process';
import { copyFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { build } from 'vite';
import { expect, onTestFinished } from 'vitest';
import { z } from 'zod';
import { ServerList } from '#main/desktop/server-list';
import { Database } from '#main/store/database';
import { MIGRATIONS } from '#main/store/migrations';
import { Store } from '#main/store/store';
import { imagesOf, toolCalls } from '#shared/transcript/model';
import { alias } from '../../../aliases';
import { Headless } from '../../support/headless';
import { test } from '../../support/unit';
import { ROOT, type World } from '../../support/world';

const SESSION = 'd9590536-accc-419a-84ba-32c441a41178';

const LINES = [
  expect.stringMatching(/^What is this\? → You said: What is this\?/),
  'Check #tools → Let me look.\n\nThe notes have three lines.',
  '/version → A scripted stand-in for Hermes Agent',
  'Fail #status401 → (failed)',
  'Recovered → You said: Recovered',
  'Cut me off → Half a reply (cut)',
];

function install(world: World) {
  const path = join(world.home, 'petasos.db');
  copyFileSync(join(ROOT, 'test/fixtures/format-1/petasos.db'), path);
  copyFileSync(join(ROOT, 'test/fixtures/format-1/state.db'), join(world.hermesHome, 'state.db'));
  return path;
}

async function expectWhole(world: World) {
  const app = new Headless(world, { chatId: SESSION });
  expect(app.lines, 'before any row is read').toEqual(LINES);
  await app.atRest();
  const { turns, outbox, history } = app.view;
  expect([app.lines, history.failure]).toEqual([LINES, null]);
  expect(toolCalls(turns[1]!).map(({ status }) => status)).toEqual(['done', 'done', 'done', 'failed']);
  expect([app.chat.draft.text, outbox.map(({ message }) => message.text)]).toEqual(['A draft', ['Queued words']]);
  expect([turns[0]!.prompt!, outbox[0]!.message, app.chat.draft].flatMap(imagesOf)).toMatchObject(
    ['shot.png', 'queued.png', 'draft.png'].map((name) => ({
      name,
      url: expect.stringMatching(/^data:image\/jpeg;base64,.{400}/),
    })),
  );

  const store = new Store(app.database.path);
  onTestFinished(() => store.database.close());
  expect(store.settings).toMatchObject({ theme: 'dark', fontSize: 110 });
  expect(new ServerList(store).all()).toMatchObject([{ destination: 'box.test' }]);
  expect(store.kept('pins:local', z.array(z.string()), []).get()).toEqual([SESSION]);
  return app;
}

test('a file of format 1 opens whole, and its chat goes on', async ({ world }) => {
  install(world);
  const app = await expectWhole(world);
  app.chat.setFolder(world.project);
  app.chat.command({ type: 'resumed' });
  await app.atRest();
  expect((await app.relaunch()).lines).toEqual([
    ...LINES.slice(0, -1),
    `${LINES.at(-1)} (forgotten)`,
    expect.stringMatching(/^Queued words → You said/),
  ]);
});

test('a file of format 4 opens whole, and its turns have no changes', async ({ world }) => {
  new Database(install(world), MIGRATIONS.slice(0, 4)).close();
  const { view } = await expectWhole(world);
  expect(view.changes).toMatchObject({ sets: [], unfinished: null });
});

test('a migration that is killed half way loses nothing', async ({ world }) => {
  const path = install(world);
  const out = join(world.home, 'bundle');
  await build({
    configFile: false,
    logLevel: 'silent',
    resolve: { alias },
    ssr: { noExternal: ['zod'] },
    build: {
      ssr: join(import.meta.dirname, 'die-in-migration.ts'),
      outDir: out,
      rollupOptions: { output: { entryFileNames: 'die.mjs' } },
    },
  });
  symlinkSync(join(ROOT, 'node_modules'), join(out, 'node_modules'));
  const { signal, stderr } = spawnSync(process.execPath, [join(out, 'die.mjs'), path], { encoding: 'utf8' });
  expect(signal, stderr).toBe('SIGKILL');
  expect(statSync(`${path}-wal`).size, 'part of the migration had reached the disk').toBeGreaterThan(0);
  await expectWhole(world);
});

test('a turn that cannot be read is told of, is left as it is, and does not hide the others', async ({ world }) => {
  const old = new Sqlite(install(world));
  old.exec(`UPDATE turns SET json = '{"turn": cut off' WHERE position = 3`);
  old.close();
  const app = new Headless(world, { chatId: SESSION });
  await app.atRest();
  expect([app.lines, app.view.history.failure?.cause]).toEqual([
    LINES.toSpliced(2, 1),
    expect.stringContaining('cannot read a turn'),
  ]);
  expect(app.database.all(z.unknown(), "SELECT json FROM turn_events WHERE json LIKE '%cut off'")).toEqual([
    { json: '{"turn": cut off' },
  ]);
});
