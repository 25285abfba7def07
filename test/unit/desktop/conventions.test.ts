import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { appUserModelId, closeAction, notificationBody, reallyEncrypts, trayLook } from '#main/desktop/conventions';
import { parseFlags } from '#main/desktop/flags';
import type { Platform } from '#shared/platform';

const onEach = <Value>(decide: (platform: Platform) => Value) => ({
  linux: decide('linux'),
  darwin: decide('darwin'),
  win32: decide('win32'),
});

test('the last window hides on a Mac, and elsewhere only for the tray', () => {
  const closing = (isLast: boolean, closeToTray: boolean, isFullScreen: boolean) =>
    onEach((platform) => closeAction(platform, { isLast, closeToTray, isFullScreen }));
  expect(closing(true, false, false)).toEqual({ linux: 'close', darwin: 'hide', win32: 'close' });
  expect(closing(true, true, true)).toEqual({ linux: 'hide', darwin: 'leave-full-screen-and-hide', win32: 'hide' });
  expect(closing(false, true, true)).toEqual({ linux: 'close', darwin: 'close', win32: 'close' });
});

test("only the packaged app has the id of the installer's shortcuts", () => {
  const { appId } = parse(readFileSync('electron-builder.yml', 'utf8'));
  expect(appUserModelId(true)).toBe(appId);
  expect(appUserModelId(false)).not.toBe(appId);
});

test('a command in a notification stays text where the body is markup', () => {
  const command = 'a && cat <img src="x">';
  expect(onEach((platform) => notificationBody(platform, command))).toEqual({
    linux: 'a &amp;&amp; cat &lt;img src="x"&gt;',
    darwin: command,
    win32: command,
  });
});

test("the tray's icon is marked while requests wait, and a Mac's has their number beside it", () => {
  const marked = { icon: 'tray-waiting', title: null, opensOnClick: true };
  expect(onEach((platform) => trayLook(platform, 2))).toEqual({
    linux: marked,
    darwin: { icon: 'menu-bar', title: '2', opensOnClick: false },
    win32: marked,
  });
  expect(trayLook('win32', 0).icon).toBe('tray');
  expect(trayLook('darwin', 0).title).toBe('');
});

test('a secret is kept only under a key of its own', () => {
  const keeps = (isAvailable: boolean, backend: string) =>
    onEach((platform) =>
      reallyEncrypts(platform, { isEncryptionAvailable: () => isAvailable, getSelectedStorageBackend: () => backend }),
    );
  expect(keeps(true, 'kwallet6')).toEqual({ linux: true, darwin: true, win32: true });
  expect(keeps(true, 'basic_text')).toEqual({ linux: false, darwin: true, win32: true });
  expect(keeps(false, 'kwallet6')).toEqual({ linux: false, darwin: false, win32: false });
});

test("a flag's path is read as that system reads it, and a server's is left alone", () => {
  const cwd = (platform: Platform, from: string, ...args: string[]) => parseFlags(['app', ...args], from, platform).cwd;
  expect(cwd('win32', 'C:\\Users\\jo', '--cwd', '..\\a b')).toBe('C:\\Users\\a b');
  expect(cwd('win32', 'C:\\Users\\jo', '--cwd', 'D:/work')).toBe('D:\\work');
  expect(cwd('win32', 'C:\\Users\\jo', '--cwd', '/srv/app', '--server', 'box')).toBe('/srv/app');
  expect(cwd('darwin', '/Users/jo', '--cwd', 'a\\b')).toBe('/Users/jo/a\\b');
});
