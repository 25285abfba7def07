import { expect, test, type Window } from '../support/app.ts';
import type { World } from '../support/world.ts';

const OPTIONS = [
  { optionId: 'yes', kind: 'allow_once', name: 'Yes' },
  { optionId: 'no', kind: 'reject_once', name: 'No' },
];

const ask = (toolCallId: string, command: string) => ({
  ask: { options: OPTIONS, toolCall: { toolCallId, kind: 'execute', rawInput: { command } } },
});

const answers = (world: World) =>
  world.received('answer').map(({ params }) =>
    Object.values(params.outcome as Record<string, string>)
      .sort()
      .join(' '),
  );

test('the sheet takes the focus, and then a digit answers it', async ({ world, app, release }) => {
  await app.send('Clean #risky');
  await expect(app.sheet).toContainText(/recursive delete[^]*rm -rf \.\/build/);
  await expect(app.sheet.getByRole('timer')).toHaveText(release === '0.20.0' ? [/Expires in \d+ s/] : []);
  await expect(app.card('EXECUTE rm')).toContainText('Waiting for you');
  await expect(app.sheet).toBeFocused();
  await app.page.keyboard.press('2');
  await app.finished('build folder');
  await expect(app.card('EXECUTE rm')).toContainText('Denied');
  await expect(app.composer).toBeFocused();
  expect(answers(world)).toEqual(['deny selected']);
});

test('a lasting choice takes a second press, and its own id goes back', async ({ world, app }) => {
  await app.send('Clean #risky');
  await expect(app.sheet).toBeFocused();
  await app.page.keyboard.press('3');
  await expect(app.sheet).toContainText('Press it again to confirm');
  expect(answers(world)).toEqual([]);
  await app.page.keyboard.press('3');
  await app.finished('build folder');
  expect(answers(world)).toEqual(['allow_session selected']);
});

test('typing that is under way never answers, and Ctrl with a digit always does', async ({ world, app }) => {
  world.faults({ turns: { Go: [{ until: 'ask' }, ask('a', 'rm x'), { until: 'never' }] } });
  await app.send('Go');
  await app.page.keyboard.type('step ');
  world.release('ask');
  await expect(app.sheet).toBeVisible();
  await app.page.keyboard.type('1 then 2');
  await expect(app.composer).toHaveValue('step 1 then 2');
  await app.page.keyboard.press('Enter');
  await app.page.keyboard.type('1 more');
  await expect(app.composer).toHaveValue('1 more');
  expect(answers(world)).toEqual([]);
  await app.page.keyboard.press('Control+2');
  await expect.poll(() => answers(world)).toEqual(['no selected']);
});

test('a request that Hermes gave up on is expired, not denied', async ({ world, app, release }) => {
  world.faults({ permissionMs: 1 });
  await app.ask('Clean #risky', 'build folder');
  await expect(app.card('EXECUTE rm')).toContainText('Expired');
  if (release === '0.20.0') await expect(app.sheet.getByRole('button', { name: 'Allow once' })).toBeDisabled();
  else await expect(app.sheet).toBeHidden();
});

test('a long command can be read and copied whole in the smallest window, hidden characters included', async ({
  world,
  app,
}) => {
  const command = `${Array.from({ length: 40 }, (_, line) => `echo ${line} ${'x'.repeat(68)}`).join('\n')}\u202e\u001b LAST`;
  world.faults({ turns: { Go: [ask('a', command), { until: 'never' }] } });
  await app.resize(420, 480);
  await app.send('Go');
  await expect(app.sheet).toContainText('U+202EU+001B LAST');
  await app.sheet.getByText('U+001B').scrollIntoViewIfNeeded();
  await expect(app.sheet.getByText('U+001B')).toBeInViewport();
  await expect(app.sheet.getByRole('button', { name: 'No' })).toBeInViewport({ ratio: 1 });
  await app.button('Copy command').click();
  await expect.poll(() => app.clipboard()).toBe(command);
});

test('an edit shows its diff and points to the mode that stops the questions', async ({ app }) => {
  await app.send('Fix #edit');
  await expect(app.sheet.locator('[data-mark="+"]')).toHaveText('+BETA');
  await expect(app.sheet).toContainText('Accept Edits');
  await app.sheet.getByRole('button', { name: 'Allow edit' }).click();
  await expect(app.sheet).toContainText('new.txt');
  await app.sheet.getByRole('button', { name: 'Deny' }).click();
  await app.finished('Both edits');
  await expect(app.transcript.locator('.tool-state')).toHaveText(['Done', 'Denied']);
  await expect(app.inspector.getByRole('region', { name: 'Changed files' })).toHaveText(/notes\.txt \+1 −1$/);
});

test('twenty requests at once are answered in turn, each with its own choice', async ({ world, app }) => {
  const files = Array.from({ length: 20 }, (_, index) => `file-${index}.txt`);
  const edit = (path: string) => {
    const content = [{ type: 'diff', path, oldText: 'old', newText: `new in ${path}` }];
    return { ask: { options: OPTIONS, toolCall: { toolCallId: `edit-approval-${path}`, kind: 'edit', content } } };
  };
  world.faults({ turns: { Go: [...files.map(edit), { until: 'never' }] } });
  await app.send('Go');
  for (const [index, path] of files.entries()) {
    await expect(app.sheet.locator('[data-mark="+"]')).toHaveText(`+new in ${path}`);
    await app.sheet.getByRole('button', { name: index % 2 ? '2 No' : '1 Yes' }).click();
  }
  await expect
    .poll(() => answers(world))
    .toEqual(files.map((_, index) => (index % 2 ? 'no selected' : 'selected yes')));
});

test('a status update removes no request, and Stop cancels all of them', async ({ world, app }) => {
  const running = { update: { sessionUpdate: 'tool_call_update', toolCallId: 'a', status: 'in_progress' } };
  world.faults({ turns: { Go: [ask('a', 'rm one'), running, ask('unknown', 'rm two'), { until: 'never' }] } });
  await app.send('Go');
  await expect(app.sheet).toContainText(/1 more waiting[^]*rm one/);
  await app.button('Stop').click();
  await expect.poll(() => answers(world)).toEqual(['cancelled', 'cancelled']);
  await expect(app.sheet).toBeHidden();
});

test('a double click does not confirm a lasting choice', async ({ world, app }) => {
  await app.send('Clean #risky');
  // At its upper edge, the button is still under the pointer once the hint has pushed it up.
  await app.sheet.getByRole('button', { name: 'Allow for session' }).dblclick({ position: { x: 40, y: 2 } });
  await app.page.keyboard.press('2');
  await app.finished('build folder');
  expect(answers(world)).toEqual(['deny selected']);
});

const reasonIn = ({ sheet }: Window) => sheet.getByRole('textbox', { name: 'Reason for denying' });

test('1 allows once and 2 denies, for a command as for an edit', async ({ world, app }) => {
  const choices = app.sheet.locator('.actions').getByRole('button');
  await app.send('Clean #risky');
  await expect(choices).toContainText(['1 Allow once', '2 Deny', '3 Allow for session']);
  await expect(app.sheet).toBeFocused();
  await app.page.keyboard.press('1');
  await app.finished('build folder');
  await app.send('Fix #edit');
  await expect(choices).toHaveText(['1 Allow edit', '2 Deny']);
  await expect(app.sheet).toBeFocused();
  await app.page.keyboard.press('2');
  await expect.poll(() => answers(world)).toEqual(['allow_once selected', 'deny selected']);
});

test('where nothing allows once, 1 does nothing', async ({ world, app }) => {
  const options = [{ optionId: 'ever', kind: 'allow_always', name: 'Always' }, OPTIONS[1]];
  world.faults({ turns: { Go: [{ ask: { ...ask('a', 'rm x').ask, options } }, { until: 'never' }] } });
  await app.send('Go');
  await expect(app.sheet.locator('.actions').getByRole('button')).toHaveText(['2 No', '3 Always']);
  await expect(app.sheet).toBeFocused();
  await app.page.keyboard.type('112');
  await expect.poll(() => answers(world)).toEqual(['no selected']);
});

test('Esc steps back from a request to the composer, and neither answers nor stops', async ({ world, app }) => {
  const { keyboard } = app.page;
  await app.send('Clean #risky');
  await app.button('Expand to fill the pane').click();
  await reasonIn(app).focus();
  await keyboard.down('Escape');
  await keyboard.down('Escape');
  await keyboard.up('Escape');
  await expect(app.sheet).toBeFocused();
  await expect(app.button('Collapse')).toBeVisible();
  await keyboard.press('Escape');
  await expect(app.button('Expand to fill the pane')).toBeVisible();
  await keyboard.press('Escape');
  await expect(app.composer).toBeFocused();
  await keyboard.press('Escape');
  await expect(app.page.getByText('To stop the turn, press Ctrl+.')).toBeVisible();
  await keyboard.press('Control+Shift+J');
  await expect(app.sheet).toBeFocused();
  await keyboard.press('1');
  await app.finished('That is all for the build folder');
  expect([answers(world), world.received('session/cancel')]).toEqual([['allow_once selected'], []]);
});

test('a reason is typed as text, outlasts a change of chat, and goes with the denial', async ({ world, app }) => {
  const reason = '1 or 2 <img src=x> **files** are needed';
  await app.send('Clean #risky');
  await reasonIn(app).press('Enter');
  await app.page.keyboard.type(reason);
  await app.button('New chat').click();
  await app.open('Clean #risky');
  await expect(reasonIn(app)).toHaveValue(reason);
  expect(answers(world)).toEqual([]);
  await reasonIn(app).press('Enter');
  await app.finished('That is all for the build folder');
  await expect(app.transcript).toContainText(`I denied that command: ${reason}`);
  await expect(app.composer).toHaveValue('');
  expect(answers(world)).toEqual(['deny selected']);
  expect(world.model.lastSeen().at(-1)).toContain(reason);
});

test('a half-typed reason moves to the composer when its request ends', async ({ world, app }) => {
  const end = { answer: { stopReason: 'end_turn' } };
  world.faults({ turns: { Go: [ask('a', 'rm x'), { until: 'end' }, end] } });
  await app.send('Go');
  await reasonIn(app).pressSequentially('Keep x');
  world.release('end');
  await expect(app.composer).toHaveValue('Keep x');
  await expect(app.composer).toBeFocused();
  await app.page.keyboard.type(' 1');
  await expect(app.composer).toHaveValue('Keep x 1');
});
