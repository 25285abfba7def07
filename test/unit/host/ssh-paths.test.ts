import { expect, test } from 'vitest';
import type { HostFacts } from '#main/host/host';
import { SshTarget } from '#main/host/remote/ssh/config';
import { isNullDevice } from '#main/host/remote/ssh/local-path';

const WINDOWS: HostFacts = { platform: 'win32', home: 'C:\\Users\\Jo Smith', env: { PROGRAMDATA: 'D:\\Data' } };

const knownHosts = (listed: string, facts: HostFacts) =>
  new SshTarget(`userknownhostsfile ${listed}\r\n`, facts).files('userknownhostsfile');

test.each([
  ['/c/Users/Jo Smith/.ssh/known_hosts /d/more', ['C:\\Users\\Jo Smith\\.ssh\\known_hosts', 'D:\\more']],
  ['/cygdrive/e/keys/hosts', ['E:\\keys\\hosts']],
  ['/c:/keys/hosts', ['C:\\keys\\hosts']],
  ['C:\\Users\\Jo Smith/.ssh/known_hosts D:/more', ['C:\\Users\\Jo Smith\\.ssh\\known_hosts', 'D:\\more']],
  ['~/.ssh/a ~\\.ssh\\b %d/c', ['.ssh\\a', '.ssh\\b', 'c'].map((file) => `C:\\Users\\Jo Smith\\${file}`)],
  ['__PROGRAMDATA__\\ssh/ssh_known_hosts', ['D:\\Data\\ssh\\ssh_known_hosts']],
  ['/code/hosts', ['C:\\code\\hosts']],
])('on Windows, %s names files on its drives', (listed, files) => {
  expect(knownHosts(listed, WINDOWS)).toEqual(files);
});

test.each(['/dev/null', 'NUL', 'nul', '\\\\.\\NUL'])('on Windows, %s is no file', (listed) => {
  expect(knownHosts(listed, WINDOWS).map(isNullDevice)).toEqual([true]);
});

test.each(['linux', 'darwin'] as const)(
  'on %s, a folder of one letter and a file named NUL are just that',
  (platform) => {
    const facts = { platform, home: '/home/jo', env: {} };
    expect(knownHosts('NUL /c/hosts /dev/null', facts)).toEqual(['/home/jo/NUL', '/c/hosts', '/dev/null']);
    expect(knownHosts('NUL /dev/null', facts).map(isNullDevice)).toEqual([false, true]);
  },
);
