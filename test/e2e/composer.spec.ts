import { expect, test } from '../support/app.ts';

test('the slash menu lists every source, filters, and completes by keyboard', async ({ world, launch }) => {
  world.write(
    '.hermes/config.yaml',
    'quick_commands:\n  where: {type: exec, command: pwd}\n  v: {type: alias, target: /version}\n',
  );
  world.write(
    'project/.scarf/slash-commands/review.md',
    '---\nname: review\ndescription: Look over\nargumentHint: <file>\n---\nReview {{argument}}',
  );
  world.write('project/.scarf/slash-commands/broken.md', 'oops');
  const app = await launch();
  await app.ready();
  const menu = app.page.getByRole('listbox', { name: 'Commands' });
  await app.composer.pressSequentially('/');
  await expect(menu).toContainText(
    /\/steer guidance.*Hermes.*\/where.*Quick.*\/review <file>.*Project.*\/new.*Petasos/,
  );
  await expect(app.main).toContainText('broken.md does not start');
  await app.composer.press('ArrowDown');
  await expect(menu.getByRole('option', { selected: true })).toContainText('/steer');
  await app.composer.press('Escape');
  await expect(menu).toBeHidden();

  await app.composer.pressSequentially('rev');
  await app.composer.dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  await app.composer.dispatchEvent('keydown', { key: 'Enter', keyCode: 229 });
  await expect(app.composer).toHaveValue('/rev');
  await app.composer.press('Tab');
  await app.composer.pressSequentially('a.ts');
  await app.composer.press('Enter');
  await app.finished('Review a.ts');
  await expect(app.bubbles).toHaveText(['/review a.ts']);

  await app.composer.fill('/vrsn');
  await expect(menu.getByRole('option', { selected: true }).locator('mark')).toHaveText(['v', 'rs', 'n']);
  await app.composer.press('Enter');
  await expect(app.composer).toHaveValue('/version');

  await app.ask('/v ', 'scripted stand-in');
  await app.send('/where');
  await expect(app.page.getByRole('region', { name: 'Output of /where' })).toContainText(world.project);
  expect(world.prompts()).toEqual(['<!-- scarf-slash:review -->\nReview a.ts', '/version']);
});

test('/steer guides the running turn, and its acknowledgement stays out of the reply', async ({ world, app }) => {
  world.faults({
    replies: { Clean: [{ calls: [{ name: 'terminal', args: { command: 'rm x' } }] }, { text: 'Cleaned.' }] },
  });
  await app.send('Clean');
  await expect(app.sheet).toBeVisible();
  await app.send('/steer be brief');
  await expect(app.page.getByText('Guidance queued — applies after the next tool call')).toBeVisible();
  await app.page.keyboard.press('Control+1');
  await app.finished('Cleaned.');
  await expect(app.transcript.locator('.guidance')).toHaveText(['GUIDANCE be brief']);
  await expect(app.transcript).not.toContainText('Steer queued');
  expect(world.prompts()).toEqual(['Clean', '/steer be brief']);
});

test('guidance that no tool call picked up returns to the queue', async ({ world, app }) => {
  await app.send('Talk #slow5000');
  await expect(app.transcript).toContainText('w3');
  await app.send('be brief');
  await app.button('Steer now').click();
  await expect(app.transcript).toContainText('GUIDANCE');
  await app.button('Stop').click();
  await expect(app.queue).toContainText('be brief');
  await expect(app.transcript).not.toContainText('GUIDANCE');
  await app.button('Resume').click();
  await app.finished('You said: be brief');
  expect(world.prompts()).toEqual(['Talk #slow5000', '/steer be brief', 'be brief']);
});

test('the queue can be reordered, edited and pruned, and pauses on an error', async ({ world, app }) => {
  world.faults({ turns: { First: [{ until: 'end' }, { answer: { stopReason: 'end_turn' } }] } });
  await app.ready();
  for (const text of ['First', 'A', 'B', 'C', 'D']) await app.send(text);
  const item = (index: number) => app.queue.getByRole('listitem').nth(index);
  await item(1).getByRole('button', { name: 'Move up' }).click();
  await expect(item(0)).toContainText('B');
  await item(2).getByRole('button', { name: 'Remove' }).click();
  await expect(item(2)).toContainText('D');
  await item(2).getByRole('button', { name: 'Edit' }).click();
  await expect(app.composer).toHaveValue('D');
  world.release('end');
  await expect(app.queue).toContainText('Queue paused');
  await app.button('Resume').click();
  await app.finished('You said: A');
  expect(world.prompts()).toEqual(['First', 'B', 'A']);
});

test('a model and a mode are sent only when chosen, revert when refused, and survive a restart', async ({
  world,
  app,
}) => {
  await app.ask('Hello');
  expect(world.received('session/set_model')).toEqual([]);
  world.faults({ refuse: { 'session/set_model': 'No credentials for that model' } });
  await app.button('Model: scripted').click();
  await app.page.getByRole('option', { name: 'scripted-large' }).click();
  await expect(app.page.getByText('No credentials for that model')).toBeVisible();
  world.faults({});
  await app.button('Model: scripted').click();
  await app.page.getByRole('option', { name: 'scripted-large' }).click();
  await app.button('Edit approval: Default').click();
  await app.page.getByRole('menuitemradio', { name: 'Accept Edits' }).click();
  await expect(app.button('Edit approval: Accept Edits')).toBeVisible();

  await app.send('/restart');
  await app.ask('#edit', 'Both edits');
  await expect(app.button('Model: scripted-large')).toBeVisible();
  expect(world.model.calls().at(-1)!.model).toBe('scripted-large');
});

test('earlier prompts can be recalled, copied back, quoted and asked again', async ({ world, app }) => {
  await app.ask('One');
  await app.ask('Two');
  for (const [key, text] of [
    ['ArrowUp', 'Two'],
    ['ArrowUp', 'One'],
    ['ArrowDown', 'Two'],
    ['ArrowDown', ''],
  ]) {
    await app.composer.press(key!);
    await expect(app.composer).toHaveValue(text!);
  }
  await app.transcript.getByText('You said: One').selectText();
  await app.page.keyboard.press('Control+Shift+Period');
  await app.button('Edit and resend').first().click();
  await expect(app.composer).toHaveValue('> You said: One\n\nOne');
  await app.button('Ask again').click();
  await expect.poll(() => world.prompts()).toEqual(['One', 'Two', 'Two']);
});

test('the send key is a setting', async ({ world, app }) => {
  await app.button('Settings').click();
  await app.dialog.getByLabel('Send with').selectOption('mod-enter');
  await app.button('Close').click();
  await app.composer.fill('a');
  await app.composer.press('Enter');
  await app.composer.pressSequentially('b');
  await app.composer.press('Control+Enter');
  await expect.poll(() => world.prompts()).toEqual(['a\nb']);
});

test('two clicks on Retry send the prompt once', async ({ world, app }) => {
  await app.ask('#status401', 'API key');
  await app.button('Retry').evaluate((button: HTMLElement) => (button.click(), button.click()));
  await expect(app.transcript.getByRole('alert')).toHaveCount(2);
  await app.ask('Next');
  expect(world.prompts()).toEqual(['#status401', '#status401', 'Next']);
});

test('/queue is understood before the agent has listed its commands', async ({ world, launch }) => {
  world.faults({ hold: { initialize: 'start' } });
  const app = await launch();
  await app.send('/queue later');
  world.release('start');
  await app.finished('You said: later');
  expect(world.prompts()).toEqual(['later']);
});

test('an attachment alone keeps its chat in the list, and is not sent with a command', async ({ world, app }) => {
  await app.ready();
  await app.attach(world.write('plan.txt', 'A plan'));
  await expect(app.button('Send')).toBeEnabled();
  await app.button('New chat').click();
  await app.row('plan.txt').getByRole('button').first().click();
  await app.composer.fill('/version ');
  await app.ready();
  await app.composer.press('Enter');
  await expect(app.page.getByText('/version takes no attachments.')).toBeVisible();
  expect(world.prompts()).toEqual([]);
});

test('a broken command is not sent, however it is reached, and goes once it is mended', async ({ world, launch }) => {
  const file = 'project/.scarf/slash-commands/menu.md';
  const text = '---\nname: carte\ndescription: Review: the menu\n---\nThe café has {{argument}}';
  world.write(file, Buffer.from(text, 'latin1'));
  world.write('.hermes/config.yaml', 'quick_commands:\n  m: {type: alias, target: /carte}\n  bad: {type: exec}\n');
  const app = await launch();
  await app.ready();
  for (const [typed, told] of [
    ['/menu soup', /\/menu was not sent.*menu\.md is not UTF-8 text\. Save it as UTF-8/],
    ['/carte soup', /\/carte was not sent/],
    ['/m soup', /\/carte was not sent/],
    ['/queue /carte soup', /\/carte was not sent/],
    ['/bad now', /\/bad was not sent.*needs type exec with a command/],
  ] as const) {
    await app.composer.fill(typed);
    await app.composer.press('Enter');
    await expect(app.page.getByText(told)).toBeVisible();
    await expect(app.composer).toHaveValue(typed);
    await app.button('Dismiss').click();
  }
  world.write(file, text);
  await app.ask('/queue /carte soup', 'The café has soup');
  expect(world.prompts()).toEqual(['<!-- scarf-slash:carte -->\nThe café has soup']);
});
