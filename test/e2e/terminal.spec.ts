import jsQR from 'jsqr';
import { renderUnicodeCompact } from 'uqr';
import { expect, test, type Window } from '../support/app.ts';
import { isAlive } from '../support/world.ts';

const tab = (app: Window, name: string) => app.page.getByRole('tab', { name }).click();

async function launchInTerminal(app: Window, name: string) {
  await tab(app, 'Terminal');
  await app.button('Launch').click();
  await app.choose(name);
}

test("it starts at its true size in the chat's folder, follows resizes, and keeps its process and scrollback", async ({
  world,
  app,
}) => {
  world.installHermes(
    'bin/hermes',
    '[ "$3" = chat ] && { echo "in $PWD at $(stty size) $COLORTERM"; while read l; do [ "$l" = q ] && exit 7; echo "now $(stty size)"; done; }',
  );
  await app.composer.press('Control+Backquote');
  const rows = () => app.terminal.locator('> div').count();
  await expect(app.terminal).toContainText('truecolor');
  await expect(app.terminal).toContainText(`in ${world.project} at ${await rows()} `);
  const before = await rows();
  await app.page.keyboard.press('Control+Backquote');
  await expect(app.composer).toBeFocused();
  await app.resize(1200, 600);
  await tab(app, 'Terminal');
  await expect.poll(rows).toBeLessThan(before);
  await app.page.keyboard.press('Enter');
  await expect(app.terminal).toContainText(new RegExp(`truecolor.*now ${await rows()} `));

  await app.page.keyboard.type('q\n');
  await expect(app.main).toContainText('exited with code 7');
  await app.button('Restart').click();
  await expect(app.terminal).toContainText(/now .*truecolor/);
});

test('keys do what a terminal user expects', async ({ world, app }) => {
  world.installHermes(
    'bin/hermes',
    `[ "$3" = chat ] && { stty raw -echo; printf '\\033[?2004hcopyme ready'; exec cat > "$HOME/typed"; }`,
  );
  await tab(app, 'Terminal');
  await expect(app.terminal).toContainText('ready');
  await app.page.keyboard.press('Shift+Enter');
  await app.page.keyboard.press('Control+f');
  await app.page.getByRole('textbox', { name: 'Find in terminal' }).fill('copyme');
  await app.page.keyboard.press('Escape');
  await expect(app.page.locator('.xterm-helper-textarea')).toBeFocused();
  await app.page.keyboard.press('Control+c');
  await expect.poll(() => app.clipboard()).toBe('copyme');
  await app.page.keyboard.press('Control+c');
  await app.page.keyboard.press('Control+k');
  await app.page.locator('.xterm-helper-textarea').evaluate((field) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', 'a\nb\nc');
    field.dispatchEvent(new ClipboardEvent('paste', { clipboardData }));
  });
  await expect.poll(() => world.read('typed')).toBe('\u001b\r\u0003\u000b\u001b[200~a\rb\rc\u001b[201~');
});

test('on a Mac, Ctrl+V, Ctrl+F and Ctrl+C reach the program, and Cmd finds and copies', async ({ world, launch }) => {
  world.installHermes(
    'bin/hermes',
    `[ "$3" = chat ] && { stty raw -echo; printf 'copyme ready'; exec cat > "$HOME/typed"; }`,
  );
  const app = await launch({ platform: 'darwin' });
  const { keyboard } = app.page;
  await tab(app, 'Terminal');
  await expect(app.terminal).toContainText('ready');
  await keyboard.press('Meta+f');
  await app.page.getByRole('textbox', { name: 'Find in terminal' }).fill('copyme');
  await keyboard.press('Escape');
  await expect(app.page.locator('.xterm-helper-textarea')).toBeFocused();
  await keyboard.press('Meta+c');
  await expect.poll(() => app.clipboard()).toBe('copyme');
  for (const key of ['v', 'f', 'c']) await keyboard.press(`Control+${key}`);
  await expect.poll(() => world.read('typed')).toBe('\u0016\u0006\u0003');
});

test('a flood of output all arrives', async ({ app }) => {
  await launchInTerminal(app, 'Shell');
  await expect(app.terminal).toContainText(/[$#] /);
  await app.page.keyboard.type('seq 300000; echo over$((1+1))\n');
  await expect(app.terminal).toContainText('300000over2');
});

test('a chat is handed to the terminal and back, with one writer at a time', async ({ world, app }) => {
  await app.ask('Here');
  const { pid } = world.received('session/prompt')[0]!;
  await app.send('/terminal');
  await expect(app.terminal).toContainText('stand-in');
  expect(isAlive(pid)).toBe(false);
  await app.page.keyboard.type('There\n');
  await expect(app.terminal).toContainText('You said: There');
  await tab(app, 'Chat');
  await expect(app.bubbles).toHaveText(['Here', 'There']);
  await app.ask('Back');
  expect(isAlive(world.received('start').find(({ argv }) => argv.includes('--resume'))!.pid)).toBe(false);
  expect(world.received('session/load')).toHaveLength(1);
});

test('a chat from the CLI is resumed in the terminal, and Chat shows its new turn', async ({ world, launch }) => {
  world.seed('from-cli', ['Hi', 'Ho'], { title: 'Shell', source: 'cli' });
  const app = await launch();
  await app.open('Shell');
  await app.main.locator('.notice').getByRole('button', { name: 'Continue in Terminal' }).click();
  await expect(app.terminal).toContainText('stand-in');
  expect(world.received('start').at(-1)!.argv.slice(2)).toEqual(['chat', '--resume', 'from-cli']);
  await app.page.keyboard.type('There\n');
  await expect(app.terminal).toContainText('You said: There');
  await tab(app, 'Chat');
  await expect(app.bubbles).toHaveText(['Hi', 'There']);
});

test('a launcher that cannot start says why, and the chat goes on', async ({ app }) => {
  await launchInTerminal(app, 'Link Signal');
  await expect(app.main.getByRole('alert')).toContainText('signal-cli is not on the PATH');
  await tab(app, 'Chat');
  await app.ask('Hello');
});

test('a QR code scans from a screenshot, in both themes and at any font size', async ({ world, app }) => {
  const secret = 'sgnl://linkdevice?uuid=0123456789abcdef';
  world.write('code', renderUnicodeCompact(secret, { border: 2 }));
  world.installHermes('bin/hermes', '[ "$3" = whatsapp ] && { cat "$HOME/code"; echo; echo shown; exec sleep 600; }');
  await launchInTerminal(app, 'Pair WhatsApp');
  await expect(app.terminal).toContainText('shown');
  const scan = async () => {
    const { base64, width, height } = await app.electron.evaluate(async ({ BrowserWindow }) => {
      const image = await BrowserWindow.getAllWindows()[0]!.capturePage();
      return { base64: image.toBitmap().toString('base64'), ...image.getSize() };
    });
    return jsQR(new Uint8ClampedArray(Buffer.from(base64, 'base64')), width, height, {
      inversionAttempts: 'dontInvert',
    })?.data;
  };
  for (const [theme, size] of [
    ['light', '85'],
    ['dark', '100'],
    ['light', '115'],
    ['dark', '130'],
  ]) {
    await app.button('Settings').click();
    await app.dialog.getByLabel('Theme').selectOption(theme!);
    await app.dialog.getByLabel('Chat font size').selectOption(size!);
    await app.button('Close').click();
    await expect(app.dialog).toBeHidden();
    await expect.poll(scan).toBe(secret);
  }
});

test('keys in the terminal neither answer nor stop the chat behind it', async ({ world, app }) => {
  await app.send('Clean #risky');
  await expect(app.sheet).toBeVisible();
  await launchInTerminal(app, 'Shell');
  await expect(app.terminal).toContainText(/[$#] /);
  await app.page.keyboard.press('Control+1');
  await app.page.getByRole('tab', { name: 'Terminal' }).press('Escape');
  await tab(app, 'Chat');
  await app.sheet.getByRole('button', { name: '2 Deny' }).click();
  await expect(app.transcript).toContainText('Denied');
  expect(world.received('session/cancel')).toEqual([]);
});

test('restarting a handed-over terminal does not cut a reply that has begun since', async ({ app }) => {
  await app.ask('Here');
  await app.send('/terminal');
  await expect(app.terminal).toContainText('stand-in');
  await tab(app, 'Chat');
  await app.send('Clean #risky');
  await expect(app.sheet).toBeVisible();
  await tab(app, 'Terminal');
  await app.button('Restart').click();
  await expect(app.main.getByRole('alert')).toContainText('still working in this chat');
  await tab(app, 'Chat');
  await app.page.keyboard.press('Control+1');
  await app.finished('That is all');
});

test('a program can copy by OSC 52, and can neither read nor empty the clipboard', async ({ world, app }) => {
  const encoded = (text: string) => Buffer.from(text).toString('base64');
  // The second is wrapped for tmux, as Hermes does where the app was started from one.
  const steps = [
    `\\033]52;c;${encoded('café 日本語\nline two')}\\007`,
    `\\033Ptmux;\\033\\033]52;c;${encoded('a secret')}\\007\\033\\\\`,
  ].map((sequence) => `printf '${sequence}'; read l`);
  const probe = `stty raw -echo; printf '\\033]52;c;?\\007\\033]52;c;!!\\007\\033]52;c;\\007\\033[5n'; exec cat > "$HOME/told"`;
  world.installHermes('bin/hermes', `[ "$3" = chat ] && { ${steps.join('; ')}; ${probe}; }`);
  world.write('told', '');
  await tab(app, 'Terminal');
  await expect.poll(() => app.clipboard()).toBe('café 日本語\nline two');
  await expect(app.page.getByText('Copied from the terminal')).toBeVisible();
  await app.page.keyboard.press('Enter');
  await expect.poll(() => app.clipboard()).toBe('a secret');
  await app.page.keyboard.press('Enter');
  // The terminal's answer to the last sequence shows that it has been through the others.
  await expect.poll(() => world.read('told')).toBe('\u001b]52;c;\u0007\u001b[0n');
  expect(await app.clipboard()).toBe('a secret');
});
