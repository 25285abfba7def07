import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { test, launchApp } from '../support/app.ts';
import { ROOT } from '../support/world.ts';
import { dataArgument, EMPTY_WINDOW, launchBefore, timeToKey } from './launching.ts';
import { timeToOpen } from './measure.ts';
const home = fs.readFileSync('/tmp/launch/yhome', 'utf8'); const world = { home, bin: home + '/bin', project: home + '/project' } as any;
const med = (a: number[]) => a.toSorted((x, y) => x - y)[a.length >> 1];
test('warm', async () => { await timeToKey(world, EMPTY_WINDOW, 'w'); for (const d of ['empty', 'year']) { await (await launchApp(world, { args: [dataArgument(world, d)] }).then(async (a) => (await a.ready(), a))).quit(); await launchBefore(world, ROOT, d); } });
test('quiet', async () => {
  await timeToKey(world, EMPTY_WINDOW, 'w');
  const r: any = { w: [], empty: [], year: [] };
  for (let i = 0; i < 9; i++) for (const d in r) r[d].push(await timeToKey(world, d === 'w' ? EMPTY_WINDOW : ROOT, d));
  for (const d in r) console.log('launch', d, med(r[d]), String(r[d]));
  for (const data of ['empty', 'year', 'empty', 'year', 'empty', 'year']) {
    const app = await launchApp(world, { args: [dataArgument(world, data)] });
    await app.ready(); await timeToOpen(app, 'Chat 0'); const ms = [];
    for (let i = 1; i <= 5; i++) { await sleep(800); ms.push(Math.round(await timeToOpen(app, 'Chat ' + i))); }
    console.log('open', data, ms.reduce((a, b) => a + b) / 5, String(ms));
    await app.quit();
  }
});
