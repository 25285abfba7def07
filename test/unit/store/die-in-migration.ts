// Opens the store at the given path with the product's own code, and is killed after the last statement of the migration.
import Sqlite from 'better-sqlite3';
import { Database } from '../../../src/main/store/database.ts';

const exec = Reflect.get(Sqlite.prototype, 'exec');
Sqlite.prototype.exec = function (sql) {
  exec.call(this, `PRAGMA cache_size = 1; ${sql}`);
  process.kill(process.pid, 'SIGKILL');
  return this;
};
new Database(process.argv[2]!).close();
