import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { LocalHost } from '#main/host/local/local-host';
import { localHost, signal, testFolder } from './rig';

test('the login shell is not started before the host may start programs', async () => {
  const home = await testFolder();
  const hostWith = async (name: string, notBefore?: Promise<void>) => {
    const shell = join(home, name);
    await writeFile(shell, `#!/bin/sh\n: > "$0.ran"\nexec /bin/sh "$@"\n`, { mode: 0o755 });
    const launchEnv = { HOME: home, SHELL: shell, PATH: '/usr/bin:/bin' };
    const host = new LocalHost({ log: () => undefined, launchEnv, notBefore });
    onTestFinished(() => host.close());
    return host;
  };
  const drawn = Promise.withResolvers<void>();
  const waiting = (await hostWith('waiting', drawn.promise)).facts(signal);
  // One that was asked later and need not wait has come and gone.
  await (await hostWith('free')).facts(signal);
  expect(['waiting.ran', 'free.ran'].map((name) => existsSync(join(home, name)))).toEqual([false, true]);
  drawn.resolve();
  await waiting;
  expect(existsSync(join(home, 'waiting.ran'))).toBe(true);
});

test("a reader of Hermes's database keeps few pages, and its statements follow a change of the tables", async () => {
  const home = await testFolder();
  const path = join(home, 'state.db');
  const writer = new Sqlite(path).exec('CREATE TABLE t (a); INSERT INTO t VALUES (1)');
  const host = localHost(home, {});
  onTestFinished(() => host.close().then(() => void writer.close()));
  const read = async (sql: string) => (await host.query(path, [{ sql }], signal))[0];

  expect(await read('SELECT * FROM pragma_cache_size')).toEqual([{ cache_size: -1024 }]);
  expect(await read('SELECT * FROM t')).toEqual([{ a: 1 }]);
  writer.exec('ALTER TABLE t ADD COLUMN b DEFAULT 2');
  expect(await read('SELECT * FROM t')).toEqual([{ a: 1, b: 2 }]);
  for (let other = 0; other < 40; other++) expect(await read(`SELECT ${other} AS n`)).toEqual([{ n: other }]);
  expect(await read('SELECT * FROM t')).toEqual([{ a: 1, b: 2 }]);
});
