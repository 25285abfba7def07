import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, launchArguments, launchEnvironment, test, Window } from '../support/app.ts';
import { ROOT, type World } from '../support/world.ts';

/** With no desktop session nothing would show them, so they are caught as they leave Electron. */
async function catchNotifications({ electron }: Window) {
  const caught = await electron.evaluateHandle(({ Notification }) => {
    const shown: InstanceType<typeof Notification>[] = [];
    Notification.prototype.show = function () {
      shown.push(this);
    };
    return shown;
  });
  return {
    all: () => caught.evaluate((shown) => shown.map(({ title, body }) => ({ title, body }))),
    clickLast: () => caught.evaluate((shown) => void shown.at(-1)!.emit('click')),
  };
}

async function launchSecond(world: World, ...args: string[]) {
  const second = spawn(process.execPath, [ROOT, ...launchArguments(world), ...args], {
    cwd: world.home,
    env: launchEnvironment(world),
    stdio: 'ignore',
  });
  await once(second, 'exit');
}

async function choose(app: Window, choices: Record<string, string>) {
  await app.button('Settings').click();
  for (const [label, value] of Object.entries(choices)) await app.dialog.getByLabel(label).selectOption(value);
  await app.button('Close').click();
}

test('display settings apply at once in every window, and keep the footer', async ({ world, app }) => {
  const [page] = await Promise.all([app.electron.waitForEvent('window'), launchSecond(world, '--demo')]);
  const other = new Window(app.electron, page);
  await other.ask('#markdown', 'all set');
  await app.page.bringToFront();
  await app.ask('#markdown', 'all set');
  await app.ask('#tools', 'three lines');
  await app.palette('Keyboard');
  await expect(app.dialog).toContainText('New chatCtrl+N');
  await app.button('Close').click();
  const sizes = () =>
    Promise.all(
      [app, other].flatMap(({ transcript }) =>
        ['h2', '.code code'].map((selector) =>
          transcript.locator(selector).evaluate((it) => parseFloat(getComputedStyle(it).fontSize)),
        ),
      ),
    );
  const before = await sizes();
  await choose(app, { Theme: 'dark', 'Tool calls': 'chip', Reasoning: 'inline', 'Chat font size': '110' });
  for (const { page, transcript } of [app, other]) {
    await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(23, 21, 18)');
    await expect(transcript.getByText('a snippet')).toHaveCSS('font-style', 'italic');
  }
  const growth = async () => (await sizes()).map((size, index) => (size / before[index]!).toFixed(2));
  await expect.poll(growth).toEqual(['1.10', '1.10', '1.10', '1.10']);
  await app.transcript.getByRole('button', { name: 'read_file Done' }).click();
  await expect(app.inspector).toContainText('gamma');

  await choose(app, { 'Tool calls': 'hidden', Reasoning: 'hidden' });
  for (const { transcript } of [app, other]) await expect(transcript).not.toContainText(/snippet|read_file/);
  await app.button(/4 tool calls/).click();
  await expect(app.inspector).toContainText('no-such-folder');
  await expect(app.transcript).toContainText('4,200 tokens');
});

test('a turn that ends out of sight notifies once, and a click opens its chat', async ({ world, app }) => {
  world.faults({ turns: { Long: [{ until: 'end' }, { say: `## ${'word '.repeat(50)}\n\nMore` }] } });
  const notifications = await catchNotifications(app);
  await app.send('Long');
  await app.button('New chat').click();
  await app.hide();
  world.release('end');
  await expect.poll(notifications.all).toEqual([{ title: 'Long', body: `${'word '.repeat(27)}word…` }]);
  await notifications.clickLast();
  await expect(app.bubbles).toHaveText(['Long']);
});

test('with "Notify when Hermes finishes" off, a turn ends in silence', async ({ app }) => {
  const notifications = await catchNotifications(app);
  const finishHidden = async (isOn: boolean, prompt: string) => {
    await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.show());
    await app.button('Settings').click();
    await app.dialog.getByLabel('Notify when Hermes finishes').setChecked(isOn);
    await app.button('Close').click();
    await app.hide();
    await app.send(prompt);
    await expect(app.page.getByRole('note', { name: `Hermes replied: You said: ${prompt}` })).toBeAttached();
  };
  await finishHidden(false, 'Quiet');
  await finishHidden(true, 'Loud');
  await expect.poll(notifications.all).toEqual([{ title: 'Quiet', body: expect.stringContaining('Loud') }]);
});

for (const [replay, version] of [
  ['before', '0.18.2'],
  ['after', '0.14.0'],
  ['none', '0.11.0'],
] as const) {
  test(`the replay of ${version} notifies of nothing, and is not announced`, async ({ world, launch }) => {
    world.faults({ replay, version, turns: { Next: [{ until: 'end' }, { say: 'Fresh' }] } });
    world.seed('old', ['Hi', 'Ho'], { title: 'Old' });
    const app = await launch();
    const notifications = await catchNotifications(app);
    await app.open('Old');
    await app.hide();
    await app.send('Next');
    await expect.poll(() => world.prompts()).toEqual(['Next']);
    await expect(app.page.getByRole('note', { name: 'Hermes replied' })).toHaveCount(0);
    world.release('end');
    await expect.poll(notifications.all).toEqual([{ title: 'Old', body: 'Fresh' }]);
  });
}

for (const away of ['another chat', 'the terminal', 'a hidden window']) {
  test(`a request behind ${away} notifies, counts on the badge and is listed`, async ({ world, app }) => {
    const options = [{ optionId: 'yes', kind: 'allow_once', name: 'Yes' }];
    world.faults({
      turns: {
        Asks: [
          { until: 'ask' },
          { ask: { options, toolCall: { toolCallId: 'a', rawInput: { command: 'rm x' } } } },
          { until: 'never' },
        ],
      },
    });
    const notifications = await catchNotifications(app);
    const badge = await app.electron.evaluateHandle((electron) => {
      const set = { count: 0 };
      electron.app.setBadgeCount = (count) => Boolean((set.count = count ?? 0));
      return set;
    });
    await app.send('Asks');
    if (away === 'another chat') await app.button('New chat').click();
    else if (away === 'the terminal') await app.page.getByRole('tab', { name: 'Terminal' }).click();
    else await app.hide();
    world.release('ask');
    await expect.poll(notifications.all).toEqual([{ title: 'Asks', body: 'Needs your permission: rm x' }]);
    await expect(app.row('Asks')).toContainText('Needs you');
    expect(await badge.evaluate(({ count }) => count)).toBe(1);
    await notifications.clickLast();
    await expect(app.sheet).toBeFocused();
    await app.page.keyboard.press('Control+Shift+A');
    await expect(app.dialog.getByRole('listitem')).toHaveText(['Asks This computer']);
  });
}

test("a click on a request's notification leaves a half-filled form as it is", async ({ app }) => {
  const notifications = await catchNotifications(app);
  await app.hide();
  await app.send('Clean #risky');
  await expect.poll(notifications.all).toHaveLength(1);
  await app.menu('servers');
  await app.button('Add a server').click();
  await app.page.getByLabel('SSH destination').fill('half');
  await notifications.clickLast();
  await expect(app.page.getByText('Close the open dialog to answer.')).toBeVisible();
  await expect(app.page.getByLabel('SSH destination')).toHaveValue('half');
});

test('a question in another window has a notice here, until that window closes', async ({ world, app }) => {
  const notice = app.page.getByRole('region', { name: 'Waiting request' });
  const [page] = await Promise.all([app.electron.waitForEvent('window'), launchSecond(world, '--demo')]);
  await new Window(app.electron, page).send('Paint it #ask');
  await page.keyboard.press('Control+n');
  await expect(notice).toContainText('Paint it #ask on Demo Needs your answer: Which colour?');
  await notice.getByRole('button').click();
  await expect(page.getByRole('alertdialog', { name: 'Question' })).toBeFocused();
  await (await app.electron.browserWindow(page)).evaluate((window) => window.destroy());
  await expect(notice).toBeHidden();
});

test('a second launch passes its flags to the first', async ({ world, app }) => {
  await app.ready();
  await launchSecond(world, '--cwd', 'bin');
  await expect(app.main.locator('.chip')).toHaveText('bin');
});

test('the native menu runs commands, and the window and its panes are remembered', async ({ launch }) => {
  const first = await launch();
  await first.ready();
  await first.menu('toggle-inspector');
  await expect(first.inspector).toBeHidden();
  await first.resize(1111, 666);
  await first.quit();
  const app = await launch({ again: true });
  await expect(app.sessions).toBeVisible();
  await expect(app.inspector).toBeHidden();
  expect(await app.page.evaluate(() => innerWidth)).toBe(1111);
});

/** Tries to quit, and cancels. */
async function expectQuitToAsk(app: Window) {
  const asked = await app.electron.evaluate(
    (electron) =>
      new Promise((resolve) => {
        electron.dialog.showMessageBox = async (options) => (resolve(options), { response: 1, checkboxChecked: false });
        electron.app.quit();
      }),
  );
  expect(asked).toMatchObject({ message: 'Hermes is still working. Stop it?' });
}

test('quitting during a turn asks first, and closing to the tray keeps it running', async ({ world, app }) => {
  await app.button('Settings').click();
  await app.dialog.getByLabel('Close to the tray').check();
  await app.button('Close').click();
  await app.send('#wait600');
  await expect(app.card('EXECUTE sleep')).toBeVisible();
  await expectQuitToAsk(app);
  await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.close());
  await expect
    .poll(() => app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows().map((it) => it.isVisible())))
    .toEqual([false]);
  expect(world.agents()).toHaveLength(1);
});

test('quitting asks first while a subagent works on after its turn', async ({ app }) => {
  await app.ask('Split #delegate600', 'Two subagents have it.');
  await expectQuitToAsk(app);
});

test('a whole working session, by keyboard alone', async ({ world, launch }) => {
  world.seed('old', ['An old question', 'An old answer'], { title: 'Old' });
  const app = await launch();
  const { keyboard } = app.page;
  await expect(app.composer).toBeFocused();
  await keyboard.type('Clean #risky\n');
  await expect(app.sheet).toBeFocused();
  await keyboard.press('1');
  await app.finished('build folder');
  await expect(app.page.getByRole('note', { name: 'Hermes replied: That is all for the build folder.' })).toHaveCount(
    1,
  );
  await keyboard.press('Control+Shift+Y');
  await expect.poll(() => app.clipboard()).toBe('That is all for the build folder.');
  await keyboard.press('Shift+Tab');
  await expect(app.button('Copy reply')).toBeFocused();
  await expect(app.button('Copy reply')).toHaveCSS('outline-style', 'solid');

  await keyboard.press('Control+n');
  await keyboard.type('Talk #slow5000\n');
  await expect(app.transcript).toContainText('w3');
  await keyboard.press('Escape');
  await app.finished('Stopped');
  await keyboard.press('Control+Tab');
  await expect(app.bubbles).toHaveText(['Clean #risky']);

  await keyboard.press('Control+Shift+F');
  await keyboard.type('old answer');
  await expect(app.sessions.getByRole('listitem')).toHaveCount(1);
  await keyboard.press('ArrowDown');
  await keyboard.press('Enter');
  await expect(app.bubbles).toHaveText(['An old question']);
  await keyboard.press('Control+l');
  await keyboard.type('And now?\n');
  await app.finished('You said: And now?');
  await app.palette('Rename');
  await expect(app.dialog.getByRole('textbox', { name: 'Title' })).toBeFocused();
  await keyboard.type('Renamed\n');
  await expect(app.dialog).toBeHidden();
  await keyboard.press('Control+b');
  await expect(app.sessions).toBeHidden();
  await keyboard.press('Control+Backquote');
  await expect(app.terminal).toContainText('stand-in');
  await keyboard.press('Control+Backquote');
  await app.palette('Talk');
  await expect(app.bubbles).toHaveText(['Talk #slow5000']);
  expect(world.db.sqlite.prepare("SELECT title FROM sessions WHERE id = 'old'").pluck().get()).toBe('Renamed');
});

test.describe('voice', () => {
  const MICROPHONE = ['--use-fake-device-for-media-stream'];

  test.beforeEach(({ world }) => {
    world.write('python/hermes_cli/env_loader.py', 'def load_hermes_dotenv(): pass');
    chmodSync(
      world.program('bin/python', `shift 2\nPYTHONPATH="${join(world.home, 'python')}" exec /usr/bin/python3 "$@"`),
      0o755,
    );
  });

  test("push-to-talk goes from the microphone through Hermes's Python into the draft", async ({ world, launch }) => {
    world.write(
      'python/tools/transcription_tools.py',
      "def transcribe_audio(path):\n  audio = open(path, 'rb').read()\n  return {'success': True, 'transcript': 'heard ' + audio[:4].hex() + (' opus' if b'OPUS' in audio else '')}",
    );
    const app = await launch({ args: MICROPHONE });
    await app.composer.fill('I');
    await app.button('Dictate').hover();
    await app.page.mouse.down();
    await expect(app.main).toContainText('Listening…');
    // The length of the recording, and of a press that counts as held.
    await app.page.waitForTimeout(1000);
    await app.page.mouse.up();
    await expect(app.composer).toHaveValue('I heard 1a45dfa3 opus');
  });

  test('a denied microphone and a missing provider each get their message', async ({ world, launch }) => {
    world.write(
      'python/tools/transcription_tools.py',
      "def transcribe_audio(path): return {'success': False, 'error': 'No STT provider available'}",
    );
    const app = await launch({ args: MICROPHONE });
    await app.button('Dictate').press('Enter');
    await expect(app.main).toContainText('Listening…');
    await app.button('Dictate').press('Enter');
    await expect(app.page.getByText('No STT provider available')).toBeVisible();
    await app.electron.evaluate(({ session }) => {
      session.defaultSession.setPermissionCheckHandler(() => false);
      session.defaultSession.setPermissionRequestHandler((_page, _permission, grant) => grant(false));
    });
    await app.button('Dictate').press('Enter');
    await expect(app.page.getByText('may not use the microphone')).toBeVisible();
  });

  test("with no system voice, Read aloud gives Hermes's speech the plain words, or says that it cannot", async ({
    world,
    app,
  }) => {
    await app.page.evaluate(() => void (speechSynthesis.getVoices = () => []));
    await app.ask('**Bold** `code`', 'You said');
    await app.button('Read aloud').click();
    await expect(app.page.getByText('This system has no voice')).toBeVisible();
    world.write(
      'python/tools/tts_tool.py',
      `import json, os, wave
def text_to_speech_tool(text, path):
  open(os.path.expanduser('~/spoken'), 'w').write(text)
  with wave.open(path, 'w') as out:
    out.setparams((1, 1, 8000, 0, 'NONE', ''))
    out.writeframes(bytes([128]) * 8000 * 200)
  return json.dumps({'success': True, 'file_path': path})`,
    );
    world.write('spoken', '');
    await app.button('Read aloud').click();
    await expect.poll(() => world.read('spoken')).toBe('You said: Bold code');
    await expect(app.button('Read aloud')).toHaveAttribute('aria-pressed', 'true');
    await app.button('Read aloud').click();
    await expect(app.button('Read aloud')).toHaveAttribute('aria-pressed', 'false');
  });

  test('with the setting on, a reply is read aloud with no click', async ({ app }) => {
    await app.page.evaluate(() => void (speechSynthesis.getVoices = () => []));
    await app.button('Settings').click();
    await app.dialog.getByLabel('Read replies automatically').click();
    await expect(app.dialog.getByLabel('Read replies automatically')).toBeChecked();
    await app.page.keyboard.press('Escape');
    await expect(app.dialog).toBeHidden();
    await app.send('Hello');
    await expect(app.page.getByText('This system has no voice')).toBeVisible();
  });

  test("Hermes's speech preferences can be read and edited", async ({ world, app }) => {
    world.write('.hermes/config.yaml', 'stt:\n  provider: groq # fast\n');
    await app.button('Settings').click();
    await expect(app.dialog.getByLabel('Speech-to-text provider')).toHaveValue('groq');
    await app.dialog.getByLabel('Voice name').fill('en-GB-SoniaNeural');
    await app.button('Save to config.yaml').click();
    await expect
      .poll(() => world.read('.hermes/config.yaml'))
      .toBe('stt:\n  provider: groq # fast\ntts:\n  edge:\n    voice: en-GB-SoniaNeural\n');
  });
});

test('each right click opens one menu, the first included', async ({ app }) => {
  const menus = await app.electron.evaluateHandle(({ Menu }) => {
    const shown: string[][] = [];
    Menu.prototype.popup = function (this: Electron.Menu) {
      shown.push(this.items.map(({ label }) => label.replace('&', '')));
    };
    return shown;
  });
  const withPaste = expect.arrayContaining(['Paste']);
  await app.composer.click({ button: 'right' });
  await expect.poll(() => menus.jsonValue()).toEqual([withPaste]);
  await app.composer.click({ button: 'right' });
  await expect.poll(() => menus.jsonValue()).toEqual([withPaste, withPaste]);
});

test('Copy Link copies the address by the one call that every Electron has', async ({ app }) => {
  await app.ask('[the docs](https://example.org/a?b=1)', 'the docs');
  await app.electron.evaluate(({ clipboard, Menu }) => {
    clipboard.write = () => Promise.reject(new TypeError('clipboard.write expects an array of ClipboardItem'));
    Menu.prototype.popup = function (this: Electron.Menu) {
      this.items.find(({ label }) => label === 'Copy Lin&k')!.click();
    };
  });
  await app.transcript.getByRole('link', { name: 'the docs' }).last().click({ button: 'right' });
  await expect.poll(() => app.clipboard()).toBe('https://example.org/a?b=1');
});

test('a server that asks for a client certificate is given none', async ({ app }) => {
  const outcome = await app.electron.evaluate((electron) => {
    const seen: unknown[] = [];
    const event = { preventDefault: () => seen.push('not the first in the store') };
    const select = (...chosen: unknown[]) => seen.push(chosen);
    const [page] = electron.webContents.getAllWebContents();
    electron.app.emit('select-client-certificate', event, page, 'example.org:443', [{ subjectName: 'Jo' }], select);
    return seen;
  });
  expect(outcome).toEqual(['not the first in the store', []]);
});

test("the spell checker's suggestion is offered, and can be chosen", async ({ app }) => {
  await expect(app.composer).toHaveJSProperty('spellcheck', true);
  // Chromium downloads its dictionaries, so the click and the replacement are caught where they cross into it.
  const replaced = await app.electron.evaluate(
    ({ BrowserWindow, Menu }) =>
      new Promise((resolve) => {
        const { webContents } = BrowserWindow.getAllWindows()[0]!;
        webContents.replaceMisspelling = resolve;
        Menu.prototype.popup = function (this: Electron.Menu) {
          this.items.find(({ label }) => label === 'word')!.click();
        };
        const word = { selectionText: 'wrod', misspelledWord: 'wrod', dictionarySuggestions: ['word'] };
        webContents.emit('context-menu', {}, { ...word, isEditable: true, editFlags: {}, linkURL: '' });
      }),
  );
  expect(replaced).toBe('word');
});

test('reduced motion stops the spinner', async ({ app }) => {
  await app.send('#wait600');
  const spinner = app.card('EXECUTE sleep').locator('.spinner');
  await expect(spinner).toHaveCSS('animation-name', 'spin');
  await app.page.emulateMedia({ reducedMotion: 'reduce' });
  await expect(spinner).toHaveCSS('animation-name', 'none');
});
