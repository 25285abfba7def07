import { readdirSync } from 'node:fs';
import { expect } from 'vitest';
import { describeExtended } from '../../support/extended';
import { untilReported } from '../../support/work';

describeExtended((test) => {
  test('#shelledit changes, adds, renames and deletes real files', async ({ world, open }) => {
    world.write('project/old.txt', 'moving\n');
    world.write('project/gone.txt', 'going\n');
    await (await open()).ask('Go #shelledit');
    expect(Object.fromEntries(readdirSync(world.project).map((name) => [name, world.read(`project/${name}`)]))).toEqual(
      {
        'made.bin': '\0\u0001',
        'moved.txt': 'moving\n',
        'notes.txt': 'alpha\nbeta\ngamma\ndelta\n',
      },
    );
  });

  test('#delegateedit has a subagent edit real files', async ({ world, open }) => {
    const app = await open({ settings: { defaultMode: 'accept_edits' } });
    await app.ask('Go #delegateedit');
    await untilReported(app);
    expect([world.read('project/notes.txt'), world.read('project/new.txt')]).toEqual([
      'alpha\nBETA\ngamma\n',
      'one\ntwo\n',
    ]);
  });

  test('#work makes and mends a real project', async ({ world, open }) => {
    const app = await open({ settings: { defaultMode: 'accept_edits' } });
    await app.ask('Go #work');
    expect(readdirSync(world.project)).toEqual([
      'checks.py',
      'guide.md',
      'invoice.py',
      'notes.txt',
      'prices.py',
      'test_prices.py',
    ]);
    expect(world.read('project/prices.py')).toContain('return round(net');
  });
});
