import xterm from '@xterm/xterm';
import { expect, test } from 'vitest';
import { windowsPtyOf } from '#main/desktop/windows-pty';

/** Prints six rows on a screen of three, makes it taller, and has the program paint its three again, as ConPTY does. */
async function rowsAfterRepaint(windowsPty: ReturnType<typeof windowsPtyOf>) {
  const screen = new xterm.Terminal({ cols: 10, rows: 3 });
  screen.options.windowsPty = windowsPty;
  const write = (text: string) => new Promise<void>((written) => screen.write(text, written));
  await write('1\r\n2\r\n3\r\n4\r\n5\r\n6');
  screen.resize(10, 6);
  await write('\u001b[H4\r\n5\r\n6\u001b[J');
  const { active } = screen.buffer;
  return Array.from({ length: active.length }, (_, row) => active.getLine(row)?.translateToString(true)).join('');
}

test('a terminal on Windows loses no rows when it grows', async () => {
  expect(await rowsAfterRepaint({})).toBe('456');
  expect(await rowsAfterRepaint(windowsPtyOf('win32', '10.0.22631'))).toBe('123456');
});

test('the console is named with its build, and only on Windows', () => {
  expect(windowsPtyOf('win32', '10.0.19045')).toEqual({ backend: 'conpty', buildNumber: 19_045 });
  expect([windowsPtyOf('linux', '10.0.22631'), windowsPtyOf('darwin', '24.1.0')]).toEqual([{}, {}]);
});
