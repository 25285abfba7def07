// What each kind of step opens to, on recordings of real Hermes whose every tool was given or returned markup.
import { readFileSync } from 'node:fs';
import type { Locator } from '@playwright/test';
import axe from 'axe-core';
import { expect, test as base, type Window } from '../support/app.ts';
import { readRecording } from '../support/recorded-lines.ts';
import { HOSTILE, PICTURE } from '../support/recorder/samples.ts';
import { useRecording } from '../support/use-recording.ts';

/** Opens a step by keyboard, runs the checks on what it shows, has axe look at that in both themes, and closes it. */
type Inspect = (name: string | RegExp, check: (details: Locator) => Promise<unknown>) => Promise<void>;

const test = base.extend<{ play: (recording: string, edits?: number) => Promise<{ app: Window; inspect: Inspect }> }>({
  play: async ({ world, launch }, use, testInfo) => {
    await use(async (recording, edits = 0) => {
      const [step] = useRecording(world, recording).steps;
      const pictures = JSON.stringify(readRecording(recording)).match(/(?<=\/home\/demo\/)[\w./]+\.png/g) ?? [];
      for (const path of pictures) world.write(path, readFileSync(PICTURE));
      const app = await launch();
      const { page } = app;
      await app.send(step?.type === 'send' ? step.text : '');
      for (let count = 1; count <= edits; count++) {
        await app.sheet.getByRole('button', { name: /Allow/ }).click();
        await expect.poll(() => world.received('answer').length).toBe(count);
      }
      await app.finished('That is all.');
      await app.unfold();
      await page.evaluate(axe.source);
      let shots = 0;

      const inspect: Inspect = async (name, check) => {
        const group = app.transcript.getByRole('group', { name, exact: true }).first();
        const [opener, details] = [group.getByRole('button').first(), group.locator('.tool-details')];
        await opener.press('Enter');
        await check(details);
        await expect(
          details.locator('img[src="x"], b, strong, h1, a[href^="javascript"], img[src^="http"]'),
        ).toHaveCount(0);
        shots++;
        for (const colorScheme of ['dark', 'light'] as const) {
          await page.emulateMedia({ colorScheme });
          await group.locator('..').screenshot({ path: testInfo.outputPath(`${shots}-${colorScheme}.png`) });
          const { violations } = await details.evaluate((root) =>
            (window as unknown as { axe: typeof axe }).axe.run(root),
          );
          expect.soft(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
        }
        await opener.press('Enter');
      };
      return { app, inspect };
    });
  },
});

const showsPicture = (details: Locator) => expect(details.locator('img')).toHaveJSProperty('naturalWidth', 64);

test('a search opens to its matches by file, and a read to numbered lines; Raw has what Hermes stored', async ({
  world,
  play,
}) => {
  world.write('project/page.html', `<h1>Rates</h1>\n${HOSTILE}\n`);
  const { app, inspect } = await play('0.20.0/files', 3);
  await inspect('SEARCH rate1|onerror', async (details) => {
    await expect(details.getByRole('listitem').filter({ hasText: 'page.html' })).toHaveText(`page.html 12 ${HOSTILE}`);
    await expect(details.getByRole('link', { name: '19 rate19 = 19' })).toBeVisible();
  });
  await inspect('READ missing.txt', (details) => expect(details).toContainText('File not found: missing.txt'));
  await inspect('READ page.html', async (details) => {
    await expect(details.locator('[data-line="2"]')).toHaveText(HOSTILE);
    await expect(details.locator('[data-line="1"] span[style*="color"]').first()).toBeVisible();
  });
  await inspect('READ rates.py', async (details) => {
    await expect(details.locator('[data-line="11"]')).toHaveText('rate11 = 11');
    await expect(details).not.toContainText('total_lines');
    for (const stop of [details.getByRole('link'), details.locator('.step-scroll'), app.button('Raw')]) {
      await app.page.keyboard.press('Tab');
      await expect(stop).toBeFocused();
    }
    await app.page.keyboard.press('Enter');
    await expect(details).toContainText('"offset": 11');
    await expect(details).toContainText(String.raw`{"content": "11|rate11 = 11\n12|`);
  });
  await app.card('SEARCH rate1|onerror').getByRole('button').press('Enter');
  await app.transcript.getByRole('link', { name: `2 ${HOSTILE}` }).press('Enter');
  await expect(app.page.getByRole('tabpanel', { name: 'File' }).locator('[aria-current]')).toHaveText(HOSTILE);
});

test('an edit opens to its diffs, a command to its output and exit code, and a script to its code', async ({
  play,
}) => {
  const { inspect } = await play('0.20.0/files', 3);
  await inspect('EDIT rates.py, added.txt, old.txt', async (details) => {
    await expect(details.locator('figcaption')).toHaveText(['rates.py +1 −1', 'added.txt +1 −0', 'old.txt +0 −1']);
    await expect(details.locator('ins').first()).toHaveText('21');
    await expect(details).toContainText(HOSTILE);
  });
  await inspect(/^EXECUTE printf/, async (details) => {
    await expect(details).toContainText(`cat page.html; exit 3red <h1>Rates</h1> ${HOSTILE}`);
    await expect(details).toContainText('Exit code 3');
  });
  await inspect(/^EXECUTE print\(/, async (details) => {
    await expect(details.locator('[data-line]')).toHaveText([`print('${HOSTILE}')`, 'print(1 / 0)']);
    await expect(details).toContainText('ZeroDivisionError');
  });
  await inspect('EXECUTE process list', (details) => expect(details).toContainText('commandsleep 1'));
});

// Hermes ran its own browser tools against a mock of the Camofox server. No real browser was recorded.
test('the web opens to titles, links and text, and the browser and vision to the picture', async ({ play }) => {
  const { inspect } = await play('0.20.0/web');
  await inspect('FETCH rounding cents', async (details) => {
    await expect(details.getByRole('link')).toHaveText(['Rounding half to even']);
    await expect(details.getByRole('link')).toHaveAttribute('href', /^http:.*\/rounding$/);
    await expect(details).toContainText(`${HOSTILE}javascript:void(0)${HOSTILE}`);
  });
  await inspect(/^FETCH http/, async (details) => {
    await expect(details).toContainText(`to keep sums fair. ${HOSTILE} ![A chart](/chart.png)`);
    await expect(details).toContainText('/gone404 Not Found');
  });
  await inspect(/^BROWSER http/, (details) => expect(details).toContainText(`button "Pay" [e2] - text: ${HOSTILE}`));
  await inspect('BROWSER Did the payment go through?', showsPicture);
  await inspect('READ analyze image', async (details) => {
    await showsPicture(details);
    await expect(details).toContainText(`Question${HOSTILE}AnswerA side answer`);
  });
});

test('a picture on the web waits for a click', async ({ play }) => {
  const { app } = await play('0.20.0/web');
  const step = app.card('READ analyze image').last();
  await step.getByRole('button').click();
  await expect(step.getByRole('button', { name: /^Load image from 127\.0\.0\.1/ })).toBeVisible();
  await expect(step.locator('img')).toHaveCount(0);
});

test('memory and skills open to what was added or changed, and a plan to its steps', async ({ play }) => {
  const { inspect } = await play('0.20.0/learning');
  await inspect(/^TOOL Remember/, (details) => expect(details).toContainText(`Add Prices are in euros. ${HOSTILE}`));
  await inspect(/^TOOL Update memory:/, (details) =>
    expect(details).toContainText('Remove …in euros…Add Prices are in cents.'),
  );
  await inspect('EDIT skill rounding', (details) => expect(details.locator('.diff')).toContainText(`+${HOSTILE}`));
  await inspect('READ skill rounding', (details) => expect(details.locator('[data-line="10"]')).toHaveText(HOSTILE));
  await inspect(/^TOOL Plan: /, (details) => expect(details.getByRole('listitem')).toHaveText(HOSTILE));
});

test('an MCP tool opens to its server, its named fields, and its text and picture', async ({ play }) => {
  const { inspect } = await play('0.20.0/mcp');
  await inspect('TOOL tracker: get_issue', (details) =>
    expect(details).toContainText(
      `ServertrackerToolget_issueInputnumber42fieldstitle, labelsResultnumber42title${HOSTILE}`,
    ),
  );
  await inspect('TOOL tracker: draw_chart', async (details) => {
    await expect(details).toContainText(`Open issues by week. ${HOSTILE}`);
    await showsPicture(details);
  });
  await inspect('TOOL tracker: close_issue', (details) => expect(details).toContainText('Issue 7 is locked.'));
});

test('Find lands in the view where that has the words, and else opens the part that has them', async ({ play }) => {
  const { app } = await play('0.20.0/web');
  const step = app.card('FETCH rounding cents');
  await app.page.keyboard.press('Control+f');
  await app.page.keyboard.type('banks round');
  await expect(step.getByRole('listitem').first()).toContainText('Why banks round this way.');
  await expect(step).not.toContainText('Found in');
  await app.page.keyboard.press('Control+a');
  await app.page.keyboard.type('position');
  await expect(step).toContainText(/Found in the result.*"position": 1.*"position": 2/s);
});
