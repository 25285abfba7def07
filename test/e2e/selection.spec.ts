import type { Locator } from '@playwright/test';
import { expect, test, type Window } from '../support/app.ts';

/** Long enough to be spread over rows even if the turn ends before the page has seen it run. */
const PARAGRAPHS = Array.from({ length: 150 }, (_, index) => `Paragraph ${index + 1} ends right here.`);

async function pointAt({ page }: Window, text: Locator, edge: 'start' | 'end') {
  const { x, y, width, height } = (await text.boundingBox())!;
  await page.mouse.move(edge === 'start' ? x + 1 : x + width - 2, y + height / 2, { steps: 3 });
}

const scrollTop = (app: Window) => app.transcript.evaluate((view) => view.scrollTop);

async function wheelToTop(app: Window) {
  await expect.poll(() => app.page.mouse.wheel(0, -900).then(() => scrollTop(app)), { intervals: [100] }).toBe(0);
}

async function copiedLines(app: Window) {
  await app.electron.evaluate(({ clipboard }) => clipboard.writeText(''));
  await app.page.keyboard.press('Control+c');
  await expect.poll(() => app.clipboard()).not.toBe('');
  return (await app.clipboard()).split('\n').filter((line) => line !== '');
}

const paragraph = (app: Window, number: number) => app.transcript.getByText(PARAGRAPHS[number - 1]!);

test.describe('in a reply of 150 paragraphs', () => {
  test.beforeEach(async ({ world, app }) => {
    world.faults({ turns: { Write: [{ say: PARAGRAPHS.join('\n\n') }] } });
    await app.ask('Write', PARAGRAPHS.at(-1));
    await expect(paragraph(app, 1)).not.toBeAttached();
  });

  test('a drag that scrolls the view copies all that it passed', async ({ app }) => {
    await pointAt(app, paragraph(app, 150), 'end');
    await app.page.mouse.down();
    const view = (await app.transcript.boundingBox())!;
    await app.page.mouse.move(view.x + 200, 4, { steps: 5 });
    await expect.poll(() => scrollTop(app)).toBe(0);
    await pointAt(app, paragraph(app, 1), 'start');
    await app.page.mouse.up();
    expect(await copiedLines(app)).toEqual(PARAGRAPHS);
  });

  test('a selection outlasts scrolling far away, and Shift extends it from there', async ({ app }) => {
    await paragraph(app, 150).click({ clickCount: 3 });
    await app.transcript.evaluate((view) => view.scrollTo(0, 0));
    await expect(paragraph(app, 1)).toBeInViewport();
    await expect(paragraph(app, 75)).not.toBeAttached();
    expect(await copiedLines(app)).toEqual(PARAGRAPHS.slice(-1));
    await paragraph(app, 3).click({ modifiers: ['Shift'], position: { x: 1, y: 8 } });
    await expect(paragraph(app, 75)).toBeAttached();
    expect((await copiedLines(app)).slice(0, 147)).toEqual(PARAGRAPHS.slice(2, 149));
  });

  test('a drag that ends on the composer takes nothing of it', async ({ app }) => {
    await pointAt(app, paragraph(app, 149), 'start');
    await app.page.mouse.down();
    await pointAt(app, app.status, 'end');
    await app.page.mouse.up();
    expect(await copiedLines(app)).toEqual(PARAGRAPHS.slice(-2));
  });

  test('Select all takes the whole transcript, and nothing beside it', async ({ app }) => {
    await app.transcript.press('Control+a');
    expect((await copiedLines(app)).slice(0, 151)).toEqual(['Write', ...PARAGRAPHS]);
  });

  test('Select all works on a Persian keyboard', async ({ app }) => {
    await app.transcript.focus();
    await app.transcript.dispatchEvent('keydown', { key: 'ش', code: 'KeyA', ctrlKey: true });
    expect((await copiedLines(app)).slice(0, 151)).toEqual(['Write', ...PARAGRAPHS]);
  });
});

test('a selection in the paragraph that is being written stays as it was made', async ({ world, app }) => {
  const rest = { say: ` and **goes** on.\n\n${PARAGRAPHS.join('\n\n')}` };
  world.faults({ turns: { Write: [{ say: 'Elephants remember' }, { until: 'rest' }, rest] } });
  await app.send('Write');
  await app.send('Queued');
  await app.transcript.getByText('Elephants remember').dblclick({ position: { x: 100, y: 8 } });
  world.release('rest');
  await app.finished('You said: Queued');
  expect(await copiedLines(app)).toEqual(['remember']);
});

test('a selection outlasts a request that comes and is answered', async ({ world, app }) => {
  const options = [{ optionId: 'yes', kind: 'allow_once', name: 'Yes' }];
  const request = { ask: { options, toolCall: { toolCallId: 'a', title: 'rm x' } } };
  world.faults({ turns: { Go: [{ say: 'Elephants remember' }, { until: 'ask' }, request, { until: 'end' }] } });
  await app.send('Go');
  await app.transcript.getByText('Elephants remember').dblclick({ position: { x: 100, y: 8 } });
  world.release('ask');
  await expect(app.sheet).toBeFocused();
  await app.page.keyboard.press('1');
  await expect(app.sheet).toBeHidden();
  world.release('end');
  await app.finished('Elephants');
  expect(await copiedLines(app)).toEqual(['remember']);
});

test('steps are copied without the words that only a screen reader gets', async ({ app }) => {
  await app.ask('Check #tools', 'three lines');
  await app.unfold();
  await app.transcript.press('Control+a');
  expect((await copiedLines(app)).join(' ')).toMatch(/READ notes.txt SEARCH beta EXECUTE echo ok EXECUTE ls/);
});

test('a drag through a long code block copies it exactly', async ({ world, app }) => {
  const code = Array.from({ length: 100 }, (_, index) => (index % 20 === 19 ? '' : `  let v${index} = ${index};`));
  world.faults({ turns: { Code: [{ say: `Before\n\n\`\`\`ts\n${code.join('\n')}\nlast();\n\`\`\`\n\nAfter` }] } });
  await app.ask('Code', 'After');
  await expect(app.transcript.getByText('After')).toBeInViewport();
  await pointAt(app, app.transcript.getByText('After'), 'end');
  await app.page.mouse.down();
  await pointAt(app, app.transcript.getByText('After'), 'start');
  await wheelToTop(app);
  await pointAt(app, app.transcript.getByText('Before'), 'start');
  await app.page.mouse.up();
  await copiedLines(app);
  expect(await app.clipboard()).toContain(`\n${code.join('\n')}\nlast();\n`);
});
