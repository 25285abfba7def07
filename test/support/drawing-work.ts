import type { Page } from '@playwright/test';

interface TraceEvent {
  name: string;
  args: { elementCount?: number; beginData?: { partialLayout?: boolean } };
}

/** What Chromium does to draw a change: how many elements it styles, and how often it lays out the whole window. */
export async function drawingWork(page: Page, change: () => Promise<unknown>) {
  const nextFrame = () => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  const session = await page.context().newCDPSession(page);
  const events: TraceEvent[] = [];
  session.on('Tracing.dataCollected', ({ value }) => events.push(...(value as unknown as TraceEvent[])));
  await nextFrame();
  await session.send('Tracing.start', { traceConfig: { includedCategories: ['devtools.timeline'] } });
  await change();
  await nextFrame();
  await Promise.all([
    new Promise((done) => session.once('Tracing.tracingComplete', done)),
    session.send('Tracing.end'),
  ]);
  const named = (wanted: string) => events.filter(({ name }) => name === wanted).map(({ args }) => args);
  const layouts = named('Layout').map(({ beginData }) => beginData?.partialLayout);
  return {
    styled: named('UpdateLayoutTree').reduce((sum, { elementCount = 0 }) => sum + elementCount, 0),
    partLayouts: layouts.filter((isPartial) => isPartial === true).length,
    wholeLayouts: layouts.filter((isPartial) => isPartial === false).length,
  };
}
