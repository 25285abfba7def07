import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { test, type Window } from '../support/app.ts';
import { medians, memoryMiB, report } from './measure.ts';

const FILES = 50_000;

const WORDS = 'account billing cache client config event index model order parser report session user view'.split(' ');
const word = (index: number) => WORDS[index % WORDS.length];

/** Five folders deep, ten to a folder. */
const pathOf = (index: number) =>
  `packages/${word(Math.floor(index / 4000))}/src/${word(Math.floor(index / 200))}${Math.floor(index / 2800)}/part${Math.floor(index / 10)}/${word(index)}-${word(index >> 4)}${index}.ts`;

const WANTED = { invrecon: 'InvoiceReconciler.ts', taxsch: 'TaxSchedule.ts' };

/** From the input until the frame after the one that lists the file first, and the page's longest frame meanwhile. */
function timeToFind(app: Window, letters: keyof typeof WANTED) {
  return app.composer.evaluate(
    async (field: HTMLTextAreaElement, [typed, name]) => {
      field.focus();
      field.select();
      const start = performance.now();
      let [last, frame] = [start, 0];
      document.execCommand('insertText', false, `@${typed}`);
      for (let isShown = false; !isShown; last = performance.now()) {
        isShown = document.querySelector('[role=option]')?.textContent.endsWith(name) ?? false;
        await new Promise(requestAnimationFrame);
        frame = Math.max(frame, performance.now() - last);
      }
      return { ms: performance.now() - start, frame };
    },
    [letters, WANTED[letters]] as const,
  );
}

/** Gives a function that tells the longest time for which the main process ran no timer. */
async function watchMain(app: Window) {
  const delays = await app.electron.evaluateHandle(() => {
    const histogram = process.getBuiltinModule('node:perf_hooks').monitorEventLoopDelay({ resolution: 1 });
    histogram.enable();
    return histogram;
  });
  return () => delays.evaluate((histogram) => histogram.max / 1e6);
}

for (const isRemote of [false, true]) {
  const place = isRemote ? 'over SSH' : 'locally';

  test(`@ among 50,000 files, ${place}`, async ({ world: here, serve, launch }) => {
    const server = isRemote ? await serve() : null;
    const world = server?.world ?? here;
    for (let index = 0; index < FILES; index++) world.write(`project/${pathOf(index)}`, '');
    for (const name of Object.values(WANTED)) world.write(`project/${pathOf(FILES >> 1).replace(/[^/]+$/, name)}`, '');
    for (const args of [
      ['init', '-q'],
      ['add', '-A'],
    ])
      execFileSync('git', args, { cwd: world.project });
    const found = await medians(async () => {
      const app = await launch(
        server ? { ...server.flags, args: [...server.flags.args!, '--cwd', world.project] } : {},
      );
      // Typing also starts the folder's first snapshot, which has rows of its own.
      await app.button('Settings').click();
      await app.dialog.getByRole('checkbox', { name: 'Take snapshots' }).uncheck();
      await app.button('Close').click();
      await app.ready();
      await sleep(2000);
      const pid = app.electron.process().pid!;
      const before = memoryMiB(pid);
      const longestStall = await watchMain(app);
      const first = await timeToFind(app, 'invrecon');
      const later = await timeToFind(app, 'taxsch');
      const [stall, memory] = [await longestStall(), memoryMiB(pid) - before];
      await app.composer.fill('');
      await app.quit();
      return { first: first.ms, later: later.ms, frame: Math.max(first.frame, later.frame), stall, memory };
    });
    report(`First @ among 50,000 files, ${place}`, found.first, 'ms', null);
    report('A later one', found.later, 'ms', 100);
    report('Longest pause of the main process meanwhile', found.stall, 'ms', 100);
    report('Longest frame meanwhile', found.frame, 'ms', 100);
    report('Memory that the index takes', found.memory, 'MiB', null);
  });
}
