// Playwright's keys are always American, so these go through the X server, which has real layouts.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { test as base, expect, type Window } from '../support/app.ts';
import { checkScreen } from '../support/screens.ts';
import { keysOfLayout, type Layout, LAYOUT_NAMES, X_KEYS } from '../support/key-table.ts';

const run = promisify(execFile);

const X_MODIFIERS: Record<string, number> = { Ctrl: 37, Shift: 50, AltGr: 108 };

/** Presses keys by their places, such as `Ctrl+Shift+Digit7`. */
async function press(...chords: string[]) {
  const numbered = chords.map((chord) =>
    chord.replace(/\w+/g, (name) => String(X_MODIFIERS[name] ?? X_KEYS.get(name))),
  );
  await run('xdotool', ['key', '--delay', '2', ...numbered]);
}

const test = base.extend<{ setLayout: (layout: Layout) => Promise<unknown> }>({
  // The display is this worker's alone. It has no window manager, so keys go to the window under the pointer.
  setLayout: async ({ app }, use) => {
    await app.ready();
    await run('xdotool', ['mousemove', '800', '500']);
    await use((layout) => run('setxkbmap', [layout]));
    await run('setxkbmap', ['us']);
    await run('xdotool', ['mousemove', '0', '0']);
  },
});

const zoomLevel = ({ electron }: Window) =>
  electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.webContents.zoomLevel);

test('the table of keys is what Chromium sends', async ({ app, setLayout }) => {
  // In a text field, GTK's input method would take Ctrl+Shift+U and the keys after it.
  await app.composer.blur();
  const seen = await app.page.evaluateHandle(() => {
    const events: object[] = [];
    const note = (event: KeyboardEvent) => {
      const { code, key, keyCode, shiftKey } = event;
      event.preventDefault();
      event.stopPropagation();
      if (key !== 'Control' && key !== 'Shift') events.push({ code, key, keyCode, shiftKey });
    };
    addEventListener('keydown', note, true);
    return events;
  });
  for (const layout of LAYOUT_NAMES) {
    const keys = keysOfLayout(layout);
    await setLayout(layout);
    await press(...keys.map(({ code, shiftKey }) => `Ctrl+${shiftKey ? 'Shift+' : ''}${code}`));
    await expect.poll(() => seen.evaluate((events) => events.length)).toBe(keys.length);
    expect(await seen.evaluate((events) => events.splice(0)), layout).toEqual(keys);
  }
});

test('shortcuts, zoom and answers are where the layout has them', async ({ app, setLayout }) => {
  const places: [Layout, settings: string, sheet: string, zoomIn: string, zoomOut: string][] = [
    ['us', 'Comma', 'Slash', 'Equal', 'Minus'],
    ['us(dvorak)', 'KeyW', 'BracketLeft', 'BracketRight', 'Quote'],
    ['de', 'Comma', 'Shift+Digit7', 'BracketRight', 'Slash'],
    ['fr', 'KeyM', 'Shift+Period', 'Equal', 'Digit6'],
    ['ru', 'Comma', 'Slash', 'Equal', 'Minus'],
  ];
  for (const [layout, settings, sheet, zoomIn, zoomOut] of places) {
    await test.step(layout, async () => {
      await setLayout(layout);
      for (const [key, sign] of [
        [zoomIn, 1],
        ['Digit0', 0],
        [zoomOut, -1],
        ['Digit0', 0],
      ] as const) {
        await press(`Ctrl+${key}`);
        await expect.poll(async () => Math.sign(await zoomLevel(app))).toBe(sign);
      }
      for (const [key, name] of [
        [settings, 'Settings'],
        [sheet, 'Keyboard shortcuts'],
      ]) {
        await press(`Ctrl+${key}`);
        await expect(app.dialog).toHaveAccessibleName(name!);
        if (layout === 'de' && key === sheet) await checkScreen(app, 'shortcuts', '[role=dialog]');
        await app.button('Close').click();
        await expect(app.composer).toBeFocused();
      }
    });
  }

  await setLayout('de');
  await press('AltGr+KeyQ', 'AltGr+Digit8', 'AltGr+Digit9', 'AltGr+Minus', 'AltGr+KeyE');
  await expect(app.composer).toHaveValue('@[]\\€');

  await setLayout('fr');
  await app.send('Clean #risky');
  await expect(app.sheet).toBeFocused();
  await press('Ctrl+Digit2');
  await expect(app.card('EXECUTE rm')).toContainText('Denied');
});

test('the terminal copies, pastes, finds and sends control codes in any layout', async ({ world, app, setLayout }) => {
  world.installHermes(
    'bin/hermes',
    `[ "$3" = chat ] && { stty raw -echo; printf 'copyme ready'; exec cat > "$HOME/typed"; }`,
  );
  const field = app.page.locator('.xterm-helper-textarea');
  let expected = '';
  const typed = (text: string) => expect.poll(() => world.read('typed')).toBe((expected += text));

  await setLayout('ru');
  await press('Ctrl+Backquote');
  await expect(app.terminal).toContainText('ready');
  await expect(field).toBeFocused();
  await press('Ctrl+KeyF');
  await app.page.getByRole('textbox', { name: 'Find in terminal' }).fill('copyme');
  await app.page.keyboard.press('Escape');
  await expect(field).toBeFocused();
  await press('Ctrl+KeyC');
  await expect.poll(() => app.clipboard()).toBe('copyme');
  await press('Ctrl+KeyV');
  await typed('copyme');
  await press('Ctrl+KeyC', 'Ctrl+KeyK', 'KeyK');
  await typed('\u0003\u000bл');

  await setLayout('us(dvorak)');
  await press('Ctrl+KeyI', 'Ctrl+KeyC');
  await typed('\u0003\n');

  await setLayout('de');
  await press('AltGr+KeyQ', 'Ctrl+AltGr+Digit9', 'Ctrl+KeyY');
  await typed('@\u001d\u001a');

  await setLayout('fr');
  await press('Ctrl+KeyQ', 'Ctrl+Digit8');
  await typed('\u0001\u001f');
  await press('Ctrl+Backquote');
  await expect(app.composer).toBeFocused();
});
