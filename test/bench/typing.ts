import { expect, type Page } from '@playwright/test';

const TYPED = 'the quick brown fox '.repeat(5);

/** Types 100 keys into the focused field. Gives the p95 from `keydown` to the end of the next frame, and the longest task. */
export async function timeTyping(page: Page) {
  const watching = await page.evaluateHandle(() => {
    const seen = { keys: [] as number[], longest: 0 };
    // This runs as soon as the frame is painted. A timer would also wait for the chunks that are queued by then.
    const afterFrame = (run: () => void) =>
      requestAnimationFrame(() => void scheduler.postTask(run, { priority: 'user-blocking' }));
    onkeydown = ({ timeStamp }) => afterFrame(() => seen.keys.push(performance.now() - timeStamp));
    new PerformanceObserver(
      (list) => (seen.longest = Math.max(seen.longest, ...list.getEntries().map(({ duration }) => duration))),
    ).observe({ type: 'longtask' });
    return seen;
  });
  await page.keyboard.type(TYPED, { delay: 60 });
  await expect.poll(() => watching.evaluate(({ keys }) => keys.length)).toBe(TYPED.length);
  await expect(page.locator('textarea:focus')).toHaveValue(new RegExp(`${TYPED}$`));
  const { keys, longest } = await watching.jsonValue();
  return { key: keys.sort((a, b) => a - b)[Math.floor(keys.length * 0.95)]!, longest };
}
