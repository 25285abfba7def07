import { execFileSync } from 'node:child_process';
import { createCipheriv, pbkdf2Sync } from 'node:crypto';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, Window } from '../support/app.ts';
import { noisePng } from '../support/images.ts';
import { exchanges } from '../support/world.ts';

for (const shell of ['fish', 'zsh', 'tcsh', 'dash']) {
  test(`chat, history and the terminal work under ${shell}, in an awkward folder`, async ({ serve, launch }) => {
    const { world, flags } = await serve({ shell });
    for (const rc of ['.zshenv', '.tcshrc', '.config/fish/config.fish']) world.write(rc, 'echo noise\n');
    world.write("it's my project/file", '');
    world.seed('old', exchanges(2), { title: 'Old' });
    const app = await launch({ ...flags, args: [...flags.args!, '--cwd', "~/it's my project"] });
    await app.ask('#tools', 'three lines');
    await app.unfold();
    await expect(app.card('READ notes.txt')).toContainText('Done');
    await app.page.getByRole('tab', { name: 'Terminal' }).click();
    await expect(app.terminal).toContainText('stand-in');
    expect(new Set(world.received('start').map(({ cwd }) => cwd))).toEqual(
      new Set([join(world.home, "it's my project")]),
    );
    await app.open('Old');
    await expect(app.bubbles).toHaveText(['Question 0', 'Question 1']);
  });
}

test('a server is added, trusted, tested in stages, opened beside this computer, and comes back', async ({
  world,
  serve,
  launch,
}) => {
  const server = await serve();
  writeFileSync(join(server.sshd.folder, 'known_hosts'), '');
  server.world.installHermes('wrapper', 'export WRAPPED="$1"; shift');
  server.world.hermesHome = join(server.world.home, 'data');
  server.world.write('data/config.yaml', '');
  world.seed('here', ['Hi', 'Ho'], { title: 'Only here' });
  const local = await launch({ args: ['--ssh-config', server.sshConfig] });
  await local.palette('Servers');
  await local.button('Add a server').click();
  await expect(local.page.locator('datalist option')).toHaveAttribute('value', 'testbox');
  await local.page.getByLabel('SSH destination').fill('testbox');
  await local.page.getByText('More').click();
  await local.page.getByLabel('Hermes command').fill('~/wrapper --in-container');
  await local.page.getByLabel('Hermes home').fill('~/data');
  await local.button('Test connection').click();
  await expect(local.page.getByRole('dialog', { name: /^Trust/ })).toContainText('SHA256:');
  await local.button('Trust and connect').click();
  await expect(local.page.getByRole('img', { name: 'Model failed' })).toBeVisible();
  await expect(local.page.getByRole('img', { name: /passed/ })).toHaveCount(6);
  server.world.write('data/config.yaml', 'model: scripted\n');
  await local.button('Test connection').click();
  await expect(local.dialog).toContainText('Everything works.');
  await local.button('Save').click();

  const opened = local.electron.waitForEvent('window');
  await local.button('Open testbox').click();
  const remote = new Window(local.electron, await opened);
  await remote.ask('Only there');
  await expect(remote.sessions.getByRole('listitem')).toHaveText([/Only there|A side answer/]);
  await expect(local.sessions.getByRole('listitem')).toHaveText([/Only here/]);
  expect([world.prompts(), server.world.prompts()]).toEqual([[], ['Only there']]);
  await remote.page.getByRole('tab', { name: 'Terminal' }).click();
  await expect(remote.terminal).toContainText('stand-in');
  expect(server.world.received('start').find(({ argv }) => argv.includes('chat'))!.env).toMatchObject({
    WRAPPED: '--in-container',
    HERMES_HOME: server.world.hermesHome,
  });
  await local.quit();

  const { electron } = await launch(server.again);
  await expect
    .poll(() =>
      electron.evaluate(({ BrowserWindow }) =>
        BrowserWindow.getAllWindows()
          .map((it) => it.title)
          .sort(),
      ),
    )
    .toEqual([expect.stringMatching(/^(Only there|A side answer) – testbox – Petasos$/), 'Petasos']);
});

test('a folder that the server lacks is named before Hermes starts there', async ({ serve, launch }) => {
  const { world, flags } = await serve();
  const app = await launch({ ...flags, args: [...flags.args!, '--cwd', '~/nowhere'] });
  await expect(app.main).toContainText(`The folder ${world.home}/nowhere does not exist.`);
  expect(world.received('start')).toEqual([]);
});

test('a command prefix stands in for SSH', async ({ serve, launch }) => {
  const { sshConfig, world } = await serve();
  const local = await launch();
  await local.palette('Servers');
  await local.button('Add a server').click();
  await local.page.getByLabel('Name').fill('Box');
  await local.page.getByText('More').click();
  await local.page.getByLabel('Command prefix').fill(`ssh -F "${sshConfig}" testbox`);
  await local.button('Save').click();
  const opened = local.electron.waitForEvent('window');
  await local.button('Open Box').click();
  await new Window(local.electron, await opened).ask('Hello');
  expect(world.prompts()).toEqual(['Hello']);
});

test("a refused login says so, and is tried again only on the user's word", async ({ serve, launch }) => {
  const { sshd, flags } = await serve();
  const keys = join(sshd.folder, 'authorized_keys');
  const key = readFileSync(keys);
  writeFileSync(keys, '');
  const app = await launch(flags);
  await expect(app.main.getByRole('alert')).toContainText(/Connection lost.*refused/i);
  await expect(app.sessions.getByRole('alert')).toBeVisible();
  writeFileSync(keys, key);
  await app.button('Reconnect').click();
  await app.ready();
  await expect(app.sessions.getByRole('alert')).toBeHidden();
});

test('a banner and a directive that we go without are shown, and a passphrase is asked for and never kept in the clear', async ({
  world,
  serve,
  launch,
}) => {
  const banner = world.write('banner', 'Approve at https://login.invalid/a1b2\n');
  const { sshd, sshConfig, flags } = await serve({ config: [`Banner ${banner}`] });
  execFileSync('ssh-keygen', ['-q', '-p', '-P', '', '-N', 'open sesame', '-f', join(sshd.folder, 'id')]);
  appendFileSync(sshConfig, 'DynamicForward 1080\n');
  const app = await launch(flags);
  await expect(app.page.locator('.banner a')).toHaveAttribute('href', 'https://login.invalid/a1b2');
  const opened = await app.electron.evaluateHandle(({ shell }) => {
    const urls: string[] = [];
    shell.openExternal = async (url) => void urls.push(url);
    return urls;
  });
  await app.page.locator('.banner a').dispatchEvent('click');
  await expect.poll(() => opened.jsonValue()).toEqual(['https://login.invalid/a1b2']);
  await expect(app.page.locator('.toast')).toContainText(/DynamicForward/i);
  await expect(app.dialog.getByRole('checkbox')).toHaveCount(0);
  await app.dialog.getByRole('textbox').fill('wrong');
  await app.button('Continue').click();
  await expect(app.dialog).toContainText('not accepted');
  await app.dialog.getByRole('textbox').fill('open sesame');
  await app.button('Continue').click();
  await app.ask('Hello');
  await app.quit();
  expect(world.read('data/logs/petasos.log') + world.read('data/petasos.db')).not.toMatch(/sesame|a1b2/);
});

test('where there is a keychain, a passphrase can be kept, sealed, and is not asked for again', async ({
  world,
  serve,
  launch,
}) => {
  const { sshd, proxy, flags } = await serve();
  execFileSync('ssh-keygen', ['-q', '-p', '-P', '', '-N', 'open sesame', '-f', join(sshd.folder, 'id')]);
  const app = await launch(flags);
  await expect(app.dialog.getByRole('textbox')).toBeVisible();
  // With no desktop session there is no keychain, so Chromium's fixed key stands in for the one that it would hold.
  await app.electron.evaluate(({ safeStorage }) => {
    safeStorage.setUsePlainTextEncryption(true);
    safeStorage.getSelectedStorageBackend = () => 'gnome_libsecret';
  });
  await app.dialog.getByRole('textbox').fill('wrong');
  await app.button('Continue').click();
  await app.dialog.getByRole('checkbox').check();
  await app.dialog.getByRole('textbox').fill('open sesame');
  await app.button('Continue').click();
  await app.ask('Before');
  proxy.cut();
  await app.ask('After');
  await app.quit();
  const stored = world.read('data/petasos.db');
  // The form that every release has stored. A change to it would lose the secrets that users have kept.
  const cipher = createCipheriv('aes-128-cbc', pbkdf2Sync('peanuts', 'saltysalt', 1, 16, 'sha1'), ' '.repeat(16));
  const sealed = Buffer.concat([Buffer.from('v10'), cipher.update('open sesame'), cipher.final()]);
  expect(stored).toContain(`"passphrase:${join(sshd.folder, 'id')}":"${sealed.toString('base64')}"`);
  expect(stored).not.toContain('sesame');
});

test('removing a working server can be cancelled, and otherwise leaves none of its words in the data file', async ({
  world,
  serve,
  launch,
}) => {
  const { proxy, flags } = await serve();
  const app = await launch(flags);
  await app.send('Quince #slow3000');
  await expect(app.transcript).toContainText('w9');
  await app.composer.fill('Medlar');
  proxy.cut();
  proxy.stall();
  await expect(app.main).toContainText('Reconnecting');
  const remove = async (response: number) => {
    await app.electron.evaluate(({ dialog }, answer) => {
      dialog.showMessageBox = async () => ({ response: answer, checkboxChecked: false });
    }, response);
    await app.button('Remove testbox').click();
    await app.button('Remove').click({ noWaitAfter: true });
  };
  await app.palette('Servers');
  await app.button('Remove testbox').click();
  await app.button('Cancel').click();
  await remove(1);
  await expect(app.button('Add a server')).toBeVisible();
  // The dialog shows its old list until the new one has come, so it is opened afresh.
  await app.button('Close').click();
  await app.palette('Servers');
  await expect(app.button('Open testbox')).toBeVisible();
  await expect(app.composer).toHaveValue('Medlar');
  expect(
    new Set((world.read('data/petasos.db') + world.read('data/petasos.db-wal')).match(/Quince|Medlar/g)).size,
  ).toBe(2);

  const opened = app.electron.waitForEvent('window');
  await remove(0);
  await new Window(app.electron, await opened).main.waitFor();
  await app.quit();
  expect(world.read('data/petasos.db').match(/Quince|Medlar|w8 w9|testbox/g)).toBeNull();
});

test('with no network it says so, and reconnects when the network returns', async ({ serve, launch }) => {
  const { proxy, flags } = await serve();
  const app = await launch(flags);
  await app.ask('Before');
  await app.page.context().setOffline(true);
  await app.page.waitForFunction(() => !navigator.onLine);
  await app.ask('Still reachable');
  proxy.cut();
  proxy.stall();
  await expect(app.main).toContainText('No network');
  proxy.recover();
  await app.page.context().setOffline(false);
  await app.ask('After');
  await expect(app.main).not.toContainText('No network');
});

test("folders, replies' files and attachments are the server's", async ({ world, serve, launch }) => {
  const { world: there, flags } = await serve();
  const [chart, paper] = [there.write('out/chart.png', noisePng(30, 20)), there.write('out/paper.pdf', '%PDF there')];
  there.faults({ replies: { Show: [{ text: `MEDIA:${chart}\n\nMEDIA:${paper}\n\nMEDIA:/no/such.png` }] } });
  const app = await launch(flags);
  await app.button(/^Working folder/).click();
  await app.choose('Choose a folder…');
  await app.dialog.getByRole('button', { name: 'project' }).click();
  await app.dialog.getByRole('button', { name: 'Choose' }).click();
  await expect(app.main.locator('.chip')).toHaveText('project');

  await app.attach(world.write('mine.pdf', '%PDF mine'));
  await expect(app.button('Remove mine.pdf')).toBeVisible();
  await app.ask('Show', '/no/such.png does not exist');
  const uploaded = there.prompts()[0]!.split('Attached file: ')[1]!;
  expect([uploaded.startsWith(there.home), readFileSync(uploaded, 'utf8')]).toEqual([true, '%PDF mine']);
  await expect(app.transcript.getByRole('img', { name: 'chart.png' })).toHaveJSProperty('naturalWidth', 30);
  await app.saveTo(join(world.home, 'saved.pdf'));
  await app.button('Save paper.pdf').click();
  await expect(app.page.getByText('Saved to')).toBeVisible();
  expect(world.read('saved.pdf')).toBe('%PDF there');
});

test('with two channels allowed, fifty quick switches leave the live turn and the terminal alone', async ({
  serve,
  launch,
}) => {
  const { world, flags } = await serve({ config: ['MaxSessions 2'] });
  for (const name of 'AB') world.seed(name, exchanges(100), { title: name });
  world.faults({ turns: { Live: [{ say: 'Begun.' }, { until: 'end' }, { say: ' Ended.' }] } });
  const app = await launch(flags);
  await app.send('Live');
  await app.page.getByRole('tab', { name: 'Terminal' }).click();
  await expect(app.terminal).toContainText('stand-in');
  for (let index = 0; index < 50; index++)
    await app
      .row(index % 2 ? 'A' : 'B')
      .getByRole('button')
      .first()
      .dispatchEvent('click');
  await expect(app.transcript).toContainText('Answer 99');
  world.release('end');
  await app.open('Live');
  await expect(app.terminal).toContainText('stand-in');
  await app.page.getByRole('tab', { name: 'Chat' }).click();
  await app.finished('Begun. Ended.');
});

test('out of reach, the list and a viewed chat come from the cache, and give way when the server is back', async ({
  serve,
  launch,
}) => {
  const { world, sshd, flags, again, sshConfig, proxy } = await serve();
  world.seed('old', exchanges(2), { title: 'Old' });
  const first = await launch(flags);
  await first.open('Old');
  await expect(first.bubbles).toHaveCount(2);
  await first.quit();

  const config = readFileSync(sshConfig, 'utf8');
  await proxy.stop();
  const app = await launch(again);
  await expect(app.bubbles).toHaveCount(2);
  await expect(app.main).toContainText(/Last updated \d+s ago/);
  await expect(app.sessions).toContainText(/Last updated \d+s ago.*Old/);
  world.db.append('old', { role: 'user', content: 'Meanwhile' });
  // A refused login ends the app's own attempts, so that only the click can bring the link back.
  const keys = join(sshd.folder, 'authorized_keys');
  const key = readFileSync(keys);
  writeFileSync(keys, '');
  writeFileSync(sshConfig, config.replace(/Port \d+/, `Port ${sshd.port}`));
  const lost = app.main.getByRole('alert').filter({ hasText: 'Connection lost' });
  await expect(lost).toBeVisible();
  await expect(app.bubbles).toHaveCount(2);
  writeFileSync(keys, key);
  await lost.getByRole('button', { name: 'Reconnect' }).click();
  await expect(app.bubbles).toHaveCount(3);
  await expect(app.page.getByText('Last updated')).toHaveCount(0);
});

test('once the offline cache is cleared, nothing of a chat is shown out of reach', async ({ serve, launch }) => {
  const { world, flags, again, proxy } = await serve();
  world.seed('old', exchanges(2), { title: 'Old' });
  const first = await launch(flags);
  await first.open('Old');
  await expect(first.bubbles).toHaveCount(2);
  await proxy.stop();
  await first.button('Settings').click();
  await first.button('Clear offline cache').click();
  await expect(first.page.getByText('Cleared', { exact: true })).toBeAttached();
  await first.quit();

  const app = await launch(again);
  await expect(app.sessions.getByRole('alert')).toBeVisible();
  await expect(app.page.getByText('Last updated')).toHaveCount(0);
  await expect(app.bubbles).toHaveCount(0);
});
