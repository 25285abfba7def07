import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import type { Window } from '../support/app.ts';
import { descendants } from '../support/processes.ts';
import { exchanges, type World } from '../support/world.ts';

const RUNS = Number(process.env.BENCH_RUNS ?? 5);

/** V8 hands memory back once a page has been quiet for about ten seconds. */
export const REST_MS = 20_000;

/** The median of each figure over the runs. */
export async function medians<Name extends string>(run: (index: number) => Promise<Record<Name, number>>) {
  const results: Record<string, number>[] = [];
  for (let index = 0; index < RUNS; index++) results.push(await run(index));
  const middle = (name: string) => results.map((result) => result[name]!).sort((a, b) => a - b)[RUNS >> 1]!;
  return Object.fromEntries(Object.keys(results[0]!).map((name) => [name, middle(name)])) as Record<Name, number>;
}

const rounded = (value: number) => Number(value.toPrecision(3));

/** `limit` is null for a figure that has no target. */
export function report(measure: string, value: number, unit: string, limit: number | null, baseline?: number) {
  const judged = baseline === undefined ? value : value / baseline;
  const ratio = baseline === undefined ? '' : ` against ${rounded(baseline)}, ${judged.toFixed(2)}x`;
  const target =
    limit === null
      ? ' | '
      : `${limit}${baseline === undefined ? ` ${unit}` : 'x'} | ${judged <= limit ? 'holds' : 'MISSES'}`;
  console.log(`| ${measure} | ${rounded(value)} ${unit}${ratio} | ${target} |`);
}

const proc = (pid: number | string, file: string) => {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
};

const statOf = (pid: number | string) =>
  proc(pid, 'stat')
    .replace(/^.*\) /s, '')
    .split(' ');

/** Electron's own processes: not Hermes, and not the shell that guards it. */
function family(root: number) {
  return [root, ...[...descendants(root)].filter((pid) => proc(pid, 'cmdline').includes('--type='))];
}

export function memoryMiB(root: number) {
  return (
    family(root).reduce((sum, pid) => sum + Number(/^Pss:\s+(\d+)/m.exec(proc(pid, 'smaps_rollup'))?.[1] ?? 0), 0) /
    1024
  );
}

export function cpuMs(root: number) {
  return family(root).reduce((sum, pid) => sum + (Number(statOf(pid)[11]) + Number(statOf(pid)[12])) * 10, 0);
}

/** What the kernel has counted as written to a disk, in any file. */
export function diskBytes(root: number) {
  return family(root).reduce((sum, pid) => sum + Number(/^write_bytes: (\d+)/m.exec(proc(pid, 'io'))?.[1] ?? 0), 0);
}

/** Gives a function that reads how long the page's main thread has worked, and the time, in milliseconds. */
export async function watchThread(page: Page) {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable');
  return async () => {
    const { metrics } = await session.send('Performance.getMetrics');
    const read = (wanted: string) => metrics.find(({ name }) => name === wanted)!.value * 1000;
    return { busy: read('TaskDuration'), at: read('Timestamp') };
  };
}

/** Polls rarely, and reads no layout, so that waiting costs the page next to nothing. */
export function untilShown(page: Page, pattern: string) {
  const isShown = (source: string) => new RegExp(source).test(document.querySelector('[role=log]')?.textContent ?? '');
  return page.waitForFunction(isShown, pattern, { polling: 250, timeout: 0 });
}

/** From a click on the chat's row until the frame after the one that holds its last message. */
export async function timeToOpen(app: Window, title: string) {
  await app.row(title).waitFor();
  return app.page.evaluate(async (name) => {
    const row = [...document.querySelectorAll<HTMLElement>('.session-open')].find(
      (it) => it.firstChild?.textContent === name,
    )!;
    const start = performance.now();
    row.click();
    while (!document.querySelector('[role=log]')?.textContent.includes(`End of ${name}`))
      await new Promise(requestAnimationFrame);
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return performance.now() - start;
  }, title);
}

/** From Enter until the first words of the reply are in the page, after 3 s of typing. */
export async function firstTokenInNewChat(app: Window) {
  await app.button('New chat').click();
  await app.page.keyboard.type('Three seconds of typing, about', { delay: 100 });
  const ms = await app.composer.evaluate(async (field) => {
    const start = performance.now();
    field.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }));
    await new Promise((resolve) =>
      new MutationObserver(() => document.querySelector('.markdown') && resolve(null)).observe(
        document.querySelector('[role=log]')!,
        { childList: true, subtree: true },
      ),
    );
    return performance.now() - start;
  });
  await app.finished('You said');
  return ms;
}

const REPLY = `## Findings\n\n${'The **upload** test reads the file before `save()` has flushed it. '.repeat(9)}\n\n- first point\n- second point\n\n\`\`\`ts\n${'await finished(stream.end());\n'.repeat(4)}\`\`\`\n\n${'So it now waits. '.repeat(12)}`;

/** Short prompts, and replies of 1 KB of Markdown. */
export function seedChat(world: World, title: string, messages: number) {
  world.seed(
    title,
    exchanges(messages / 2, (index) => `${REPLY}\n\n${index === messages / 2 - 1 ? `End of ${title}` : index}`),
    { title },
  );
}
