import axe from 'axe-core';
import { type App, expect, test } from '../support/app.ts';
import { noisePng } from '../support/images.ts';

/** Drags from the start of one paragraph to the end of another, and copies. */
async function copyBetween(app: App, first: string, last: string) {
  const from = (await app.transcript.getByText(first).boundingBox())!;
  const to = (await app.transcript.getByText(last).boundingBox())!;
  await app.page.mouse.move(from.x + 1, from.y + from.height / 2);
  await app.page.mouse.down();
  await app.page.mouse.move(to.x + to.width - 1, to.y + to.height / 2, { steps: 4 });
  await app.page.mouse.up();
  await app.page.keyboard.press('ControlOrMeta+c');
  await expect.poll(() => app.clipboard()).toContain(last);
  return app.clipboard();
}

test('a copy has the TeX of each formula once, and code as it is, without its label', async ({ world, app }) => {
  const formula = '$$\n(a+b)^2\n=\na^2+2ab+b^2\n$$';
  const code = 'grep "[^a]" $HOME/list';
  const text = `Start\n\nSo $\\frac{a}{b_1}$ is it.\n\n${formula}\n\n\`\`\`python\nx = 1\n\ny = 2\n\`\`\`\n\n    ${code}\n\nOver`;
  world.faults({ replies: { Draw: [{ text }] } });
  await app.ask('Draw', 'Over');
  await expect(app.transcript.locator('.katex')).toHaveCount(2);
  await expect(app.transcript.locator('.code span[style]').first()).toBeVisible();
  const copied = await copyBetween(app, 'Start', 'Over');
  expect(copied.replace(/\n+/g, '\n')).toBe(
    `Start\nSo $\\frac{a}{b_1}$ is it.\n${formula}\nx = 1\ny = 2\n${code}\nOver`,
  );
  expect(copied).toContain('x = 1\n\ny = 2');
  await expect(app.transcript.locator('.katex').last()).toBeVisible();
  await app.button('Copy code').last().click();
  await expect.poll(() => app.clipboard()).toBe(code);
});

test('what is drawn stays mounted as its block grows, gets a formula and ends', async ({ world, app }) => {
  const chunks = [' words** and $x^2$ too.', '\n-', ' an item\n\n```js\nlet a;\n', '```\n\n[^1]: A note\n\nOver[^1]'];
  world.faults({
    turns: {
      Grow: [{ say: 'Some **bold' }, ...chunks.flatMap((say, index) => [{ until: `chunk${index}` }, { say }])],
    },
  });
  await app.send('Grow');
  const kept = [await app.transcript.locator('.markdown strong').elementHandle()];
  for (const [index, selector] of ['.katex', 'strong', '.code pre', '.footnotes'].entries()) {
    world.release(`chunk${index}`);
    kept.push(await app.transcript.locator(selector).elementHandle());
  }
  await app.finished('Over');
  expect(await Promise.all(kept.map((element) => element!.evaluate((node) => node.isConnected)))).not.toContain(false);
});

test('a link to a heading or a footnote goes there by keyboard, in its own reply', async ({ world, app }) => {
  const reply = (name: string) => `[Go to ${name}](#the-end) or see[^1]\n\n## The end\n\n[^1]: Note of ${name}`;
  world.faults({ replies: { One: [{ text: reply('one') }], Two: [{ text: reply('two') }] } });
  await app.ask('One', 'Note of one');
  await app.ask('Two', 'Note of two');
  const address = app.page.url();
  await app.transcript.getByRole('link', { name: 'Go to two' }).press('Enter');
  await expect(app.transcript.getByRole('heading').last()).toBeFocused();
  const mark = app.transcript.getByRole('link', { name: '1', exact: true }).last();
  await mark.press('Enter');
  await expect(app.transcript.getByRole('listitem').filter({ hasText: 'Note of two' })).toBeFocused();
  await app.page.keyboard.press('Tab');
  await app.page.keyboard.press('Enter');
  await expect(mark).toBeFocused();
  expect(app.page.url()).toBe(address);
});

for (const theme of ['light', 'dark']) {
  test(`alerts, directions, formulas and files are drawn, and axe is clean, ${theme}`, async ({ world, app }, info) => {
    const picture = `${world.home}/Site Plans/north wing.png`;
    world.write('Site Plans/north wing.png', noisePng(60, 24));
    world.write('notes.txt', 'one\ntwo\n');
    const text = [
      `> [!WARNING]\n> Keep D:\\work\\.cache\\_old and \\\\nas\\share, as ${world.home}/notes.txt:2 says.[^1]`,
      '> [!TIP]\n> **提示：**先保存文件。',
      '$$\n(a+b)^2\n=\na^2+2ab+b^2\n$$',
      'So $\\frac{a}{b}$ costs $5, and $\\nosuch$ is wrong.  \nA second line with <b>tags</b>.',
      '| Step | Note |\n| - | - |\n| wash<br>dry | Docker یک ابزار است |',
      '- Docker یک ابزار `docker run` است\n- این هم یک مورد دیگر است\n- An English item',
      `MEDIA:${picture}`,
      '[^1]: A footnote. Over',
    ].join('\n\n');
    world.faults({ replies: { Draw: [{ text }] } });
    await app.button('Settings').click();
    await app.dialog.getByLabel('Theme').selectOption(theme);
    await app.button('Close').click();
    await app.resize(1300, 900);
    await app.ask('Draw', 'Over');
    await expect(app.transcript.locator('.katex')).toHaveCount(2);
    await expect(app.transcript).toContainText('$\\nosuch$ (not drawn: Undefined control sequence: \\nosuch)');
    await expect(app.transcript.getByRole('img', { name: 'north wing.png' })).toHaveJSProperty('naturalWidth', 60);
    await expect(app.transcript.getByRole('link', { name: 'notes.txt:2' })).toBeVisible();
    await expect(app.transcript.getByRole('cell', { name: 'Docker' })).toHaveCSS('direction', 'rtl');
    await app.page.screenshot({ path: info.outputPath('markdown.png') });
    await app.page.evaluate(axe.source);
    const { violations } = await app.page.evaluate(() =>
      (window as unknown as { axe: typeof axe }).axe.run('[role=log]'),
    );
    expect(
      violations.filter(({ impact }) => impact !== 'minor').map(({ id, nodes }) => `${id}: ${nodes[0]?.html}`),
    ).toEqual([]);
  });
}
