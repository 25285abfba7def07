import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from '../support/app.ts';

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
  session.on('Debugger.scriptParsed', ({ url }) => url.startsWith('file:') && scripts.add(fileURLToPath(url)));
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

test('the caret stops blinking when it is left alone, and a key starts it again', async ({ app }) => {
  await app.page.clock.install();
  await app.composer.press('a');
  await app.page.clock.fastForward(10_000);
  await expect(app.composer).toHaveCSS('caret-animation', 'manual');
  await app.composer.press('b');
  await expect(app.composer).toHaveCSS('caret-animation', 'auto');
});
