import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { fileFailure } from '#main/host/failures';
import type { Route } from '#main/host/remote/remote-host';
import { useBundle } from '../../support/bundle';
import { holdUndo } from '../../support/held-undo';
import { failureOf, signal } from '../host/rig';
import type { Order } from './applying-app';
import { type Place, Project, reversed, testPlace } from './undo-rig';

const bundle = useBundle(join(import.meta.dirname, 'applying-app.ts'));

function startApp(place: Place, project: Project, order: Omit<Order, 'root' | 'folder'>, prefix: string[] = []) {
  const json = JSON.stringify({ ...order, root: project.root, folder: project.folder });
  const [program, ...args] = [...prefix, process.execPath, bundle(), json];
  const app = spawn(program, args, {
    cwd: '/',
    env: { HOME: place.home, PATH: `${place.bin}:/usr/bin:/bin`, SHELL: '/bin/sh', ELECTRON_RUN_AS_NODE: '1' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void app.kill('SIGKILL'));
  return { app, result: async (): Promise<unknown> => JSON.parse(await text(app.stdout)) };
}

const FIRST = { a: '1', 'b/swap': 'file', 'gone/deep/f': 'gone', link: { link: 'a' }, 'locked/f': '1', z: '1' };
const SECOND = {
  a: { text: '2', mode: 0o755 },
  'b/swap/in': 'in',
  'empty/': '',
  link: { link: 'z' },
  'locked/f': '2',
  'new/f': 'new',
  z: '2',
};

describe.for([
  ['a killed app', 'local'],
  ['a killed app that works on a server', 'ssh'],
  ['a cut link', 'ssh'],
] as const)('after %s', ([cut, name]) => {
  test.for([
    ['a read-only folder', 3, 'locked/'],
    ['a new folder', 4, 'new/'],
  ] as const)(
    'in %s, each path is at one of its versions, and both ways out are exact',
    async ([, files, draftFolder]) => {
      const place = await testPlace(name);
      const project = await Project.open(FIRST, place);
      const range = await project.turn({ b: null, gone: null, ...SECOND });
      chmodSync(join(project.folder, 'locked'), 0o555);
      onTestFinished(() => chmodSync(join(project.folder, 'locked'), 0o755));

      for (const [wayOut, tree] of [
        [range, SECOND],
        [reversed(range), FIRST],
      ] as const) {
        await project.apply(reversed(range));
        const held = holdUndo(place.bin, files);
        const isDraft = (key: string): boolean => key.startsWith(`${draftFolder}.petasos-undo-`);
        if (cut === 'a cut link') {
          const failing = failureOf(project.apply(range));
          await held.reached();
          place.link!.proxy.cut();
          expect(await failing).toMatchObject({ kind: 'connection' });
          await place.link!.reconnect();
        } else {
          const { app } = startApp(place, project, { route: place.link?.route ?? null, range });
          await held.reached();
          app.kill('SIGKILL');
          await once(app, 'exit');
        }
        await held.ended();

        const halfway = project.read();
        expect(halfway).toMatchObject({ a: SECOND.a, z: FIRST.z });
        expect(Object.keys(halfway).filter(isDraft)).toHaveLength(1);
        for (const key of Object.keys({ ...FIRST, ...SECOND, ...halfway }).filter((each) => !isDraft(each))) {
          expect(
            [FIRST, SECOND].map((each) => Reflect.get(each, key)),
            key,
          ).toContainEqual(halfway[key]);
        }
        const listed = await project.repository.list({ before: range.before, after: await project.take() }, signal);
        expect(listed.map(({ key }) => key).filter(isDraft)).toEqual([]);

        expect(await project.apply(wayOut)).toEqual({ conflicts: [] });
        expect(project.read()).toEqual(tree);
        expect(statSync(join(project.folder, 'locked')).mode & 0o777).toBe(0o555);
      }
    },
  );
});

const NOBODY = 65534;

describe.for<[string, Route | null]>([
  ['this computer', null],
  ["the server's helper", { type: 'prefix', argv: ['env'] }],
])('%s', ([, route]) => {
  test('names the file that the disk has no room for, and leaves it whole', async () => {
    const place = await testPlace();
    const project = await Project.open({ a: '1', big: 'x'.repeat(3_000_000) }, place);
    const back = reversed(await project.turn({ a: '2', big: 'small' }));
    const { result } = startApp(place, project, { route, range: back }, ['prlimit', '--fsize=1000000']);
    expect(await result()).toMatchObject({ cause: expect.stringContaining(join(project.folder, 'big')) });
    expect(project.read()).toEqual({ a: '1', big: 'small' });
  });

  test.runIf(process.getuid?.() === 0)(
    "writes in its user's read-only folder, and names a file in another's",
    async () => {
      const place = await testPlace();
      const locked = (text: string) => ({ text, mode: 0o444 });
      const project = await Project.open({ 'locked/f': locked('1'), 'locked/d/gone': '1', 'theirs/f': '1' }, place);
      const back = reversed(
        await project.turn({ 'locked/f': locked('2'), 'locked/d': null, 'locked/new': '2', 'theirs/f': '2' }),
      );
      chmodSync(join(project.folder, 'locked'), 0o555);
      execFileSync('chown', ['-R', `${NOBODY}:${NOBODY}`, place.home]);
      execFileSync('chown', ['root', join(project.folder, 'theirs')]);
      expect(await startApp(place, project, { route, range: back, user: NOBODY }).result()).toMatchObject({
        kind: 'no-access',
        cause: `You have no access to ${join(project.folder, 'theirs/f')}.`,
      });
      expect(project.read()).toEqual({ 'locked/f': locked('1'), 'locked/d/gone': '1', 'theirs/f': '2' });
      expect(statSync(join(project.folder, 'locked')).mode & 0o777).toBe(0o555);
    },
  );
});

test.for(['ENOSPC', 'EDQUOT'])('%s is told as a full disk', (code) => {
  expect(fileFailure('/p/f', { code }).message).toBe('/p/f could not be written, as its disk is full.');
});
