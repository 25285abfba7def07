import { readFileSync } from 'node:fs';
import { expect, scriptPath, test } from '../support/app.ts';
import { drawingWork } from '../support/drawing-work.ts';

const HEAVY = {
  xterm: 'xterm-helper-textarea',
  highlighter: 'github-dark-default',
  math: 'katex-mathml',
  diagrams: 'sequenceDiagram',
};

test('the terminal, math and diagrams load on first use, and the highlighter never on the page', async ({
  world,
  app,
}) => {
  const session = await app.page.context().newCDPSession(app.page);
  const scripts = new Set<string>();
  session.on('Debugger.scriptParsed', ({ url }) => url.startsWith('petasos:') && scripts.add(scriptPath(url)));
  await session.send('Debugger.enable');
  const loaded = () =>
    Object.entries(HEAVY).flatMap(([name, mark]) =>
      [...scripts].some((path) => readFileSync(path, 'utf8').includes(mark)) ? [name] : [],
    );
  await app.ask('Hello');
  expect(loaded()).toEqual([]);

  world.faults({ replies: { All: [{ text: '$x^2$\n\n```mermaid\nsequenceDiagram\nA->>B: hi\n```\n\nOver' }] } });
  await app.ask('All', 'Over');
  await app.page.getByRole('tab', { name: 'Terminal' }).click();
  await expect.poll(loaded).toEqual(['xterm', 'math', 'diagrams']);
});

test('while a long reply streams, few rows are mounted and nothing that has settled is touched', async ({
  world,
  app,
}) => {
  world.faults({
    turns: {
      Long: [
        { say: `${'A paragraph.\n\n'.repeat(2000)}Last` },
        { until: 'more' },
        { say: ' word' },
        { until: 'never' },
      ],
    },
  });
  await app.send('Long');
  await expect(app.transcript.getByText('Last')).toBeInViewport();
  expect(await app.transcript.locator('.markdown').count()).toBeLessThan(100);
  const touched = await app.transcript.evaluateHandle((log) => {
    const texts = new Set<string>();
    const note = (records: MutationRecord[]) =>
      records.forEach(({ target }) => texts.add(target.parentElement?.closest('.markdown')?.textContent ?? ''));
    new MutationObserver(note).observe(log, { subtree: true, characterData: true, childList: true });
    return texts;
  });
  world.release('more');
  await expect(app.transcript).toContainText('Last word');
  expect(await touched.evaluate((texts) => [...texts].filter(Boolean))).toEqual(['Last word']);
});

test('a new block is scrolled to before its first frame, and restyles nothing else', async ({ world, app }) => {
  const list = '- an *item*\n- and *another*\n\nWords.\n\n';
  world.faults({
    turns: { Go: [{ say: `${list.repeat(35)}Last` }, { until: 'more' }, { say: '\n\nNew' }, { until: 'never' }] },
  });
  await app.send('Go');
  await expect(app.transcript.getByText('Last')).toBeInViewport();
  await expect(app.row('Go')).toContainText('Working');
  const seen = await app.transcript.evaluateHandle((log) => {
    const seen: { below?: number } = {};
    const note = () => (seen.below ??= log.scrollHeight - log.clientHeight - log.scrollTop);
    new MutationObserver(() => log.textContent.includes('New') && requestAnimationFrame(note)).observe(log, {
      subtree: true,
      childList: true,
    });
    return seen;
  });
  const { styled } = await drawingWork(app.page, async () => {
    world.release('more');
    await expect.poll(() => seen.evaluate(({ below }) => below)).toBeDefined();
  });
  expect(await seen.evaluate(({ below }) => below)).toBeLessThan(1);
  expect(await app.transcript.evaluate((log) => log.scrollHeight - log.clientHeight - log.scrollTop)).toBeLessThan(1);
  expect(styled).toBeGreaterThan(2);
  expect(styled).toBeLessThan(25);
});

test('a step and a key lay out their own panes, and not the window', async ({ world, app }) => {
  const step = (name: string) => ({
    update: { sessionUpdate: 'tool_call', toolCallId: name, title: `terminal: ${name}`, kind: 'execute' },
  });
  world.faults({ turns: { Go: [...['a', 'b', 'c'].map(step), { until: 'more' }, step('d'), { until: 'never' }] } });
  await app.send('Go');
  await expect(app.inspector).toContainText('Tool calls3');
  await expect(app.row('Go')).toContainText('Working');
  const { partLayouts, wholeLayouts } = await drawingWork(app.page, async () => {
    world.release('more');
    await expect(app.inspector).toContainText('Tool calls4');
    await app.page.keyboard.press('a');
  });
  expect(partLayouts).toBeGreaterThan(0);
  expect(wholeLayouts).toBe(0);
});

test('the caret stops blinking when it is left alone, and a key starts it again', async ({ app }) => {
  await app.page.clock.install();
  await app.composer.press('a');
  await app.page.clock.fastForward(10_000);
  await expect(app.composer).toHaveCSS('caret-animation', 'manual');
  await app.composer.press('b');
  await expect(app.composer).toHaveCSS('caret-animation', 'auto');
});
