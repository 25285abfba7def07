import { expect, test, type Window } from '../support/app.ts';
import type { Step } from '../support/faults.ts';
import { expectJobAtAGlance, JOB_CHANGES, runJob } from '../support/job.ts';
import { switchSnapshotsOff } from '../support/undo.ts';
import { useRecording } from '../support/use-recording.ts';
import type { World } from '../support/world.ts';

const command = (name: string, status = 'completed'): Step[] => [
  { update: { sessionUpdate: 'tool_call', toolCallId: name, title: `terminal: ${name}`, kind: 'execute' } },
  {
    update: {
      sessionUpdate: 'tool_call_update',
      toolCallId: name,
      status,
      content: [{ type: 'content', content: { type: 'text', text: `Output of ${name}` } }],
    },
  },
];

const commands = (prefix: string) => [1, 2, 3, 4, 5, 6, 7].flatMap((number) => command(`${prefix}${number}`));

/** A turn that has run eight steps and waits. `finish` lets it run seven more, and end. */
async function startJob(world: World, app: Window) {
  const remark = { say: 'A remark on the way.' };
  const first = [...command('broken', 'failed'), ...commands('early'), remark, { until: 'more' }];
  world.faults({ turns: { Go: [...first, ...commands('late'), { say: 'All over.' }] } });
  await app.send('Go');
  await expect(app.transcript).toContainText(remark.say);
  return async () => {
    world.release('more');
    await expect(app.fold).toHaveText(/15 steps/);
  };
}

test('a running turn shows its last steps, counts what is above them, and folds at its end', async ({ world, app }) => {
  const finish = await startJob(world, app);
  await expect(app.button(/^Working for \d+s · 8 steps · 1 failed$/)).toHaveAttribute('aria-expanded', 'true');
  await expect(app.button('2 earlier steps · 1 failed')).toBeVisible();
  await expect(app.card('EXECUTE')).toHaveCount(6);
  await finish();
  await expect(app.fold).toHaveText(/^Worked for \d+s · 15 steps · 1 failed$/);
  await expect(app.card('EXECUTE')).toHaveCount(0);
  await expect(app.transcript).toContainText('All over.');
  await expect(app.transcript).not.toContainText('A remark');

  await app.fold.press('Enter');
  await app.page.keyboard.press('Tab');
  await app.page.keyboard.press('Enter');
  await expect(app.card('EXECUTE broken')).toContainText('Output of broken');
  await app.fold.press('Space');
  await expect(app.card('EXECUTE')).toHaveCount(0);
});

test('the view keeps to the end while steps leave one row for the next', async ({ app }) => {
  await app.ask('#long3', 'THE END');
  await app.ask('#many60', 'Every command has run.');
  await expect(app.fold).toHaveAttribute('aria-expanded', 'false');
  await expect(app.transcript.getByText('Every command has run.')).toBeInViewport();
});

test('the keyboard goes on from the earlier steps to the first of them', async ({ world, app }) => {
  await startJob(world, app);
  await app.button('2 earlier steps · 1 failed').press('Enter');
  await expect(app.button(/^Working for/)).toBeFocused();
  await app.page.keyboard.press('Tab');
  await expect(app.card('EXECUTE broken').getByRole('button')).toBeFocused();
});

test('the view follows the turn again once an opened step is closed', async ({ world, app }) => {
  await app.ask('#long3', 'THE END');
  const finish = await startJob(world, app);
  const step = app.card('EXECUTE early7');
  await step.getByRole('button', { expanded: false }).click();
  await expect(step).toContainText('Output of early7');
  await expect(app.button('Jump to latest')).toBeVisible();
  await step.getByRole('button', { expanded: true }).click();
  await expect(app.button('Jump to latest')).toBeHidden();
  await finish();
  await expect(app.transcript.getByText('All over.')).toBeInViewport();
});

const READERS: Record<string, (app: Window) => Promise<void>> = {
  'opened a step': async (app) => {
    await app.card('EXECUTE early3').getByRole('button').click();
    await app.composer.click();
  },
  'selected a word': (app) => app.transcript.getByText('A remark').dblclick({ position: { x: 30, y: 10 } }),
  'scrolled to it': async (app) => {
    await app.card('EXECUTE early3').hover();
    await app.page.mouse.wheel(0, -30);
    await expect(app.button('Jump to latest')).toBeVisible();
  },
};

for (const [what, read] of Object.entries(READERS)) {
  test(`nothing folds or moves under a reader who has ${what}`, async ({ world, app }) => {
    await app.ask('#long3', 'THE END');
    const finish = await startJob(world, app);
    await read(app);
    const step = app.card('EXECUTE early3');
    const before = await step.boundingBox();
    await finish();
    await expect(app.fold).toHaveAttribute('aria-expanded', 'true');
    await expect(app.button('2 earlier steps · 1 failed')).toBeAttached();
    expect(await step.boundingBox()).toEqual(before);
  });
}

test('the keyboard reaches a failed step from the line of its turn', async ({ app }) => {
  await app.ask('Check #tools', 'three lines');
  await expect(app.fold).toHaveAttribute('aria-expanded', 'false');
  await app.fold.press('Tab');
  await expect(app.button('Show 1 failed')).toBeFocused();
  await app.page.keyboard.press('Enter');
  await expect(app.card('EXECUTE ls').getByText('No such file or directory').first()).toBeInViewport();
});

test('Find and the search of all chats open the fold and the step that they land in', async ({ launch }) => {
  const first = await launch();
  await first.ask('Check #tools', 'three lines');
  await first.quit();
  const app = await launch({ again: true });
  await expect(app.fold).toHaveAttribute('aria-expanded', 'false');
  await app.page.keyboard.press('Control+f');
  await app.page.getByRole('textbox', { name: 'Find in chat' }).fill('no such file');
  await expect(app.card('EXECUTE ls').getByText('No such file or directory').first()).toBeInViewport();
  await app.page.keyboard.press('Escape');
  await app.fold.click();
  await expect(app.transcript).not.toContainText('Let me look');

  await app.page.getByRole('searchbox', { name: 'Search all chats' }).fill('look');
  await app.sessions.getByRole('button', { name: /Let me look/ }).click();
  await expect(app.transcript.getByText('Let me look')).toBeInViewport();
});

test('Find stays at its match when a later one streams in', async ({ world, app }) => {
  const passage = (word: string) => ({ say: `Needle ${word}\n\n${'Hay\n\n'.repeat(40)}` });
  world.faults({ turns: { Go: [passage('one'), { until: 'more' }, passage('two')] } });
  await app.send('Go');
  await app.page.keyboard.press('Control+f');
  await app.page.getByRole('textbox', { name: 'Find in chat' }).fill('needle');
  await expect(app.page.getByText('1 of 1')).toBeVisible();
  world.release('more');
  await expect(app.page.getByText('1 of 2')).toBeVisible();
  await expect(app.transcript.getByText('Needle one')).toBeInViewport();
  await app.button('Later match').click();
  await expect(app.transcript.getByText('Needle two')).toBeInViewport();
});

test('in a narrow window, the first name of a shared line has the whole width', async ({ app }) => {
  await app.ask('Check #tools', 'three lines');
  await app.button('Settings').click();
  await app.dialog.getByLabel('Chat font size').selectOption('130');
  await app.button('Close').click();
  await app.resize(480, 700);
  await app.unfold();
  const name = app.card('READ notes.txt').locator('code');
  expect(await name.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);
});

test('full cards are a setting, with their pill and no fold', async ({ app }) => {
  await app.ask('Check #tools', 'three lines');
  await app.button('Settings').click();
  await app.dialog.getByLabel('Tool calls').selectOption('Full card');
  await app.button('Close').click();
  await expect(app.button('4 tool calls · 1 read, 1 search, 2 commands · 1 failed')).toBeVisible();
  await expect(app.transcript.getByRole('group')).toHaveCount(4);
  await expect(app.card('READ notes.txt')).toHaveCSS('border-left-width', '3px');
  await expect(app.fold).toBeHidden();
});

test('a job recorded from Hermes reads at a glance, also after a restart', async ({ world, launch }) => {
  useRecording(world, '0.20.0/work');
  const app = await launch();
  // A recording changes no file.
  await switchSnapshotsOff(app);
  await runJob(app);
  await expectJobAtAGlance(app, JOB_CHANGES.edits);
  await app.quit();
  const again = await launch({ again: true });
  await again.resize(1440, 900);
  await expectJobAtAGlance(again, JOB_CHANGES.edits);
});
