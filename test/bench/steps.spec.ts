import { closeSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { expect, test } from '../support/app.ts';
import type { World } from '../support/world.ts';
import { cpuMs, diskBytes, medians, report } from './measure.ts';

const STEPS = 1000;
const TENTH = STEPS / 10;

/** This many steps at each end are not sampled. They share their time with a snapshot, and with settling the turn. */
const EDGE = 15;

/** Has `tee` copy all that the agent sends into a file, so that waiting for a step costs the app nothing. */
function tapAgent(world: World) {
  const path = world.write('sent.jsonl', '');
  world.extend(`mkfifo "$HOME/pipe-$$"; tee -a '${path}' < "$HOME/pipe-$$" & exec > "$HOME/pipe-$$"`);
  const bytes = () => statSync(path).size;
  const lastStep = () => {
    const [file, tail] = [openSync(path, 'r'), Buffer.alloc(16_384)];
    const text = tail.toString('utf8', 0, readSync(file, tail, { position: Math.max(0, bytes() - tail.length) }));
    closeSync(file);
    return Number([...text.matchAll(/command (\d+), row %g/g)].at(-1)?.[1] ?? 0);
  };
  return { bytes, lastStep, forget: () => world.write('sent.jsonl', '') };
}

/** Moves what SQLite's log still holds into the file, as the app would later, and gives how many bytes that wrote. */
function checkpoint(store: Sqlite.Database) {
  const written = () => Number(/^wchar: (\d+)/m.exec(readFileSync('/proc/self/io', 'utf8'))![1]);
  const before = written();
  store.pragma('wal_checkpoint(TRUNCATE)');
  return written() - before;
}

test('the cost of a step late in #many1000', async ({ world, launch }) => {
  const agent = tapAgent(world);
  world.faults({ noModelLog: true });
  const found = await medians(async () => {
    const app = await launch();
    const pid = app.electron.process().pid!;
    const store = new Sqlite(join(world.home, 'data/petasos.db'), { fileMustExist: true });
    const untilSettled = async () => {
      await app.finished('Every command has run.');
      await expect.poll(() => store.prepare('SELECT min(is_settled) FROM turns').pluck().get()).toBe(1);
    };
    const spentBy = async (step: number) => {
      while (agent.lastStep() < step) await sleep(20);
      return { step: agent.lastStep(), cpu: cpuMs(pid), bytes: diskBytes(pid) };
    };
    const costOfStep = async (from: number) => {
      const [start, end] = [await spentBy(from), await spentBy(from + TENTH - EDGE)];
      const steps = end.step - start.step;
      return { cpu: (end.cpu - start.cpu) / steps, bytes: (end.bytes - start.bytes) / steps };
    };

    // Or the first tenth would pay for compiling our code, which flatters the last.
    await app.send(`#many${TENTH}`);
    await spentBy(TENTH);
    await untilSettled();
    await app.button('New chat').click();
    await app.ready();
    await sleep(2000);
    checkpoint(store);
    agent.forget();

    const before = diskBytes(pid);
    await app.send(`#many${STEPS}`);
    const first = await costOfStep(EDGE);
    const last = await costOfStep(STEPS - TENTH);
    await untilSettled();
    const written = diskBytes(pid) - before + checkpoint(store);
    const sent = agent.bytes();

    const calls = "SELECT json_array_length(json, '$.turn.parts') - 1 FROM turn_events ORDER BY position DESC";
    expect(store.prepare(calls).pluck().get()).toBe(STEPS);
    expect(first.bytes, 'the kernel counts no writes to a folder that is in memory').toBeGreaterThan(0);
    store.close();
    await app.quit();
    agent.forget();
    return { firstCpu: first.cpu, lastCpu: last.cpu, firstBytes: first.bytes, lastBytes: last.bytes, written, sent };
  });
  report('#many1000: CPU for a step in the last tenth', found.lastCpu, 'ms', 1.2, found.firstCpu);
  report('#many1000: written for a step in the last tenth', found.lastBytes, 'bytes', 1.2, found.firstBytes);
  report('#many1000: written in all, against what the agent sent', found.written / 1e6, 'MB', 3, found.sent / 1e6);
});
