import { expect, test } from '../support/app.ts';
import { installSkill } from '../support/skills.ts';

test('a skill is found by its description, sent by keyboard, and shown as it was typed', async ({ world, launch }) => {
  world.extend();
  const app = await launch();
  await app.ready();
  installSkill(world, 'tidy', { description: 'Sweep a folder clean' });
  const selected = app.page.getByRole('listbox', { name: 'Commands' }).getByRole('option', { selected: true });
  await app.composer.pressSequentially('/sweep');
  await expect(selected).toHaveText(/\/tidy.*Sweep a folder clean.*Skill/);
  await app.composer.press('Enter');
  await expect(app.composer).toHaveValue('/tidy ');
  await app.composer.pressSequentially('/hum');
  await expect(selected).toContainText('/humanizer');
  await app.composer.press('Tab');
  await expect(app.composer).toHaveValue('/tidy /humanizer ');

  await app.ask('/tidy the hall', 'invocation: the hall');
  await app.composer.pressSequentially('/plan');
  await expect(selected).toContainText('/plan');
  await app.composer.press('Enter');
  await app.finished('Its paths start there');
  await expect(app.bubbles).toHaveText(['/tidy the hall', '/plan']);
  expect(world.model.prompts()).toEqual([
    expect.stringContaining('Rules of tidy.'),
    expect.stringContaining('steps first'),
  ]);
});

test("a command of the CLI's alone offers the terminal, also before Hermes is ready", async ({ world, launch }) => {
  world.faults({ hold: { initialize: 'start' } });
  const app = await launch();
  await app.composer.fill('/rollback 2');
  await app.composer.press('Enter');
  await expect(app.main).toContainText("/rollback works only in Hermes's terminal");
  await expect(app.composer).toHaveValue('/rollback 2');

  // Only the agent can say whether it has this one.
  await app.send('/undo');
  world.release('start');
  await expect(app.main).toContainText("/undo works only in Hermes's terminal");
  await expect(app.composer).toHaveValue('/undo');
  await app.button('Continue in Terminal').click();
  await expect(app.terminal).toContainText('❯');
  expect(world.prompts()).toEqual([]);
});
