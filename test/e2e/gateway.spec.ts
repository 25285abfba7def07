import { expect, test } from '../support/app.ts';

test.use({ release: 'gateway' });

const WORK = [
  { store: { role: 'user', content: 'Work' } },
  { say: 'Begun.' },
  { until: 'more' },
  { say: ' Going on.' },
  { until: 'end' },
  { store: { content: 'Begun. Going on.' } },
];

for (const ending of ['quit', 'kill'] as const) {
  test(`after a ${ending}, a server's gateway lives on alone, and its turn is drawn live at the next launch`, async ({
    serve,
    launch,
  }) => {
    const { world, sshd, flags, again } = await serve();
    world.faults({ turns: { Work: WORK } });
    const first = await launch(flags);
    await first.send('Work');
    await expect(first.transcript).toContainText('Begun.');
    const daemon = world.gatewayPid();
    await first[ending]();

    const app = await launch(again);
    await expect(app.status).toContainText('begun earlier or elsewhere');
    await expect(app.row('Work')).toContainText('Working');
    world.release('more');
    await expect(app.transcript).toContainText(/^WorkBegun\.\s*…\s+Going on\./);
    await app.send('Then this');
    await app.button('Stop').click();
    await expect(app.main).toContainText('cannot be stopped from here');
    await app.page.screenshot({ path: test.info().outputPath('following.png') });
    world.release('end');
    await app.finished('You said: Then this');
    await expect(app.transcript.locator('.markdown')).toHaveText(['Begun. Going on.', 'You said: Then this']);

    await app.quit();
    await expect.poll(() => sshd.processes()).toMatchObject([{ pid: daemon }]);
  });
}

test('a killed app leaves no viewer and the daemon, whose request the next launch can answer', async ({
  world,
  launch,
}) => {
  const first = await launch();
  await first.send('Clean #risky');
  await expect(first.sheet).toBeVisible();
  const daemon = world.gatewayPid();
  await first.kill();
  await expect.poll(() => world.agents()).toEqual([]);

  const app = await launch({ again: true });
  await app.sheet.getByRole('button', { name: 'Allow once' }).click();
  await app.finished('build folder');
  await expect(app.transcript.locator('.tool-state')).toHaveText(['Done']);
  expect([world.gatewayPid(), world.prompts()]).toEqual([daemon, ['Clean #risky']]);
});

test('a lost turn is explained, and one button lets the queue go on', async ({ world, app }) => {
  world.faults({ turns: { Work: WORK } });
  await app.send('Work');
  await expect(app.transcript).toContainText('Begun.');
  await world.killGateway();
  await expect(app.main).toContainText("Hermes's gateway stopped in the middle of a turn");
  await app.send('Go on');
  await expect(app.main).not.toContainText('unknown_execution');
  await app.page.screenshot({ path: test.info().outputPath('lost.png') });
  await app.button('Discard the lost turn').click();
  await app.finished('You said: Go on');
  await expect(app.bubbles).toHaveText(['Work', 'Go on']);
});

test('a gateway that cannot start shows its log, and Retry starts it', async ({ world, launch }) => {
  world.faults({ gatewayFails: 'OSError: [Errno 98] Address already in use' });
  const app = await launch();
  await expect(app.main.getByRole('alert')).toContainText(/gateway could not start[^]*gateway-stdio\.log:\s+OSError/);
  await app.page.screenshot({ path: test.info().outputPath('no-start.png') });
  world.faults({});
  await app.button('Retry').click();
  await app.ask('Hello');
});

test("a finished subagent's report shows with no prompt, and /undo and /title show", async ({ app }) => {
  await app.ask('Split #delegate1', 'A subagent finished.');
  await app.ask('Mistake');
  await app.ask('/undo 1', 'Undid 1 turn');
  await app.ask('/title Surveys', 'Session title set');
  await expect(app.bubbles).toHaveText(['Split #delegate1', '/undo 1', '/title Surveys']);
  await expect(app.sessions.getByRole('listitem')).toHaveText([/Surveys/]);
  await app.page.screenshot({ path: test.info().outputPath('commands.png') });
});

for (const release of ['later', 'gateway'] as const) {
  test(`where ${release} Hermes has no provider, the model picker mends it and the message goes`, async ({
    world,
    launch,
  }) => {
    world.use(release);
    world.faults({ needsModel: true, hold: { initialize: 'go' } });
    const app = await launch();
    await app.send('My first words');
    world.release('go');
    await app.main.getByLabel('Provider').fill('custom');
    await app.main.getByRole('combobox', { name: 'Model' }).fill('scripted');
    await app.page.screenshot({ path: test.info().outputPath('picker.png') });
    await app.button('Save and continue').click();
    await app.finished('You said: My first words');
  });
}
