import { join } from 'node:path';
import { expect, test, type Window } from '../support/app.ts';
import { readTree, writeTree } from '../support/disk-tree.ts';
import { holdUndo, installHoldingGit } from '../support/held-undo.ts';
import type { World } from '../support/world.ts';

const NAMES = ['a.txt', 'b.txt', 'c.txt', 'd.txt', 'e.txt'];

const files = (text: string) => Object.fromEntries(NAMES.map((name) => [name, `${text} ${name}\r\nend\r\n`]));

/** A turn that changes five files and adds one. Gives the folder before and after it. */
async function changeFiles(app: Window, world: World) {
  writeTree(world.project, files('old'));
  const before = readTree(world.project);
  world.faults({ turns: { Go: [{ say: 'Working.' }, { until: 'end' }] } });
  await app.send('Go');
  await expect(app.transcript).toContainText('Working.');
  writeTree(world.project, { ...files('new'), 'made.txt': 'made\n' });
  world.release('end');
  await expect(app.transcript).toContainText('6 files changed');
  return { before, after: readTree(world.project) };
}

const noticeIn = (app: Window) => app.main.getByRole('region', { name: 'Unfinished undo' });

for (const choice of ['Finish', 'Take back']) {
  test(`after a kill in the middle of an undo, the next start offers ${choice}`, async ({ world, launch }) => {
    installHoldingGit(world.bin);
    const first = await launch();
    const { before, after } = await changeFiles(first, world);
    const held = holdUndo(world.bin, 2);
    await first.button('Undo').click();
    await held.reached();
    await first.button('New chat').first().click();
    await expect(first.bubbles).toHaveCount(0);
    await first.kill();
    expect(readTree(world.project)).toMatchObject({ 'a.txt': before['a.txt'], 'e.txt': after['e.txt'] });

    const app = await launch({ again: true });
    await noticeIn(app).getByRole('button', { name: choice }).click();
    await expect.poll(() => readTree(world.project)).toEqual(choice === 'Finish' ? before : after);
    await app.button(choice === 'Finish' ? 'Redo' : 'Undo').click();
    await expect.poll(() => readTree(world.project)).toEqual(choice === 'Finish' ? after : before);
    await expect(noticeIn(app)).toBeHidden();
  });
}

test('an undo that a cut link stopped is finished around an edit made since', async ({ serve, launch }) => {
  const { world, proxy, flags } = await serve();
  const bin = join(world.home, '.local/bin');
  installHoldingGit(bin);
  const app = await launch({ ...flags, args: [...flags.args!, '--cwd', world.project] });
  const { before } = await changeFiles(app, world);
  const held = holdUndo(bin, 2);
  await app.button('Undo').click();
  await held.reached();
  proxy.cut();
  await held.ended();
  world.write('project/e.txt', 'new e.txt\r\nend\r\nmine\r\n');

  await expect(noticeIn(app)).toContainText('6 files');
  await expect(app.button('Server: testbox, connected')).toBeVisible();
  await noticeIn(app).getByRole('button', { name: 'Finish' }).click();
  await expect.poll(() => readTree(world.project)).toEqual({ ...before, 'e.txt': 'old e.txt\r\nend\r\nmine\r\n' });
  await expect(app.button('Redo')).toBeVisible();
});
