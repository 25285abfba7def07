import { symlink } from 'node:fs/promises';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { signal, testbox, testFolder, testHost, testServer } from './rig';

test('a server reads a WAL database that nothing has open, though it cannot make the side files, as on a Mac', async () => {
  const home = await testFolder();
  const path = join(home, 'state.db');
  new Sqlite(path)
    .exec(`PRAGMA journal_mode = WAL; CREATE TABLE notes (text); INSERT INTO notes VALUES ('one')`)
    .close();
  // SQLite opens no side file through a link. It then fails at the first statement, in the same words as Apple's.
  await symlink(join(home, 'nowhere/wal'), `${path}-wal`);
  const { host } = await testHost(testbox((await testServer({ home })).sshConfig));
  expect(await host.query(path, [{ sql: 'SELECT text FROM notes' }], signal)).toEqual([[{ text: 'one' }]]);
  await expect(host.query(path, [{ sql: 'DELETE FROM notes' }], signal)).rejects.toThrow(/readonly/);
});
