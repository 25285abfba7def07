import { execFile } from 'node:child_process';
import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { runnerImport } from 'vite';
import { alias } from '../../aliases.ts';
import { startModel, useRealHermes } from '../hermes/real.ts';
import { expect, launchEnvironment, test, type Window } from '../support/app.ts';
import { modulePath } from '../support/module-path.ts';
import { ROOT, type World } from '../support/world.ts';
import type * as Engine from './engine.ts';
import { firstTokenInNewChat, medians, report } from './measure.ts';

/** Git reads a file again while its time is too close to the index's to be trusted. */
const RACY_MS = 1500;

const CHANGED_FILES = 5;

const pathOf = (index: number) =>
  `project/part${Math.floor(index / 1000)}/group${Math.floor(index / 25)}/file${index}.js`;

function source(name: string, lines: number, factor = (_line: number) => 2) {
  return Array.from({ length: lines }, (_, line) => `export const ${name}_${line} = ${line} * ${factor(line)};\n`).join(
    '',
  );
}

/** Files of about 1 KB, 25 to a folder. With the world's notes.txt, there are `count`. */
function seedFolder(world: World, count: number) {
  for (let index = 1; index < count; index++) world.write(pathOf(index), source(`value${index}`, 30));
}

async function timed(work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

for (const count of [5000, 50_000]) {
  const files = `${count.toLocaleString('en')} files`;

  test(`snapshots of ${files}`, async ({ world }) => {
    seedFolder(world, count);
    const vite = { plugins: [modulePath], resolve: { alias } };
    const {
      module: { LocalHost, SnapshotStore },
    } = await runnerImport<typeof Engine>(join(ROOT, 'test/bench/engine.ts'), vite);
    const env = launchEnvironment(world);
    const git = (...args: string[]) => promisify(execFile)('git', args, { cwd: world.project, env });
    const host = new LocalHost({ log: () => undefined, launchEnv: env });
    const { signal } = new AbortController();
    await host.facts(signal);
    const found = await medians(async (run) => {
      rmSync(join(world.project, '.git'), { recursive: true, force: true });
      await git('init', '-q');
      await sleep(RACY_MS);
      const add = await timed(() => git('add', '-A'));
      await git(
        '-c',
        'user.name=Bench',
        '-c',
        'user.email=bench@example.com',
        '-c',
        'gc.auto=0',
        'commit',
        '-qm',
        'All',
      );

      const store = new SnapshotStore({
        host,
        root: async () => join(world.home, `snapshots${run}`),
        log: console.log,
      });
      const repository = await store.open(world.project, signal);
      const take = () => timed(() => repository.take({}, signal));
      const status = () => timed(() => git('status'));
      const first = await take();
      await sleep(RACY_MS);
      await take();
      await status();
      const [sameStatus, same] = [await status(), await take()];
      for (let index = 1; index <= CHANGED_FILES; index++)
        appendFileSync(join(world.home, pathOf((index * count) / CHANGED_FILES - 1)), `// Run ${run}\n`);
      const [changedStatus, changed] = [await status(), await take()];
      await store.eraseAll(signal);
      return { add, first, sameStatus, same, changedStatus, changed };
    });
    await host.close();
    report(`First snapshot of ${files}`, found.first, 'ms', null, found.add);
    report('A later one, with nothing changed', found.same, 'ms', 2, found.sameStatus);
    report(`A later one, with ${CHANGED_FILES} files changed`, found.changed, 'ms', 2, found.changedStatus);
  });

  test(`Enter to the first token among ${files}`, async ({ world, launch }) => {
    test.skip(!process.env.HERMES_BIN, 'This row needs a real Hermes: set HERMES_BIN.');
    seedFolder(world, count);
    const model = await startModel();
    useRealHermes(world, model.url);
    const app = await launch();
    const withSnapshots = async (isOn: boolean) => {
      await app.button('Settings').click();
      const setting = app.dialog.getByRole('checkbox', { name: 'Take snapshots' });
      if ((await setting.isChecked()) !== isOn) await setting.click();
      await expect(setting).toBeChecked({ checked: isOn });
      await app.button('Close').click();
      await app.send('Warm up #shelledit');
      // The first snapshot can take longer than an assertion waits.
      await app.transcript.getByText(isOn ? /files? changed/ : 'has changed the files').waitFor({ timeout: 0 });
      await app.finished('has changed the files');
      await sleep(5000);
      const ms = await firstTokenInNewChat(app);
      await expect(app.main.getByTitle(world.project).first()).toBeVisible();
      return ms;
    };
    const found = await medians(async () => ({ on: await withSnapshots(true), off: await withSnapshots(false) }));
    model.stop();
    report(`Enter to first token with snapshots of ${files}`, found.on, 'ms', 1.1, found.off);
  });
}

/** From the click on Review until the frame after the one that holds a line with these words. */
function timeToReview(app: Window, words: string) {
  return app.transcript.getByRole('button', { name: 'Review' }).evaluate(async (button: HTMLElement, wanted) => {
    const start = performance.now();
    button.click();
    while (!document.querySelector('aside')?.textContent.includes(wanted)) await new Promise(requestAnimationFrame);
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return performance.now() - start;
  }, words);
}

for (const [name, files, lines] of [
  ['2,000 files', 2000, 30],
  ['50,000 lines', 1, 50_000],
] as const) {
  test(`opening a diff of ${name}`, async ({ world, launch }) => {
    const write = (factor: number) => {
      for (let index = 0; index < files; index++)
        world.write(
          pathOf(index),
          source('value', lines, (line) => (line % 2 ? factor : 1)),
        );
    };
    write(2);
    const found = await medians(async (run) => {
      const app = await launch();
      await app.send('#silent');
      await expect.poll(() => world.model.prompts()).toHaveLength(run + 1);
      write(run + 3);
      await app.button('Stop').click();
      await app.transcript.getByText(/files? changed/).waitFor({ timeout: 0 });
      await sleep(1000);
      const open = await timeToReview(app, `value_1 = 1 * ${run + 3};`);
      await app.quit();
      return { open };
    });
    report(`Open a diff of ${name}`, found.open, 'ms', 500);
  });
}
