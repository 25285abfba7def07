import { readdirSync } from 'node:fs';
import { expect, test } from '../support/app.ts';

const IN_GATEWAY = 'A gateway keeps the turn, and not the relay. gateway.spec.ts covers that on a server.';

const STORE_IT = [
  { store: { role: 'user', content: 'Work' } },
  { say: 'Begun.' },
  { until: 'end' },
  { say: ' Ended.' },
  { store: { content: 'Begun. Ended.' } },
];

test('a reply that streams during a cut arrives whole, and says what came', async ({ serve, launch }) => {
  const { world, proxy, flags } = await serve();
  world.faults({ turns: { Work: STORE_IT } });
  const app = await launch(flags);
  await app.send('Work');
  await expect(app.transcript).toContainText('Begun.');
  proxy.cut();
  proxy.stall();
  world.release('end');
  await expect(app.main).toContainText('Reconnecting (1/5)…');
  proxy.recover();
  await app.finished('Begun. Ended.');
  await expect(app.main).toContainText('Caught up on 1 new message');
  expect([world.prompts(), world.received('session/load')]).toEqual([['Work'], []]);
});

test('a request and a prompt cross a cut exactly once', async ({ serve, launch }) => {
  const { world, proxy, flags } = await serve();
  const app = await launch(flags);
  await app.send('Clean #risky');
  await expect(app.sheet).toBeVisible();
  proxy.stall();
  await app.page.keyboard.press('Control+1');
  await app.send('Next');
  proxy.cut();
  proxy.recover();
  await app.finished('You said: Next');
  await expect(app.card('EXECUTE rm')).toContainText('Done');
  expect([world.prompts(), world.received('answer').length]).toEqual([['Clean #risky', 'Next'], 1]);
});

test('a turn outlasts a quit, is followed at the next launch, and gets no second writer', async ({
  serve,
  launch,
  release,
}) => {
  test.skip(release === 'gateway', IN_GATEWAY);
  const { world, sshd, flags, again } = await serve();
  world.faults({ turns: { Work: STORE_IT } });
  const first = await launch(flags);
  await first.send('Work');
  await expect(first.transcript).toContainText('Begun.');
  await first.quit();
  await expect.poll(() => world.agents()).toHaveLength(1);

  const app = await launch(again);
  await expect(app.row('Work')).toContainText('Working');
  await expect(app.main).toContainText('still working on this chat on the server');
  await app.send('Then this');
  await app.palette('Servers');
  await expect(app.dialog).toContainText(/WorkWorking since/);
  await app.button('Close').click();
  expect(world.received('session/load')).toEqual([]);
  world.release('end');
  await app.finished('You said: Then this');
  await expect(app.transcript.locator('.markdown')).toHaveText(['Begun. Ended.', 'You said: Then this']);

  await app.quit();
  await expect.poll(() => sshd.processes()).toEqual([]);
  expect(readdirSync(sshd.tmp)).toEqual([]);
});

test('a turn left on the server can be ended', async ({ serve, launch, release }) => {
  test.skip(release === 'gateway', IN_GATEWAY);
  const { world, flags, again } = await serve();
  const first = await launch(flags);
  await first.send('#wait600');
  await expect(first.card('EXECUTE sleep')).toBeVisible();
  const { pid } = world.received('session/prompt')[0]!;
  await first.kill();
  const app = await launch(again);
  await app.button('End').click();
  await app.ask('Again');
  expect(world.agents().map((agent) => agent.pid)).not.toContain(pid);
});

test('where the relay is gone, the turn is called interrupted and the chat is loaded afresh', async ({
  serve,
  launch,
  release,
}) => {
  const { world, sshd, flags } = await serve();
  const app = await launch(flags);
  await app.send('Talk #slow5000');
  await expect(app.transcript).toContainText('w3');
  await Promise.allSettled((await sshd.processes()).map(async ({ pid }) => process.kill(pid, 'SIGKILL')));
  await expect(app.transcript).toContainText('Interrupted');
  if (release === 'gateway') await app.button('Discard the lost turn').click();
  await app.ready();
  await app.ask('Again');
  expect(world.prompts().filter((text) => !text?.startsWith('/discard'))).toEqual(['Talk #slow5000', 'Again']);
});

test("the server's settings list a running agent, and can end it", async ({ serve, launch }) => {
  const { world, flags } = await serve();
  const app = await launch(flags);
  await app.send('#wait600');
  await expect(app.card('EXECUTE sleep')).toBeVisible();
  const { pid } = world.received('session/prompt')[0]!;
  await app.palette('Servers');
  const agents = app.dialog.getByRole('region', { name: 'Agents running on this server' });
  await agents.getByRole('listitem').filter({ hasText: 'Working' }).getByRole('button', { name: 'End' }).click();
  await expect.poll(() => world.agents().map((agent) => agent.pid)).not.toContain(pid);
});
