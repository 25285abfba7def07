import { dirname } from 'node:path';
import { expect, test } from '../support/app.ts';

test('the spare follows the chat in view, and takes its first message', async ({ world, launch }) => {
  world.extend();
  const [north, south] = ['north', 'south'].map((name) => dirname(world.write(`${name}/notes.txt`, '')));
  world.seed('north', ['One', 'Un'], { title: 'North', folder: north });
  world.seed('south', ['Two', 'Deux'], { title: 'South', folder: south });
  const folders = () => world.agents().map(({ cwd }) => cwd);
  const app = await launch();
  await app.ready();

  await app.open('North');
  await expect.poll(folders).toEqual([north]);
  await app.open('South');
  await expect.poll(folders).toEqual([south]);
  const [spare] = world.agents();
  expect(world.received('session/load')).toEqual([]);

  await app.ask('Three');
  expect(world.received('session/prompt').map(({ pid }) => pid)).toEqual([spare!.pid]);
  await app.quit();
  await expect.poll(folders).toEqual([]);
});
