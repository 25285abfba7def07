import { expect } from 'vitest';
import { signal, test } from '../../support/unit';

const FOLDER = '/net/localhost/project';

test("a share that only Hermes's database names is looked at once the user works in that chat", async ({
  world,
  workspace,
  hermes,
}) => {
  world.seed('stored', ['Hello', 'Hi'], { folder: FOLDER });
  const chat = workspace.open('stored');
  workspace.watch(chat, signal);
  await chat.details.lookUp(signal);
  await expect.poll(() => chat.view.turns.length, { timeout: 30_000 }).toBe(1);
  expect(chat.details.entry.folder).toBe(FOLDER);
  expect(await hermes.host.barrierOf(FOLDER, signal)).toMatchObject({ machine: 'localhost' });
  chat.saveDraft({ text: 'Go on' });
  await expect.poll(() => hermes.host.barrierOf(FOLDER, signal), { timeout: 30_000 }).toBeNull();
});

test("a share that the user picks as a chat's folder is open", async ({ workspace, hermes }) => {
  const chat = workspace.create('new', FOLDER);
  const other = '/smb/localhost/project';
  expect(await hermes.host.barrierOf(`${FOLDER}/a.png`, signal)).toBeNull();
  expect(await hermes.host.barrierOf(other, signal)).not.toBeNull();
  chat.setFolder(other);
  expect(await hermes.host.barrierOf(other, signal)).toBeNull();
});
