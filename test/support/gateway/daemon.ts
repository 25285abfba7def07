// `hermes gateway run`: the one process in which the turns of a Hermes home run.
import { existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { habitsOf } from '../../../src/main/demo/habits.ts';
import { Peer } from '../../../src/main/demo/peer.ts';
import { StateDb } from '../../../src/main/demo/state-db.ts';
import { applyLockWait, home, readFaults } from '../faults.ts';
import { Chats } from './chats.ts';
import { Connection } from './connection.ts';
import { inputOf, SOCKET } from './link.ts';

const IDLE_EXIT_MS = 600_000;
const PID_FILE = join(home, 'gateway.pid');

/** SQLite's lock, because the system frees it when its holder is killed. Null if another daemon has it. */
function takeLock() {
  const lock = new Sqlite(join(home, 'gateway.lock'), { timeout: 0 });
  try {
    return lock.exec('BEGIN EXCLUSIVE');
  } catch (error) {
    if (error instanceof Sqlite.SqliteError && error.code === 'SQLITE_BUSY') return null;
    throw error;
  }
}

export function runDaemon() {
  const { gatewayFails } = readFaults();
  if (gatewayFails) {
    console.error(gatewayFails);
    process.exit(1);
  }
  const lock = takeLock();
  if (!lock) return;
  const identity = { kind: 'hermes-gateway', argv: process.argv.slice(1), start_time: Date.now(), hermes_home: home };
  writeFileSync(`${PID_FILE}.new`, JSON.stringify({ pid: process.pid, ...identity }));
  renameSync(`${PID_FILE}.new`, PID_FILE);

  const db = new StateDb(home, habitsOf('gateway'));
  const chats = new Chats(db);
  let connections = 0;
  rmSync(SOCKET, { force: true });
  createServer((socket) => {
    const peer = new Peer();
    peer.write = (line) => void socket.write(line);
    const connection = new Connection(peer, chats);
    peer.serve(async (method, params) => {
      applyLockWait(db, readFaults());
      return connection.handle(method, params);
    }, inputOf(socket));
    connections++;
    socket.on('close', () => {
      connections--;
      connection.close();
    });
  }).listen(SOCKET);

  let busyAt = Date.now();
  setInterval(() => {
    if (connections > 0 || chats.areBusy) busyAt = Date.now();
    // The file goes with the home, which is how a daemon that no test has ended still ends.
    if (existsSync(PID_FILE) && Date.now() - busyAt < IDLE_EXIT_MS) return;
    for (const path of [PID_FILE, SOCKET]) rmSync(path, { force: true });
    lock.close();
    process.exit(0);
  }, 100);
}
