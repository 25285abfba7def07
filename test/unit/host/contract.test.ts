import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { chmod, lstat, mkdir, mkdtemp, readdir, readFile, rm, stat, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import Sqlite from 'better-sqlite3';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { GATEWAY_DAEMON } from '#main/hermes/gateway-daemon';
import type { Host } from '#main/host/host';
import { RemoteHost, type Route } from '#main/host/remote/remote-host';
import { run } from '#main/host/run';
import { readTree, writeTree } from '../../support/disk-tree';
import { type Sshd, startSshd } from '../../support/sshd';
import { unprivileged } from '../../support/unprivileged';
import { familyOf, ONLY_THE_DAEMON, viewer } from './daemon';
import { failureOf, heard, isAlive, localHost, makeFolder, signal, testbox } from './rig';

let home: string;
let sshd: Sshd;
let local: Host;

beforeAll(async () => {
  home = await makeFolder();
  sshd = await startSshd({ home, config: ['MaxSessions 2'] });
  local = localHost(home);
});

afterAll(async () => {
  await local.close();
  await sshd.stop();
  await rm(home, { recursive: true, force: true });
});

function remote(route: Route): Host {
  return new RemoteHost({
    route,
    local,
    relay: true,
    log: () => undefined,
    ask: async () => null,
    onBanner: () => undefined,
  });
}

const HOSTS: Record<string, () => Host> = {
  'this computer': () => localHost(home),
  ssh2: () => remote(testbox(sshd.sshConfig)),
  'a prefix that hands a shell one string': () =>
    remote({ type: 'prefix', argv: ['ssh', '-F', sshd.sshConfig, 'testbox'] }),
  'a prefix that keeps its words apart': () => remote({ type: 'prefix', argv: ['env', `TMPDIR=${sshd.tmp}`] }),
};

describe.each(Object.entries(HOSTS))('%s', (_name, makeHost) => {
  let host: Host;
  let folder: string;
  const at = (...names: string[]): string => join(folder, ...names);

  beforeAll(() => {
    host = makeHost();
    host.spareDaemons(GATEWAY_DAEMON);
    return () => host.close();
  });
  beforeEach(async () => {
    folder = await mkdtemp(join(home, `it's a "folder" é `));
  });

  test('tells its home and environment', async () => {
    expect(await host.facts(signal)).toMatchObject({ platform: 'linux', home, env: { HOME: home } });
  });

  describe.each([false, true])('a program (lasting: %s)', (lasting) => {
    test('gets its words, folder and environment untouched, and tells its exit', async () => {
      const word = `a b'c"$HOME \`x\` \\ é\n!`;
      const argv = ['sh', '-c', 'printf "%s|%s|%s" "$1" "$(pwd)" "$EXTRA"; echo trouble >&2; exit 3', 'sh', word];
      expect(await run(host, { argv, cwd: folder, env: { EXTRA: word }, lasting }, signal)).toEqual({
        code: 3,
        stdout: `${word}|${folder}|${word}`,
        stderr: 'trouble\n',
      });
    });

    test('passes megabytes both ways unchanged', async () => {
      const bytes = randomBytes(3_000_000);
      const cat = await host.spawn({ argv: ['cat'], lasting }, signal);
      cat.stdin.end(bytes);
      expect((await buffer(cat.stdout)).equals(bytes)).toBe(true);
      expect(await cat.exited).toEqual({ code: 0, signal: null });
    });

    test('that is missing, or whose folder is, fails by name', async () => {
      expect(await failureOf(host.spawn({ argv: ['no-such-program'], lasting }, signal))).toMatchObject({
        kind: 'not-found',
        cause: 'no-such-program does not exist.',
      });
      const { cause } = await failureOf(host.spawn({ argv: ['sh'], cwd: at('gone'), lasting }, signal));
      expect(cause).toBe(`${at('gone')} does not exist.`);
    });

    test('is ended with a child in a session of its own that ignores TERM', async () => {
      const script = `setsid sh -c 'trap "" TERM; echo $$; exec sleep 600' & wait`;
      const program = await host.spawn({ argv: ['sh', '-c', script], lasting }, signal);
      const child = Number(String(await once(program.stdout, 'data')));
      expect(isAlive(child)).toBe(true);
      await program.end();
      expect(isAlive(child)).toBe(false);
      expect(await program.exited).toEqual({ code: null, signal: 'SIGTERM' });
    });

    test('is ended with its tools, and not with a daemon, though that holds its pipes', async () => {
      const program = await host.spawn({ argv: viewer('stays'), lasting }, signal);
      const family = await familyOf(program.stdout);
      await program.end();
      await Promise.all([program.exited, buffer(program.stderr)]);
      expect(family.living()).toEqual(ONLY_THE_DAEMON);
    });

    test('that leaves by itself leaves its daemon, and its output ends', async () => {
      const program = await host.spawn({ argv: viewer(), lasting }, signal);
      const family = await familyOf(program.stdout);
      program.stdin.end();
      await buffer(program.stderr);
      expect(await program.exited).toEqual({ code: 0, signal: null });
      await program.end();
      expect(family.living().daemon).toBe(2);
    });

    test('that would leave as its input ends goes with its tools when the host closes', async () => {
      const other = makeHost();
      other.spareDaemons(GATEWAY_DAEMON);
      const family = await familyOf((await other.spawn({ argv: viewer(), lasting }, signal)).stdout);
      await other.close();
      expect(family.living()).toEqual(ONLY_THE_DAEMON);
    });

    test('is ended even if it looks like a daemon itself', async () => {
      const argv = ['python3', '-I', '-c', 'import time; print(flush=True); time.sleep(600)', 'gateway', 'run'];
      const program = await host.spawn({ argv, lasting }, signal);
      await once(program.stdout, 'data');
      await program.end();
      expect(await program.exited).toEqual({ code: null, signal: 'SIGTERM' });
    });

    test('can be ended while nobody reads its flood, which holds up no other call', async () => {
      const program = await host.spawn({ argv: ['yes'], lasting }, signal);
      await once(program.stdout, 'readable');
      expect(await host.list(folder, signal)).toEqual([]);
      await program.end();
      expect((await program.exited).code).toBeNull();
    });

    test('goes when the host closes', async () => {
      const other = makeHost();
      const program = await other.spawn({ argv: ['sh', '-c', 'echo $$; exec sleep 600'], lasting }, signal);
      const pid = Number(String(await once(program.stdout, 'data')));
      await other.close();
      expect(isAlive(pid)).toBe(false);
      expect((await failureOf(other.spawn({ argv: ['true'] }, signal))).kind).toBe('cancelled');
    });
  });

  test('a terminal has a size, takes keys and Ctrl+C, and tells its exit', async () => {
    const script = `trap 'exit 7' INT; echo "$TERM $(pwd)"; while stty size && read -r line; do echo "got $line"; done`;
    const terminal = await host.openTerminal(
      { argv: ['sh', '-c', script], cwd: folder },
      { columns: 90, rows: 20 },
      signal,
    );
    const screen = heard(terminal.output);
    await expect.poll(screen).toContain(`xterm-256color ${folder}\r\n20 90`);
    terminal.resize({ columns: 120, rows: 40 });
    terminal.write('é\r');
    await expect.poll(screen).toContain('got é\r\n40 120');
    terminal.write('\x03');
    expect((await terminal.exited).code).toBe(7);
  });

  test('a terminal with an interactive shell can be ended', async () => {
    const terminal = await host.openTerminal({ argv: ['sh', '-i'] }, { columns: 80, rows: 24 }, signal);
    const screen = heard(terminal.output);
    terminal.write('echo pid=$$.\r');
    await expect.poll(screen).toMatch(/pid=\d+\./);
    await terminal.end();
    expect(isAlive(Number(/pid=(\d+)/.exec(screen())?.[1]))).toBe(false);
  });

  test('a terminal is ended with its tools, and not with a daemon, though that holds it open', async () => {
    const terminal = await host.openTerminal({ argv: viewer() }, { columns: 80, rows: 24 }, signal);
    const family = await familyOf(terminal.output);
    await terminal.end();
    await terminal.exited;
    expect(family.living()).toEqual(ONLY_THE_DAEMON);
  });

  test('writes new files and folders for their owner only, and reads all or the start', async () => {
    const bytes = randomBytes(1_000_000);
    await host.writeFile(at('a', 'b', 'file'), bytes, signal);
    const modes = await Promise.all(
      [at('a'), at('a', 'b', 'file')].map(async (path) => (await stat(path)).mode & 0o777),
    );
    expect(modes).toEqual([0o700, 0o600]);
    expect(bytes.equals(await host.readFile(at('a', 'b', 'file'), 2_000_000, signal))).toBe(true);
    expect([...(await host.readFile(at('a', 'b', 'file'), 5, signal))]).toEqual([...bytes.subarray(0, 5)]);
    expect(await host.readFile(at('a', 'b', 'file'), 0, signal)).toHaveLength(0);
  });

  test('replaces a file through its link and keeps its mode', async () => {
    await writeFile(at('real'), 'old');
    await chmod(at('real'), 0o640);
    await symlink('real', at('link'));
    await host.writeFile(at('link'), Buffer.from('new'), signal);
    expect(await readFile(at('real'), 'utf8')).toBe('new');
    expect((await stat(at('real'))).mode & 0o777).toBe(0o640);
    expect((await lstat(at('link'))).isSymbolicLink()).toBe(true);
    expect((await readdir(folder)).sort()).toEqual(['link', 'real']);
  });

  test('describes, lists and removes', async () => {
    await writeFile(at('tool'), '123', { mode: 0o755 });
    await mkdir(at('sub'));
    await symlink('sub', at('link'));
    await symlink('nowhere', at('broken'));
    expect(await host.stat([at('tool'), at('link'), at('broken'), at('tool', 'x')], signal)).toMatchObject([
      { type: 'file', size: 3, executable: true, modifiedMs: expect.closeTo((await stat(at('tool'))).mtimeMs, 0) },
      { type: 'folder', executable: false, realPath: at('sub') },
      null,
      null,
    ]);
    await host.removeFile(at('tool'), signal);
    await host.removeFile(at('tool'), signal);
    const entries = (await host.list(folder, signal)).map(({ name, type }) => `${name} ${type}`);
    expect(entries.sort()).toEqual(['broken other', 'link folder', 'sub folder']);
  });

  test('describes, lists and reads many paths by their bytes, and follows no link', async () => {
    const odd = 'caf\xe9\n';
    await mkdir(at('sub'));
    await writeFile(Buffer.concat([Buffer.from(at('sub/')), Buffer.from(odd, 'latin1')]), Buffer.from([255, 0, 65]), {
      mode: 0o600,
    });
    await symlink('sub', at('link'));
    const absolute = Buffer.from(at('sub')).toString('latin1');
    const [file, link, gone, sub] = await host.lstat(folder, [`sub/${odd}`, 'link', 'gone', absolute], signal);
    expect([file, link, gone]).toMatchObject([{ mode: 0o100600, size: 3 }, { mode: 0o120777 }, null]);
    expect(sub?.inode).toBe((await stat(at('sub'))).ino);
    expect((file?.changedMs ?? 0) + (file?.ageMs ?? 0)).toBeLessThanOrEqual(Date.now() + 1);
    expect(file?.ageMs).toBeGreaterThan(-1);

    const names = await host.listNames(folder, ['', 'sub', 'gone'], 10, signal);
    expect(names.map((list) => list?.sort())).toEqual([['link', 'sub/'], [odd], undefined]);
    expect((await host.listNames(folder, [''], 1, signal))[0]).toHaveLength(1);
    const starts = await host.readStarts(folder, [`sub/${odd}`, 'link', 'gone'], 2, signal);
    expect(starts).toEqual(['\xff\0', null, null]);
  });

  test('removes a folder with all in it, but not what a link in it leads to', async () => {
    await host.writeFile(at('kept', 'file'), Buffer.from('x'), signal);
    await host.writeFile(at('going', 'deep', 'file'), Buffer.from('x'), signal);
    await symlink('../kept', at('going', 'link'));
    await host.removeFolder(at('going'), signal);
    await host.removeFolder(at('going'), signal);
    expect(await readdir(folder, { recursive: true })).toEqual(['kept', 'kept/file']);
  });

  test('keeps the variables that a command unsets from its program', async () => {
    const argv = ['sh', '-c', 'echo "${HOME-none}"'];
    expect((await run(host, { argv, unset: ['HOME'] }, signal)).stdout).toBe('none\n');
  });

  test('names a path that is missing, and creates no database there', async () => {
    const path = at('gone');
    for (const read of [
      () => host.readFile(path, 1, signal),
      () => host.list(path, signal),
      () => host.query(path, [], signal),
    ]) {
      expect(await failureOf(read())).toMatchObject({ kind: 'not-found', cause: `${path} does not exist.` });
    }
    expect(existsSync(path)).toBe(false);
  });

  test('refuses to read a named pipe, which would wait for ever', async () => {
    await run(host, { argv: ['mkfifo', at('pipe')] }, signal);
    expect((await failureOf(host.readFile(at('pipe'), 1, signal))).cause).toContain('Not a file');
  });

  function makeDatabase(): InstanceType<typeof Sqlite> {
    const writer = new Sqlite(at('state?#%.db'));
    writer.exec(`PRAGMA journal_mode = WAL; CREATE TABLE notes (text); INSERT INTO notes VALUES ('one')`);
    onTestFinished(() => void writer.close());
    return writer;
  }
  const notes = [{ sql: 'SELECT text FROM notes' }];

  test('a query binds and gives every kind of value', async () => {
    const sql = 'SELECT typeof(?) AS whole, ? AS real, ? AS text, ? AS blob, ? AS none';
    const params = [5, 1.5, 'é😀\0x', Buffer.from([0, 255]), null];
    const [[row] = [], second] = await host.query(makeDatabase().name, [{ sql, params }, ...notes], signal, 'scan');
    expect(row).toMatchObject({ whole: 'integer', real: 1.5, text: 'é😀\0x', none: null });
    expect(row?.blob instanceof Uint8Array && [...row.blob]).toEqual([0, 255]);
    expect(second).toEqual([{ text: 'one' }]);
  });

  test('queries leave a live writer its files, and see what it writes next', async () => {
    const writer = makeDatabase();
    const inodes = (): Promise<number[]> =>
      Promise.all(['', '-wal', '-shm'].map(async (end) => (await stat(writer.name + end)).ino));
    const before = await inodes();
    const other = makeHost();
    await other.query(writer.name, notes, signal);
    writer.exec(`INSERT INTO notes VALUES ('two')`);
    expect(await other.query(writer.name, notes, signal)).toEqual([[{ text: 'one' }, { text: 'two' }]]);
    await other.close();
    expect(await inodes()).toEqual(before);
  });

  test('a query cannot write', async () => {
    const { name } = makeDatabase();
    for (const sql of ['DELETE FROM notes', 'DELETE FROM notes RETURNING text', 'VACUUM INTO ?']) {
      const params = sql.includes('?') ? [at('copy')] : [];
      expect((await failureOf(host.query(name, [{ sql, params }], signal))).kind).toBe('database');
    }
    expect(await host.query(name, notes, signal)).toEqual([[{ text: 'one' }]]);
    expect(existsSync(at('copy'))).toBe(false);
  });

  test('a damaged database is called damaged', async () => {
    await writeFile(at('junk'), 'junk'.repeat(1000));
    expect((await failureOf(host.query(at('junk'), notes, signal))).cause).toBe(`${at('junk')} is damaged.`);
  });

  test(
    'reads a WAL database in a read-only folder, and names one that it may not read',
    unprivileged(async () => {
      const { name } = makeDatabase().close();
      await chmod(folder, 0o500);
      onTestFinished(() => chmod(folder, 0o700));
      expect(await host.query(name, notes, signal)).toEqual([[{ text: 'one' }]]);
      await chmod(name, 0);
      expect((await failureOf(host.query(name, notes, signal))).kind).toBe('no-access');
    }),
  );

  test('an aborted call rejects with the reason', async () => {
    const { name } = makeDatabase();
    const reason = new Error('No longer wanted.');
    const aborted = AbortSignal.abort(reason);
    await expect(host.spawn({ argv: ['true'] }, aborted)).rejects.toBe(reason);
    await expect(host.writeFile(at('file'), Buffer.from('x'), aborted)).rejects.toBe(reason);
    await expect(host.query(name, notes, aborted)).rejects.toBe(reason);
    expect(existsSync(at('file'))).toBe(false);
  });

  test('fifty abandoned reads leave a program and a terminal undisturbed', async () => {
    const { name } = makeDatabase();
    const cat = await host.spawn({ argv: ['cat'], lasting: true }, signal);
    const terminal = await host.openTerminal({ argv: ['cat'] }, { columns: 80, rows: 24 }, signal);
    const [said, screen] = [heard(cat.stdout), heard(terminal.output)];
    const reads = Array.from({ length: 50 }, () => {
      const leaving = new AbortController();
      setImmediate(() => leaving.abort());
      cat.stdin.write('x');
      return host.query(name, notes, leaving.signal);
    });
    await Promise.allSettled(reads);
    terminal.write('still here\r');
    expect(await host.query(name, notes, signal)).toEqual([[{ text: 'one' }]]);
    await expect.poll(said).toBe('x'.repeat(50));
    await expect.poll(screen).toContain('still here');
    await Promise.all([cat.end(), terminal.end()]);
  });

  describe('swapping files', () => {
    const version = (text: string, mode = 0o100644) => ({
      blob: createHash('sha1').update(`blob ${text.length}\0${text}`).digest('hex'),
      mode,
    });
    const source = { argv: ['sh', '-c', 'while read -r _; do printf "3\\nnew\\n"; done'] };

    test('tells what is at a key or in its way, and follows no link', async () => {
      writeTree(folder, { 'caf\xe9': 'old', link: { link: 'd' }, 'd/asked': '', 'd/e/other': '', 'empty/': '' });
      const keys = ['caf\xe9', 'link', 'link/asked', 'd', 'd/asked', 'empty', 'missing/f'];
      expect(await host.examine(folder, keys, signal)).toEqual([
        { key: 'caf\xe9', ...version('old') },
        { key: 'link', ...version('d', 0o120777) },
        { key: 'link', mode: 0o120777, blob: null },
        { key: 'd/e/other', mode: 0o100644, blob: null },
        { key: 'd/asked', ...version('') },
        null,
        null,
      ]);
    });

    test.for(['other', 'link/f'])('stops at %s, which is not as expected', async (key) => {
      const untouched = { other: 'mine', link: { link: 'real' }, 'real/f': 'old', last: 'old' };
      writeTree(folder, { 'gone/f': 'old', ...untouched });
      const replacements = [
        { key: 'gone/f', from: version('old'), to: null },
        { key: 'made/\xff', from: null, to: version('new', 0o100666) },
        { key, from: version('old'), to: version('new') },
        { key: 'last', from: version('old'), to: null },
      ];
      expect(await host.replaceFiles(folder, replacements, source, signal)).toBe(2);
      expect(readTree(folder)).toEqual({ 'made/\xff': { text: 'new', mode: 0o666 }, ...untouched });
    });

    test('leaves a file whole when its contents break off, and names it', async () => {
      writeTree(folder, { f: 'old' });
      const broken = { argv: ['sh', '-c', 'read -r _; printf "3\\nn"'] };
      const replacing = host.replaceFiles(
        folder,
        [{ key: 'f', from: version('old'), to: version('new') }],
        broken,
        signal,
      );
      expect((await failureOf(replacing)).cause).toBe(
        `${at('f')} could not be used: its saved contents could not be read.`,
      );
      expect(readTree(folder)).toEqual({ f: 'old' });
    });

    test.for(['../f', '/f', 'a/../../f', '.git/config', 'a/.GIT/f', ''])('refuses the key "%s"', async (key) => {
      await mkdir(at('inner'));
      const replacing = host.replaceFiles(at('inner'), [{ key, from: null, to: version('new') }], source, signal);
      expect(await failureOf(replacing)).toMatchObject({ kind: 'invalid' });
      expect(readTree(folder)).toEqual({ 'inner/': '' });
    });
  });
});
