import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, type Window } from '../support/app.ts';
import type { World } from '../support/world.ts';
import { medians, memoryMiB, report, REST_MS, seedChat, timeToOpen } from './measure.ts';

const SETTLE_MS = 3000;

function scrollToTop({ page }: Window) {
  return page.evaluate(async () => {
    const view = document.querySelector('[role=log]')!;
    while (view.scrollTop > 0 || view.querySelector('.earlier')) {
      view.scrollTop -= view.clientHeight * 4;
      if (view.scrollTop === 0) view.querySelector<HTMLElement>('.earlier button')?.click();
      await new Promise(requestAnimationFrame);
    }
  });
}

test('opening a long chat', async ({ world, launch }) => {
  for (const [title, messages] of Object.entries({ Warm: 20, Short: 20, Page: 200, Long: 10_000 }))
    seedChat(world, title, messages);
  const found = await medians(async () => {
    const app = await launch();
    const memoryAfter = async (ms: number) => (await sleep(ms), memoryMiB(app.electron.process().pid!));
    const open = async (title: string) => (await sleep(SETTLE_MS / 3), timeToOpen(app, title));
    await app.ready();
    await open('Warm');
    const short = await open('Short');
    await open('Page');
    const pageSoon = await memoryAfter(SETTLE_MS);
    const pageMemory = await memoryAfter(REST_MS);
    await open('Warm');
    const long = await open('Long');
    const longMemory = await memoryAfter(REST_MS);
    await scrollToTop(app);
    const scrolledSoon = await memoryAfter(SETTLE_MS);
    const scrolledMemory = await memoryAfter(REST_MS);
    await app.quit();
    return { short, long, pageSoon, pageMemory, longMemory, scrolledSoon, scrolledMemory };
  });
  report('Open a 10,000-message chat', found.long, 'ms', 1.5, found.short);
  report('Memory after that', found.longMemory, 'MiB', 1.15, found.pageMemory);
  report('Memory after scrolling through it, at rest', found.scrolledMemory, 'MiB', 1.5, found.pageMemory);
  report('The same, 3 s after the scroll', found.scrolledSoon, 'MiB', 1.5, found.pageSoon);
});

function seedSessions({ db }: World, from: number, to: number) {
  db.sqlite.exec(`BEGIN;
    CREATE TEMP TABLE n AS WITH RECURSIVE up(i) AS (SELECT ${from} UNION ALL SELECT i + 1 FROM up WHERE i + 1 < ${to}) SELECT i FROM up;
    INSERT INTO sessions (id, source, title, started_at) SELECT 's' || i, 'acp', 'Chat number ' || i, 1.7e9 + i * 100 FROM n;
    INSERT INTO messages (session_id, role, content, timestamp)
      SELECT 's' || i, iif(key % 2, 'assistant', 'user'), 'Some words about topic ' || (i % 997) || iif(i % 1000 = 7 AND i < 5000 AND key = 3, ' zeugma', ''), 1.7e9 + i * 100 + key
      FROM n CROSS JOIN json_each('${JSON.stringify(Array(20).fill(0))}');
    DROP TABLE n; COMMIT; PRAGMA wal_checkpoint(TRUNCATE)`);
}

test('the list and a search in a large database', async ({ world, launch }) => {
  const measure = async () => {
    const app = await launch();
    await expect(app.sessions.getByRole('listitem')).toHaveCount(50);
    await app.ready();
    const time = (name: string, args: unknown) =>
      app.page.evaluate(
        async (call) => {
          const start = performance.now();
          await (window as unknown as { petasos: { call(...all: unknown[]): Promise<unknown> } }).petasos.call(...call);
          return performance.now() - start;
        },
        [name, args],
      );
    const found = await medians(async () => ({
      list: await time('sessions.list', { limit: 50, automated: false }),
      search: await time('sessions.search', 'zeugma'),
    }));
    await app.quit();
    return found;
  };
  seedSessions(world, 0, 5000);
  const tenth = await measure();
  seedSessions(world, 5000, 50_000);
  const whole = await measure();
  report('Session list, 50,000 sessions', whole.list, 'ms', 2, tenth.list);
  report('A rare word in 1,000,000 messages', whole.search, 'ms', 3, tenth.search);
});

test('opening a chat over a slow link', async ({ world, serve, launch }) => {
  const ROUND_TRIP_MS = 100;
  const server = await serve();
  const measure = async (where: World, start: () => Promise<Window>) => {
    for (let index = 0; index < 10; index++) seedChat(where, `Chat ${index}.`, 200);
    const app = await start();
    await app.ready();
    server.proxy.delay(ROUND_TRIP_MS / 2);
    await timeToOpen(app, 'Chat 9.');
    const { open } = await medians(
      async (index) => (await sleep(SETTLE_MS), { open: await timeToOpen(app, `Chat ${index}.`) }),
    );
    await app.quit();
    server.proxy.delay(0);
    return open;
  };
  const here = await measure(world, () => launch());
  const there = await measure(server.world, () => launch(server.flags));
  report('Open a chat over SSH, beyond the local time', (there - here) / ROUND_TRIP_MS, 'round trips', 2);
});

test('the heap after a long day', async ({ world, launch }) => {
  const found = await medians(async (run) => {
    const titles = Array.from({ length: 4 }, (_, index) => `Chat ${run}-${index}`);
    for (const title of titles) seedChat(world, title, 200);
    const app = await launch({ args: ['--js-flags=--expose-gc'] });
    const session = await app.page.context().newCDPSession(app.page);
    const heap = async () => {
      await session.send('HeapProfiler.collectGarbage');
      const main = await app.electron.evaluate(() => (gc!(), process.memoryUsage().heapUsed));
      return (main + (await session.send('Runtime.getHeapUsage')).usedSize) / 2 ** 20;
    };
    let early = 0;
    for (let turn = 1; turn <= 200; turn++) {
      await app.open(titles[turn % titles.length]!);
      await app.ask(`Turn ${turn}.`);
      if (turn === 20) early = await heap();
    }
    const late = await heap();
    await app.quit();
    return { early, late };
  });
  report('Heap after 200 switches and turns', found.late, 'MiB', 1.1, found.early);
});
