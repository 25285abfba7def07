import axe from 'axe-core';
import { expect, type Window } from '../support/app.ts';
import type { Step } from '../support/sdk-agent.ts';
import { filesWith } from '../support/secrets.ts';
import { test } from '../support/use-sdk-agent.ts';
import type { World } from '../support/world.ts';

const form = (message: string, properties: object, required = Object.keys(properties)): Step => ({
  request: 'elicitation/create',
  params: { mode: 'form', message, requestedSchema: { type: 'object', properties, required } },
});

const WHICH = form('Which database should the service use?', {
  answer: { type: 'string', enum: ['Postgres (Recommended)', 'SQLite', 'MySQL'] },
});

const OPEN = form('What should it be called?', { answer: { type: 'string' } });

const CHECKS = { type: 'array', items: { type: 'string', enum: ['Lint', 'Types', 'Tests'] } };

const DEPLOY = form(
  'How should it be deployed?',
  {
    stage: { type: 'string', title: 'Stage', enum: ['Staging', 'Production'] },
    notify: { type: 'boolean', title: 'Tell the team' },
    copies: { type: 'integer', title: 'Copies' },
    note: { type: 'string', title: 'Note' },
  },
  ['stage', 'notify', 'copies'],
);

const SUDO: Step = {
  request: '_hermes/masked_prompt',
  params: {
    promptId: 'srq-1',
    kind: 'sudo',
    title: 'Password for sudo',
    message: 'To run: sudo apt install jq',
    fields: [{ name: 'value', label: 'Password', masked: true }],
  },
};

const PERMISSION: Step = {
  request: 'session/request_permission',
  params: {
    toolCall: { toolCallId: 'perm-check-1', kind: 'execute', rawInput: { command: 'rm x' } },
    options: [
      { optionId: 'yes', kind: 'allow_once', name: 'Yes' },
      { optionId: 'no', kind: 'reject_once', name: 'No' },
    ],
  },
};

const sheetOf = ({ page }: Window) => page.getByRole('alertdialog', { name: 'Question' });
const answers = (world: World) => world.received('answer').map(({ params }) => params);
const accepted = (content: object) => ({ action: 'accept', content });

test('questions come in turn, and take a digit, other words or Skip', async ({ world, app, play }) => {
  const [sheet, { keyboard }] = [sheetOf(app), app.page];
  await play(WHICH, WHICH, OPEN, WHICH);
  await expect(sheet).toContainText('3 more waiting');
  await expect(sheet).toBeFocused();
  await keyboard.press('2');

  await expect(sheet).toContainText('2 more waiting');
  await expect(sheet).toBeFocused();
  await keyboard.type('Redis 7 or 1');
  await expect(sheet.getByRole('textbox', { name: 'Something else' })).toHaveValue('Redis 7 or 1');
  await keyboard.press('Enter');

  await expect(sheet.getByRole('textbox', { name: 'Your answer' })).toBeFocused();
  for (const key of ['Enter', 'Escape', '1', 'Shift+Enter', '2', 'Enter']) await keyboard.press(key);

  await expect(sheet).toContainText('Which database');
  await app.button('Skip').click();
  await app.finished('That is all.');
  await expect(app.composer).toBeFocused();
  await expect(app.composer).toHaveValue('');
  expect(answers(world)).toEqual([
    accepted({ answer: 'SQLite' }),
    accepted({ answer: 'Redis 7 or 1' }),
    accepted({ answer: '1\n2' }),
    { action: expect.stringMatching(/^(decline|cancel)$/) },
  ]);
});

test('a double click answers one question', async ({ world, app, play }) => {
  await play(WHICH, WHICH);
  await expect(sheetOf(app)).toContainText('1 more waiting');
  await app.button('2 SQLite').click();
  await expect(sheetOf(app)).not.toContainText('more waiting');
  await app.page.mouse.down({ clickCount: 2 });
  await app.page.mouse.up({ clickCount: 2 });
  await app.button('3 MySQL').click();
  await expect.poll(() => answers(world)).toEqual([accepted({ answer: 'SQLite' }), accepted({ answer: 'MySQL' })]);
});

test('digits tick and untick several answers, and Enter sends them', async ({ world, app, play }) => {
  await play(form('Which checks?', { answer: CHECKS }));
  await expect(sheetOf(app)).toBeFocused();
  await app.page.keyboard.type('3212');
  await expect(sheetOf(app).getByRole('checkbox', { checked: true })).toHaveCount(2);
  await app.page.keyboard.type('42 builds\n');
  await expect.poll(() => answers(world)).toEqual([accepted({ answer: ['Lint', 'Tests', '2 builds'] })]);
});

test('a form is filled by keyboard, and a refused answer keeps what was entered', async ({ world, app, play }) => {
  const [sheet, { keyboard }] = [sheetOf(app), app.page];
  const copies = sheet.getByRole('textbox', { name: 'Copies' });
  await play(DEPLOY);
  await expect(sheet).toBeFocused();
  await keyboard.type('2\n');
  await expect(app.button('Answer')).toBeDisabled();
  await keyboard.type('1a few\n');
  await expect(sheet.getByRole('alert')).toContainText('whole number');
  await expect(copies).toHaveValue('a few');
  await copies.fill('3');
  await app.button('Answer').click();
  await expect.poll(() => answers(world)).toEqual([accepted({ stage: 'Production', notify: true, copies: 3 })]);
});

test('typing that is under way never answers, and Ctrl with a digit does', async ({ world, app, play }) => {
  await play({ until: 'ask' }, WHICH);
  await app.page.keyboard.type('step ');
  world.release('ask');
  await expect(app.page.getByRole('note', { name: 'Hermes asks: Which database' })).toBeAttached();
  await app.page.keyboard.type('1 then 2');
  await expect(app.composer).toHaveValue('step 1 then 2');
  await app.page.keyboard.press('Control+3');
  await expect.poll(() => answers(world)).toEqual([accepted({ answer: 'MySQL' })]);
});

test('Escape leaves the text field, and a second one stops the turn and saves the words', async ({
  world,
  app,
  play,
}) => {
  await play(OPEN, form('Where should it go?', { answer: { type: 'string' } }));
  await sheetOf(app).getByRole('textbox').fill('First');
  await app.page.keyboard.press('Escape');
  await expect(sheetOf(app)).toBeFocused();
  await app.page.keyboard.press('Enter');
  await expect.poll(() => answers(world)).toEqual([accepted({ answer: 'First' })]);
  expect(world.received('session/cancel')).toEqual([]);

  await expect(sheetOf(app)).toContainText('Where should it go?');
  await sheetOf(app).getByRole('textbox').fill('Second');
  await app.page.keyboard.press('Escape');
  await app.page.keyboard.press('Escape');
  await expect(app.composer).toHaveValue('Second');
  await expect.poll(() => world.received('session/cancel')).toHaveLength(1);
});

for (const place of ['this chat', 'another chat']) {
  test(`typed words outlast a change of chat, and a question that ends with ${place} in view`, async ({
    world,
    app,
    play,
  }) => {
    const field = sheetOf(app).getByRole('textbox');
    await play(OPEN, { until: 'end' }, 'end');
    await field.fill('Half a thought');
    await app.button('New chat').click();
    await expect(field).toBeHidden();
    await app.open('Go');
    await expect(field).toHaveValue('Half a thought');
    await expect(app.composer).toHaveValue('');

    if (place === 'another chat') await app.button('New chat').click();
    world.release('end');
    await expect(app.row('Go')).not.toContainText('Needs you');
    if (place === 'another chat') await app.open('Go');
    await expect(app.composer).toHaveValue('Half a thought');
  });
}

test('a question keeps the digits from a permission request that comes after it', async ({ world, app, play }) => {
  await play(WHICH, { until: 'ask' }, PERMISSION);
  await expect(sheetOf(app)).toBeFocused();
  world.release('ask');
  await expect(app.sheet).toBeVisible();
  await app.page.keyboard.press('Control+1');
  await expect(app.sheet).toBeFocused();
  await app.page.keyboard.press('2');
  await app.finished('That is all.');
  expect(answers(world)).toEqual([
    accepted({ answer: 'Postgres (Recommended)' }),
    { outcome: { outcome: 'selected', optionId: 'no' } },
  ]);
});

test('a request with no known limit has no countdown, and the digits follow the focus', async ({
  world,
  app,
  play,
}) => {
  await play(PERMISSION, { until: 'ask' }, WHICH);
  await expect(app.sheet).toBeFocused();
  await expect(app.sheet.getByRole('timer')).toHaveCount(0);
  world.release('ask');
  await sheetOf(app).getByText('Which database').click();
  await app.page.keyboard.press('Control+2');
  await expect.poll(() => answers(world)).toEqual([accepted({ answer: 'SQLite' })]);
  await expect(app.sheet).toBeVisible();
});

test('a question out of sight notifies, counts on the badge and is listed', async ({ world, app, play }) => {
  const told = await app.electron.evaluateHandle((electron) => {
    const told = { badge: 0, bodies: [] as string[] };
    electron.app.setBadgeCount = (count) => Boolean((told.badge = count ?? 0));
    electron.Notification.prototype.show = function () {
      told.bodies.push(this.body);
    };
    return told;
  });
  await play({ until: 'ask' }, OPEN);
  await app.button('New chat').click();
  world.release('ask');
  await expect
    .poll(() => told.jsonValue())
    .toEqual({ badge: 1, bodies: ['Needs your answer: What should it be called?'] });
  await app.page.keyboard.press('Control+Shift+A');
  await app.dialog.getByRole('button', { name: 'Go This computer' }).click();
  await app.button('Skip').click();
  await expect.poll(() => told.evaluate(({ badge }) => badge)).toBe(0);
});

test('a masked answer reaches the agent, and neither the data folder nor the log', async ({ world, app, play }) => {
  const secret = '1 hunter-two ';
  await play(SUDO, OPEN);
  const password = sheetOf(app).getByLabel('Password');
  await expect(password).toBeFocused();
  await expect(password).toHaveAttribute('type', 'password');
  await app.page.keyboard.type(secret);
  expect(await app.page.content()).not.toContain('hunter');
  await app.page.keyboard.press('Enter');
  await sheetOf(app).getByRole('textbox', { name: 'Your answer' }).fill('plain-answer');
  await app.page.keyboard.press('Enter');
  await app.finished('That is all.');
  expect(answers(world)[0]).toEqual({ action: 'accept', values: { value: secret } });

  await app.palette('Logs');
  await expect(app.dialog).not.toContainText('hunter');
  await app.dialog.getByLabel('Source').selectOption('ACP traffic');
  await expect(app.dialog).toContainText(/_hermes\/masked_prompt[^]*plain-answer/);
  await expect(app.dialog).not.toContainText('hunter');
  // Before quitting too, which folds the database's write-ahead log away.
  expect(filesWith(world, 'hunter', 'data')).toEqual([]);
  await app.quit();
  expect(filesWith(world, 'That is all.', 'data')).not.toEqual([]);
  expect(filesWith(world, 'hunter', 'data')).toEqual([]);
});

test('a password whose prompt is withdrawn halfway does not run on into the composer', async ({ world, app, play }) => {
  await play(SUDO, { until: 'gone' }, { notify: '_hermes/masked_prompt_cancel', params: { promptId: 'srq-1' } });
  await expect(sheetOf(app).getByLabel('Password')).toBeFocused();
  await app.page.keyboard.type('hunter');
  world.release('gone');
  await expect(sheetOf(app)).toBeHidden();
  await app.page.keyboard.type('-two');
  await expect(app.composer).toHaveValue('');
});

test('a long question with many choices stays text, and fits the smallest window', async ({
  world,
  app,
  play,
}, testInfo) => {
  const sheet = sheetOf(app);
  const choices = Array.from({ length: 30 }, (_, index) => `<b>${index}</b> ${'x'.repeat(90)}`);
  await app.resize(420, 480);
  await play(
    form(`<img src=x> **bold**\n${'Many words. '.repeat(300)}`, { answer: { type: 'string', enum: choices } }),
  );
  await expect(sheet).toContainText('<img src=x> **bold**');
  for (const name of ['Skip', 'Stop']) await expect(app.button(name)).toBeInViewport({ ratio: 1 });
  await app.page.screenshot({ path: testInfo.outputPath('long.png') });
  const last = sheet.getByRole('button', { name: '<b>29</b>' });
  expect(await last.evaluate((button) => button.scrollWidth - button.clientWidth)).toBe(0);
  await last.click();
  await expect.poll(() => answers(world)).toEqual([accepted({ answer: choices[29] })]);
});

test('both sheets can be answered in the smallest window', async ({ app, play }, testInfo) => {
  await app.resize(420, 480);
  await play(PERMISSION, WHICH);
  await sheetOf(app).getByRole('button', { name: 'MySQL' }).click({ trial: true });
  await expect(app.button('Stop')).toBeInViewport({ ratio: 1 });
  await app.page.screenshot({ path: testInfo.outputPath('both.png') });
  await app.button('2 No').click();
  await expect(app.sheet).toBeHidden();
});

for (const theme of ['light', 'dark']) {
  test(`axe finds nothing serious in any kind of question, ${theme}`, async ({ app, play }, testInfo) => {
    const hebrew = form('באיזה מסד נתונים להשתמש?', { answer: { type: 'string', enum: ['הראשון (SQLite)', 'השני!'] } });
    const long = form('Many words. '.repeat(300), { answer: { type: 'string' } });
    const kinds = {
      choice: WHICH,
      several: form('Which checks?', { answer: CHECKS }),
      form: DEPLOY,
      SUDO,
      hebrew,
      long,
    };
    await app.button('Settings').click();
    await app.dialog.getByLabel('Theme').selectOption(theme);
    await app.button('Close').click();
    await app.page.evaluate(axe.source);
    await play(...Object.values(kinds), OPEN, PERMISSION);
    for (const [index, kind] of Object.keys(kinds).entries()) {
      await expect(sheetOf(app)).toContainText(`${Object.keys(kinds).length - index} more waiting`);
      await sheetOf(app).focus();
      if (kind === 'several' || kind === 'form') await app.page.keyboard.press('2');
      await app.page.screenshot({ path: testInfo.outputPath(`${kind}.png`) });
      const { violations } = await app.page.evaluate(() => (window as unknown as { axe: typeof axe }).axe.run());
      const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
      expect.soft(serious.map(({ id, nodes }) => `${kind}: ${id}: ${nodes[0]?.html}`)).toEqual([]);
      await app.button('Skip').click();
      if (index === 0) await app.button('2 No').click();
    }
  });
}
