import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { fileVersions, viewFile } from '#main/host/file-view';
import { GuardedHost } from '#main/host/guarded-host';
import type { FileInfo, Host, HostFacts } from '#main/host/host';
import { resolveIn } from '#main/host/paths';
import { outsideOf } from '#main/host/shares';
import type { Platform } from '#shared/platform';
import { failureOf, localHost, signal, testFolder } from './rig';

const HOMES = { win32: 'C:\\Users\\jo', darwin: '/Users/jo', linux: '/home/jo' };

interface Disk extends Partial<HostFacts> {
  links?: Record<string, string>;
  realPaths?: Record<string, string>;
}

/** A host with no disk and no network, on which every path is a file. `asked` has all that it was asked about. */
function recording(platform: Platform, { links = {}, realPaths = {}, ...given }: Disk = {}) {
  const asked: string[] = [];
  const facts: HostFacts = { platform, home: HOMES[platform], env: {}, ...given };
  const info = (path: string): FileInfo => ({
    type: 'file',
    size: 1,
    modifiedMs: 1,
    executable: false,
    realPath: realPaths[path] ?? path,
  });
  const answers: Partial<Host> = {
    facts: async () => facts,
    readLink: async (path) => links[path] ?? null,
    stat: async (paths) => paths.map(info),
    readFile: async () => Buffer.from('a'),
  };
  const inner = new Proxy(answers as Host, {
    get:
      (_answers, name: keyof Host) =>
      async (...args: unknown[]) => {
        const isEmptyBatch =
          Array.isArray(args[1]) && args[1].length === 0 && /^(?:lstat|listNames|readStarts)/.test(name);
        if (name !== 'facts' && !isEmptyBatch) asked.push(JSON.stringify(args));
        return answers[name] ? Reflect.apply(answers[name], answers, args) : [];
      },
  });
  return { host: new GuardedHost(inner), facts, asked, hasAskedAbout: (word: string) => asked.join().includes(word) };
}

const isThere = async (host: Host, path: string, folder: string | null = null) =>
  (await fileVersions(host, folder, [path], signal))[0] !== null;

const ON_NAS: [Platform, string][] = [
  ['win32', '\\\\nas\\share\\a.png'],
  ['win32', '//nas/share/a.png'],
  ['win32', '\\/nas/share\\a.png'],
  ['win32', '/\\nas\\\\share/a.png'],
  ['win32', '\\\\?\\UNC\\nas\\share\\a.png'],
  ['win32', '//./unc/nas/share/a.png'],
  ['win32', '\\\\nas@SSL@443\\DavWWWRoot\\a.png'],
  ['win32', '\\\\nas\\pipe\\a'],
  ['darwin', '/net/nas/a.png'],
  ['darwin', '/NET/nas/a.png'],
  ['darwin', '/Network/Servers/nas/a.png'],
  ['darwin', '/System/Volumes/Data/net/nas/a.png'],
  ['linux', '/net/nas/a.png'],
  ['linux', '//net/./nas'],
  ['linux', '/tmp/../smb/nas/share/a.png'],
  ['linux', '/afs/nas/a.png'],
];

describe('a path', () => {
  test.for(ON_NAS)('on %s, %s is on another machine, which is named and not contacted', async ([platform, path]) => {
    expect(outsideOf(platform, path)).toMatchObject({ type: 'share', machine: 'nas' });
    const { host, facts, hasAskedAbout } = recording(platform);
    expect(await isThere(host, path)).toBe(false);
    const view = await viewFile(host, resolveIn(facts, null, path), undefined, signal);
    expect(view?.content).toMatchObject({ type: 'share', machine: 'nas' });
    expect(hasAskedAbout('nas')).toBe(false);
  });

  test.for([
    '\\\\.\\pipe\\nas',
    '\\\\.\\COM1',
    '\\\\?\\GLOBALROOT\\Device\\Mup\\nas\\share\\a',
    '\\??\\GLOBALROOT\\Device\\Mup\\nas\\share\\a',
    '\\\\.\\C:\\..\\UNC\\nas\\share\\a',
    '\\\\?\\UNC\\mine\\work\\..\\..\\nas\\share\\a',
    '\\\\;LanmanRedirector\\nas\\share\\a',
    'C:\\work\\nul',
    'C:\\work\\COM1:',
  ])('%s is a device, which no choice opens', async (path) => {
    const { host, asked } = recording('win32');
    host.allow('\\\\mine\\work');
    expect((await failureOf(host.readFile(path, 1, signal))).cause).toBe(
      `${path} names a device, so it was not opened.`,
    );
    expect(asked).toEqual([]);
  });

  test.for<[Platform, string]>([
    ['win32', 'D:/x/aux.c'],
    ['win32', '\\\\?\\C:\\x\\a.png'],
    ['win32', '\\net\\nas\\a.png'],
    ['linux', '//nas/share/a.png'],
    ['linux', '\\\\nas\\share'],
    ['linux', '/network/a'],
    ['linux', '/home/jo/net/nas'],
    ['darwin', '/Volumes/work/a.png'],
  ])('on %s, %s is on the machine itself', async ([platform, path]) => {
    expect(await isThere(recording(platform).host, path)).toBe(true);
  });

  test.for([
    ['a.txt', 'C:\\p\\a.txt'],
    ['.\\src/a.txt', 'C:\\p\\src\\a.txt'],
    ['~\\a.txt', 'C:\\Users\\jo\\a.txt'],
    ['D:/x/y.txt', 'D:\\x\\y.txt'],
    ['/d/x/y.txt', 'D:\\x\\y.txt'],
    ['/D:/x/y.txt', 'D:\\x\\y.txt'],
  ])('%s in C:\\p is %s', ([path, whole]) => expect(resolveIn(recording('win32').facts, 'C:\\p', path!)).toBe(whole));
});

test('no call of a host reaches a share that nobody chose', async () => {
  const { host, hasAskedAbout } = recording('win32');
  const path = '\\\\nas\\share\\a';
  const command = { argv: ['git'], cwd: path };
  const calls: Record<Exclude<keyof Host, 'facts' | 'readLink' | 'spareDaemons' | 'close'>, Promise<unknown>> = {
    spawn: host.spawn(command, signal),
    openTerminal: host.openTerminal(command, { columns: 1, rows: 1 }, signal),
    query: host.query(path, [], signal),
    readFile: host.readFile(path, 1, signal),
    writeFile: host.writeFile(path, new Uint8Array(), signal),
    removeFile: host.removeFile(path, signal),
    removeFolder: host.removeFolder(path, signal),
    list: host.list(path, signal),
    examine: host.examine(path, ['a'], signal),
    replaceFiles: host.replaceFiles(path, [], { argv: ['git'] }, signal),
    stat: host.stat([path], signal),
    lstat: Promise.all([host.lstat(path, ['a'], signal), host.lstat('C:\\p', [path], signal)]),
    listNames: Promise.all([host.listNames(path, [''], 9, signal), host.listNames('C:\\p', [path], 9, signal)]),
    readStarts: Promise.all([host.readStarts(path, ['a'], 9, signal), host.readStarts('C:\\p', [path], 9, signal)]),
  };
  const answers = await Promise.all(Object.values(calls).map((call) => call.then(String, ({ message }) => message)));
  expect(new Set(answers)).toEqual(new Set([`${path} is on another computer, nas, which was not contacted.`, '', ',']));
  expect(hasAskedAbout('nas')).toBe(false);
});

test('in a batch, each other path keeps its own answer', async () => {
  const infos = await recording('linux').host.stat(['/a', '/net/nas/b', '/c'], signal);
  expect(infos.map((info) => info?.realPath)).toEqual(['/a', undefined, '/c']);
});

test.for<[Platform, string, Record<string, string>]>([
  ['win32', 'C:\\p\\a.png', { 'C:\\p\\a.png': '\\\\nas\\share\\a.png' }],
  ['win32', 'C:\\p\\out\\a.png', { 'C:\\p\\out': '..\\next', 'C:\\next': '\\??\\UNC\\nas\\share' }],
  ['win32', '\\\\mine\\work\\out\\a.png', { '\\\\mine\\work\\out': '\\\\nas\\share' }],
  ['darwin', '/p/out/a.png', { '/p/out': '../net/nas' }],
  ['linux', '/proc/self/root/net/nas/a.png', { '/proc/self/root': '/' }],
  ['linux', '/p/a.png', { '/p/a.png': 'top/../net/nas/a.png', '/p/top': '/usr' }],
  ['linux', '/p/a.png', { '/p/a.png': '/net/nas/../../etc/a.png' }],
])('on %s, the links in %s are not followed to another machine', async ([platform, path, links]) => {
  const { host, hasAskedAbout } = recording(platform, { links });
  host.allow('\\\\mine\\work');
  expect(await host.barrierOf(path, signal)).toMatchObject({ machine: 'nas' });
  expect([await isThere(host, path), hasAskedAbout('nas')]).toEqual([false, false]);
});

test('a circle of links is left to the system to refuse', async () => {
  expect(await recording('linux', { links: { '/a': 'b', '/b': 'a' } }).host.barrierOf('/a', signal)).toBeNull();
});

test.for(['\\\\work\\files\\p', '\\\\wsl.localhost\\Ubuntu\\home\\jo'])(
  'the chosen folder %s opens its own share, and no other',
  async (folder) => {
    const { host } = recording('win32');
    expect(await isThere(host, 'a.png', folder)).toBe(false);
    host.allow(folder);
    const open = ['a.png', '..\\b.png', `${folder.toUpperCase().replaceAll('\\', '/')}/c.png`];
    const shut = ['\\\\nas\\files\\a', '\\\\work\\other\\a', '\\\\work@80\\files\\a', '\\\\wor\u212A\\files\\a'];
    for (const path of [...open, ...shut])
      expect([path, await isThere(host, path, folder)]).toEqual([path, open.includes(path)]);
  },
);

test('a home, a folder on PATH and a mapped drive may be on shares', async () => {
  const unix = recording('linux', { links: { '/home': '/net/homes/all' }, env: { PATH: '/bin:/net/tools/bin' } });
  const found = await fileVersions(unix.host, null, ['a', '/net/tools/bin/git', '/net/nas/a'], signal);
  expect(found.map(Boolean)).toEqual([true, true, false]);

  const { host } = recording('win32', { realPaths: { 'Z:\\p': '\\\\nas\\work\\p' } });
  expect(await isThere(host, '\\\\nas\\work\\p\\a')).toBe(false);
  await host.stat(['Z:\\p'], signal);
  expect(await isThere(host, '\\\\nas\\work\\p\\a')).toBe(true);
});

test('a chosen path may lead from one share to another, and a link below it may not', async () => {
  const links = { '/net/homes/jo/.hermes': '/net/scratch/jo', '/net/scratch/jo/out': '/net/nas' };
  const { host, hasAskedAbout } = recording('linux', { home: '/net/homes/jo', links });
  host.allow('~/.hermes');
  host.allow('/net/asleep/p');
  const found = await fileVersions(host, null, ['.hermes/state.db', '.hermes/out/a'], signal);
  expect(found.map(Boolean)).toEqual([true, false]);
  expect(['nas', 'asleep'].map(hasAskedAbout)).toEqual([false, false]);
});

test('real links are read, and a listing does not follow one that leads to a share', async () => {
  const home = await testFolder();
  const local = localHost(home);
  onTestFinished(() => local.close());
  mkdirSync(join(home, 'p/real'), { recursive: true });
  writeFileSync(join(home, 'p/real/a'), 'a');
  symlinkSync('real', join(home, 'p/near'));
  symlinkSync('/net/localhost/share', join(home, 'far'));
  const host = new GuardedHost(local);
  expect(await isThere(host, 'p/near/a')).toBe(true);
  expect((await failureOf(host.readFile(join(home, 'far/a'), 1, signal))).cause).toContain('computer, localhost,');

  // As if this link led to a share, so that it shows whether the folder behind it is looked at.
  const readLink = local.readLink.bind(local);
  const asShare = vi
    .spyOn(local, 'readLink')
    .mockImplementation(async (path) => (path.endsWith('near') ? '/net/localhost' : readLink(path)));
  const typeOfNear = async () => (await host.list(join(home, 'p'), signal)).find(({ name }) => name === 'near')?.type;
  expect(await typeOfNear()).toBe('other');
  host.allow('/net/localhost');
  asShare.mockRestore();
  expect(await typeOfNear()).toBe('folder');
});
