import axe from 'axe-core';
import { expect, test, type Window } from '../support/app.ts';

const OPTIONS = [
  { optionId: 'yes', kind: 'allow_once', name: 'Allow edit' },
  { optionId: 'no', kind: 'reject_once', name: 'Deny' },
];

const noticeIn = ({ page }: Window) => page.getByRole('region', { name: 'Waiting request' });
const titleIn = ({ main }: Window) => main.getByRole('heading', { level: 1 }).first();

const edit = (path: string, oldText: string, newText: string) => ({
  ask: {
    options: OPTIONS,
    toolCall: { toolCallId: 'edit-approval-1', kind: 'edit', content: [{ type: 'diff', path, oldText, newText }] },
  },
});

const FILLER = Array.from({ length: 30 }, (_, index) => `var unit${index} = ${index}; // in ms\n`).join('');
const BEFORE = `/*\n${FILLER}*/\nvar d = h * 24;\n\nvar w = d * 6;\n${FILLER}var isPlural = ms >= n * 1.5;\n`;
const AFTER = BEFORE.replace('d * 6', 'd * 7')
  .replace('var unit29', 'let unit29')
  .replace('ms >= n * 1.5;', 'msAbs >= n * 1.5;\nshow("<img src=x onerror=alert(1)>\u202e");');

test('one key goes round the chats that wait, with the focus on the answer', async ({ app }) => {
  const { keyboard } = app.page;
  for (const prompt of ['One #risky', 'Two #risky']) {
    await app.send(prompt);
    await expect(app.sheet).toBeVisible();
    await keyboard.press('Control+n');
  }
  await keyboard.press('Control+b');
  await expect(noticeIn(app)).toContainText(/One #risky Needs your permission: rm -rf.*Ctrl\+Shift\+J1 more/);
  for (const title of ['One #risky', 'Two #risky', 'One #risky']) {
    await keyboard.press('Control+Shift+J');
    await expect(titleIn(app)).toHaveText(title);
    await expect(app.sheet).toBeFocused();
    // With words in its composer, a sheet would not take the focus unasked.
    await app.composer.fill('A draft');
  }
  await keyboard.press('Control+2');
  await app.finished('build folder');
  await noticeIn(app).getByRole('button', { name: 'Two #risky' }).click();
  await expect(titleIn(app)).toHaveText('Two #risky');
  await expect(app.sheet).toBeFocused();
  await expect(noticeIn(app)).toBeHidden();

  await keyboard.press('Control+Shift+A');
  await app.dialog.getByRole('button', { name: 'Two #risky' }).click();
  await expect(app.dialog).toBeHidden();
  await expect(app.sheet).toBeFocused();
  await keyboard.press('1');
  await app.finished('build folder');
  await keyboard.press('Control+Shift+J');
  await expect(app.page.getByText('No chat is waiting for you.')).toBeVisible();
});

test('a request under the terminal or a side pane has a notice that uncovers it', async ({ app }) => {
  await app.send('Clean #risky');
  await expect(app.sheet).toBeVisible();
  await expect(noticeIn(app)).toBeHidden();
  await app.page.getByRole('tab', { name: 'Terminal' }).click();
  await expect(app.terminal).toContainText('stand-in');
  await expect(noticeIn(app)).toContainText('Clean #risky');
  await app.page.keyboard.press('Control+Shift+J');
  await expect(app.sheet).toBeFocused();

  await app.resize(600, 700);
  await app.page.keyboard.press('Control+i');
  await noticeIn(app).getByRole('button').click();
  await expect(app.sheet).toBeFocused();
  await expect(noticeIn(app)).toBeHidden();
});

test('the notice does not move what is being read', async ({ world, app }) => {
  world.faults({ turns: { Go: [{ until: 'ask' }, edit('a.js', 'a', 'b'), { until: 'never' }] } });
  await app.send('Go');
  await app.button('New chat').click();
  await app.ask('#long3', 'THE END');
  await app.transcript.evaluate((view) => view.scrollTo(0, 200));
  await expect(app.button('Jump to latest')).toBeVisible();
  const top = async () => (await app.transcript.getByText('Part 1').boundingBox())!.y;
  const before = await top();
  world.release('ask');
  await expect(noticeIn(app)).toBeVisible();
  await expect.poll(async () => Math.abs((await top()) - before)).toBeLessThan(1);
});

for (const theme of ['light', 'dark']) {
  test(`a diff is highlighted, copies as code, fills the pane and passes axe, ${theme}`, async ({
    world,
    app,
  }, info) => {
    world.write('project/index.js', BEFORE);
    world.faults({ turns: { Go: [edit('index.js', BEFORE, AFTER), { until: 'never' }] } });
    await app.button('Settings').click();
    await app.dialog.getByLabel('Theme').selectOption(theme);
    await app.button('Close').click();
    await app.send('Clean #risky');
    await expect(app.sheet).toBeVisible();
    await app.page.screenshot({ path: info.outputPath('command.png') });
    await app.button('New chat').click();
    await app.send('Go');
    await expect(app.sheet.locator('figcaption')).toHaveText('index.js +4 −3');
    await expect(app.sheet.locator('del')).toHaveText(['var', '6', 'ms']);
    await expect(app.sheet).toContainText('show("<img src=x onerror=alert(1)>U+202E");');
    await expect(app.sheet.locator('img')).toHaveCount(0);
    // The comment opens far above the hunk, so its lines have one colour only if the whole side was highlighted.
    const line = (text: string) => app.sheet.locator('.diff-line', { hasText: text }).first();
    await expect(line('var d = h').locator('[style*=color]').first()).toHaveText('var');
    await expect(line('var unit28').locator('[style*=color]')).toHaveCount(1);

    const check = async (name: string) => {
      await app.page.screenshot({ path: info.outputPath(`${name}.png`) });
      await app.page.evaluate(axe.source);
      const { violations } = await app.page.evaluate(() => (window as unknown as { axe: typeof axe }).axe.run());
      const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
      expect.soft(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${name}: ${id}: ${html}`))).toEqual([]);
    };
    await expect(noticeIn(app)).toBeVisible();
    await check('sheet');
    await app.button('Expand to fill the pane').click();
    const [pane, sheet] = [(await app.main.boundingBox())!, (await app.sheet.boundingBox())!];
    expect(Math.min(sheet.height / pane.height, sheet.width / pane.width)).toBeGreaterThan(0.7);
    await check('expanded');

    const [from, to] = [(await line('var d = h').boundingBox())!, (await line('d * 7').boundingBox())!];
    await app.page.mouse.move(from.x + 17, from.y + 8);
    await app.page.mouse.down();
    await app.page.mouse.move(to.x + 300, to.y + 8, { steps: 4 });
    await app.page.mouse.up();
    await app.page.keyboard.press('Control+c');
    await expect.poll(() => app.clipboard()).toBe('var d = h * 24;\n\nvar w = d * 6;\nvar w = d * 7;');

    await app.sheet.getByRole('link', { name: '35', exact: true }).first().click();
    await expect(app.page.getByRole('tabpanel', { name: 'File' })).toContainText('var w = d * 6;');
  });
}
