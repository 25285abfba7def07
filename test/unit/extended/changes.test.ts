import { randomUUID } from 'node:crypto';
import { expect } from 'vitest';
import { Reviewer } from '../../support/chat-changes';
import { readTree } from '../../support/disk-tree';
import { describeExtended } from '../../support/extended';
import { untilReported } from '../../support/work';
import type { World } from '../../support/world';

const settings = { defaultMode: 'accept_edits' };
const SLOW = { timeout: 120_000 };

const SHELL_EDITS = ['gone.txt deleted +0 −1', 'made.bin new binary', 'notes.txt +1 −0', 'old.txt → moved.txt +0 −0'];

function prepareShellEdit(world: World) {
  world.write('project/old.txt', 'moving\r\n');
  world.write('project/gone.txt', 'going\n');
}

describeExtended((test) => {
  test.for([
    { script: '#shelledit', listed: SHELL_EDITS },
    { script: '#delegateedit', listed: ['new.txt new +2 −0', 'notes.txt +1 −1'] },
    {
      script: '#work',
      listed: ['checks.py', 'guide.md', 'invoice.py', 'prices.py', 'test_prices.py'].map((name) =>
        expect.stringContaining(`${name} new +`),
      ),
    },
  ])('$script is listed in full, undone and redone', async ({ script, listed }, { world, open }) => {
    prepareShellEdit(world);
    const first = readTree(world.project);
    const app = await open({ settings });
    const changes = new Reviewer(app.chat, world);
    await app.ask(`Go ${script}`);
    if (script === '#delegateedit') await untilReported(app);
    const sets = await changes.sets();
    const second = readTree(world.project);
    expect((await Promise.all(sets.map(({ id }) => changes.list(id)))).flat().sort()).toEqual(listed);
    expect(sets.flatMap(({ turnId }) => turnId)).toContain(app.view.turns[0]!.id);

    for (const { id } of sets.toReversed()) await changes.undo({ setId: id });
    expect(readTree(world.project)).toEqual(first);
    await app.ask('What now?');
    expect(world.model.prompts().at(-1)).toMatch(/The user undid.*What now\?$/s);
    expect(app.view.turns.at(-1)).toMatchObject({ prompt: { text: 'What now?' }, outcome: { type: 'done' } });
    for (const { id } of sets) await changes.redo({ setId: id });
    expect(readTree(world.project)).toEqual(second);
  });

  test("two chats in one folder do not disturb each other's records", async ({ world, open }) => {
    prepareShellEdit(world);
    const first = readTree(world.project);
    const app = await open({ settings });
    const one = new Reviewer(app.chat, world);
    const two = new Reviewer(app.workspace.create(randomUUID(), world.project), world);
    app.workspace.watch(two.chat, new AbortController().signal);
    await app.ask('Go #shelledit');
    const { id: shell } = await one.last();
    two.chat.send({ id: randomUUID(), text: 'Go #edit' });
    await expect.poll(() => two.chat.view.turns.length, SLOW).toBe(1);
    const { id: edit } = await two.last();
    expect([await one.list(shell), await two.list(edit)]).toEqual([
      SHELL_EDITS,
      ['new.txt new +2 −0', 'notes.txt +1 −1'],
    ]);

    await one.undo({ setId: shell });
    expect(world.read('project/notes.txt')).toBe('alpha\nBETA\ngamma\n');
    expect(await two.sets()).toMatchObject([{ files: 2, undone: 'none', caveats: [] }]);
    await two.undo({ setId: edit });
    expect(readTree(world.project)).toEqual(first);
  });

  test('a background command has changes of its own, and an undo beside it is not among them', async ({
    world,
    open,
  }) => {
    const app = await open({ settings });
    const changes = new Reviewer(app.chat, world);
    await app.ask('Go #shelledit', 'Serve #server');
    await expect.poll(() => changes.view.sets.map(({ kind }) => kind), SLOW).toEqual(['turn', 'background']);
    world.write('project/early.log', '1\n');
    await changes.undo({ setId: changes.view.sets[0]!.id });
    world.write('project/late.log', '2\n');
    await app.chat.work.end({ kind: 'process', id: app.view.work.processes[0]!.id });

    const later = (await changes.sets()).slice(1);
    expect(later.map(({ kind, turnId }) => [kind, turnId])).toEqual(
      Array(2).fill(['background', app.view.turns[1]!.id]),
    );
    expect(await Promise.all(later.map(({ id }) => changes.list(id)))).toEqual([
      ['early.log new +1 −0'],
      ['late.log new +1 −0'],
    ]);
  });

  test('switching snapshots off ends the record of a command that still runs', async ({ world, open }) => {
    const app = await open({ settings });
    const changes = new Reviewer(app.chat, world);
    await app.ask('Serve #server');
    await expect.poll(() => changes.view.sets.map(({ kind }) => kind), SLOW).toEqual(['background']);
    world.write('project/early.log', '1\n');
    await changes.list(changes.view.sets[0]!.id);
    app.options.settings = { ...settings, takeSnapshots: false };
    world.write('project/private.txt', 'private\n');
    app.chat.changes.noteSettings();
    expect(await changes.list((await changes.last()).id)).toEqual(['early.log new +1 −0']);
  });

  test('background work is recorded after a turn that had no snapshot', async ({ world, open }) => {
    const app = await open({ settings: { ...settings, takeSnapshots: false } });
    const changes = new Reviewer(app.chat, world);
    app.chat.turnEnded.add(() => (app.options.settings = settings));
    await app.ask('Serve #server');
    await expect.poll(() => changes.view.sets.map(({ kind }) => kind), SLOW).toEqual(['turn', 'background']);
    world.write('project/served.log', '1\n');
    expect(await changes.list(changes.view.sets[1]!.id)).toEqual(['served.log new +1 −0']);
  });

  test('files go back with the turns that an edit replaces, and the model hears only of a later redo', async ({
    world,
    open,
  }) => {
    prepareShellEdit(world);
    const first = readTree(world.project);
    const app = await open({ settings });
    const changes = new Reviewer(app.chat, world);
    await app.ask('Hello', 'One #shelledit', 'Two #edit');
    const second = readTree(world.project);
    const turnId = app.view.turns[1]!.id;
    const listed = await app.chat.changes.listSince(turnId);
    expect(listed.map(({ path }) => path).sort()).toEqual([
      'gone.txt',
      'made.bin',
      'moved.txt',
      'new.txt',
      'notes.txt',
    ]);

    expect(await app.chat.changes.undoSince(turnId, new Map())).toEqual({ type: 'done', files: 5 });
    expect(await app.chat.changes.listSince(turnId)).toEqual([]);
    await app.edit(1, 'Something else');
    expect([readTree(world.project), world.model.prompts().at(-1)]).toEqual([first, 'Something else']);

    const sets = await changes.sets();
    expect(sets).toMatchObject(Array(2).fill({ isRewound: true, undone: 'all' }));
    await app.ask('And then');
    for (const { id } of sets) await changes.redo({ setId: id });
    expect(readTree(world.project)).toEqual(second);
    await app.ask('Last');
    expect(world.model.prompts().slice(-2)).toEqual([
      'And then',
      expect.stringMatching(/user restored.*"new.txt".*Last$/s),
    ]);
  });

  test('a prompt that is asked again tells of the undo again', async ({ world, open }) => {
    const app = await open();
    const changes = new Reviewer(app.chat, world);
    await app.ask('Go #shelledit');
    await changes.undo({ setId: (await changes.last()).id });
    await app.ask('Next');
    await app.askAgain();
    const [told, again] = world.model.prompts().slice(-2);
    expect([again, again!.match(/The user undid/g)]).toEqual([told, ['The user undid']]);
  });
});
