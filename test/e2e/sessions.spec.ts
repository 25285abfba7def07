import { randomBytes } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/app.ts';
import { exchanges } from '../support/world.ts';

const DAY = 24 * 60 * 60;

const toolTurn = (prompt: string, output: string) => [
  { role: 'user', content: prompt },
  {
    role: 'assistant',
    content: '',
    tool_calls: JSON.stringify([{ id: prompt, function: { name: 'terminal', arguments: '{"command":"cat log"}' } }]),
  },
  { role: 'tool', content: JSON.stringify({ output, exit_code: 0 }), tool_call_id: prompt },
  { role: 'assistant', content: 'I read the log.' },
];

test('the sidebar groups by date, pages on scroll, and hides what is empty or automated', async ({ world, launch }) => {
  const now = Date.now() / 1000;
  for (let index = 0; index < 70; index++)
    world.seed(`s${index}`, ['Hi', 'Ho'], { title: `Chat ${index}`, at: now - 1 - index * DAY });
  world.seed('empty', [], { title: 'Empty' });
  world.seed('cron', ['Run', 'Ran'], { title: 'Nightly', source: 'cron' });
  const app = await launch();
  await expect(app.sessions.getByRole('listitem')).toHaveCount(50);
  await expect(app.sessions.getByRole('heading').last()).toHaveText('Older');
  await app.row('Chat 49').scrollIntoViewIfNeeded();
  await expect(app.sessions.getByRole('listitem')).toHaveCount(70);

  await app.button('Filter: All projects').click();
  await app.choose('Show automated runs');
  await expect(app.row('Nightly')).toHaveCount(1);
  await app.rowMenu('Chat 3', 'Pin');
  await expect(app.sessions.getByRole('listitem').first()).toContainText('Chat 3');
  world.seed('outside', ['New', 'Row'], { title: 'From outside' });
  await expect(app.row('From outside')).toHaveCount(1);
  await expect(app.row('Empty')).toHaveCount(0);
});

test("the project filter knows working folders and Scarf's projects", async ({ world, launch }) => {
  world.seed('a', ['Hi', 'Ho'], { title: 'Here' });
  world.seed('b', ['Hi', 'Ho'], { title: 'Assigned', folder: '/other' });
  world.write(
    '.hermes/scarf/projects.json',
    `\ufeff${JSON.stringify({ projects: [{ name: 'Shop', path: '/shop' }] })}\r\n`,
  );
  world.write('.hermes/scarf/session_project_map.json', JSON.stringify({ mappings: { b: '/shop' } }));
  const app = await launch();
  await app.button('Filter: All projects').click();
  await app.page.getByRole('menuitemradio', { name: 'Shop' }).click();
  await expect(app.sessions.getByRole('listitem')).toHaveText([/Assigned/]);
  await app.button('Filter: Shop').click();
  await app.page.getByRole('menuitemradio', { name: world.project }).click();
  await expect(app.sessions.getByRole('listitem')).toHaveText([/Here/]);
});

test('a profile switch moves the sidebar, the chat and the terminal together', async ({ world, launch }) => {
  world.seed('a', ['Hi', 'Ho'], { title: 'Private' });
  world.write('.hermes/profiles/work/config.yaml', '');
  const app = await launch();
  await app.button('Profile: default').click();
  await app.choose('work');
  await expect(app.button('Profile: work')).toBeVisible();
  await app.ask('Hello');
  await expect(app.sessions.getByRole('listitem')).toHaveText([/Hello/]);
  await app.page.getByRole('tab', { name: 'Terminal' }).click();
  await expect(app.terminal).toContainText('stand-in');
  world.hermesHome = join(world.hermesHome, 'profiles/work');
  expect(world.received('start').map(({ argv }) => argv.join(' '))).toContain('-p work chat');
});

test('rename and delete go through Hermes, by keyboard, and say when it refuses', async ({ world, launch }) => {
  world.seed('a', ['Hi', 'Ho'], { title: 'Taken' });
  world.write('.hermes/gateway.pid', '1');
  world.faults({ version: '0.21.0' });
  const app = await launch();
  await app.ask('Mine');
  await app.row('A side answer').getByRole('button').first().press('F2');
  await expect(app.dialog).toContainText('gateway is running');
  const title = app.dialog.getByRole('textbox');
  await title.fill('Taken');
  await title.press('Enter');
  await expect(app.dialog).toContainText('already in use');
  await title.fill("--it's $(mine)");
  await title.press('Enter');
  await expect(app.row("--it's $(mine)")).toBeVisible();

  const { pid } = world.received('session/prompt')[0]!;
  await app.row("--it's $(mine)").getByRole('button').first().press('Delete');
  await app.dialog.getByRole('button', { name: 'Delete' }).click();
  await expect(app.sessions.getByRole('listitem')).toHaveText([/Taken/]);
  expect(world.agents().map((agent) => agent.pid)).not.toContain(pid);
  expect(world.db.sqlite.prepare('SELECT count(*) FROM messages').pluck().get()).toBe(2);
});

test("a row gets Hermes's title with the header, and does not wait for the next look at the database", async ({
  world,
  launch,
}) => {
  world.use('0.20.0');
  world.seed('a', ['Hi', 'Ho']);
  const app = await launch();
  await app.open('Hi');
  // A hidden window does not look at the database.
  await app.hide();
  await app.send('Again');
  await expect(app.sessions.locator('.session-title')).toHaveText('A side answer');
});

test('the Enter of an input method neither renames a chat nor opens a search result', async ({ world, launch }) => {
  world.seed('a', ['日本語', 'Ho'], { title: 'Old' });
  const app = await launch();
  const keys = await app.page.context().newCDPSession(app.page);
  const enterOfInputMethod = async () => {
    await keys.send('Input.dispatchKeyEvent', {
      type: 'keyDown',
      key: 'Enter',
      windowsVirtualKeyCode: 229,
      text: '\r',
    });
    await app.page.locator(':focus').dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  };
  await app.row('Old').getByRole('button').first().press('F2');
  await app.dialog.getByRole('textbox').fill('東');
  await enterOfInputMethod();
  await app.page.keyboard.type('京\n');
  await expect(app.row('東京')).toBeVisible();
  expect(world.received('start').filter(({ argv }) => argv.includes('rename'))).toHaveLength(1);

  await app.page.getByRole('searchbox').fill('日本語');
  await expect(app.sessions.getByRole('listitem')).toHaveText([/^東京.*日本語$/]);
  await enterOfInputMethod();
  await expect(app.main.getByRole('heading', { level: 1 }).first()).toHaveText('New chat');
  await app.page.keyboard.press('Enter');
  await expect(app.bubbles).toHaveText(['日本語']);
});

test('opening chats only reads, and the last click wins', async ({ world, launch }) => {
  for (const name of 'ABCDE') world.seed(name, [`Asked ${name}`, `Told ${name}`], { title: name });
  const inodes = () => ['', '-wal', '-shm'].map((end) => statSync(join(world.hermesHome, `state.db${end}`)).ino);
  const before = inodes();
  const app = await launch();
  await app.ready();
  await expect(app.sessions.getByRole('listitem')).toHaveCount(5);
  await app.sessions.locator('.session-open').evaluateAll((rows: HTMLElement[]) => rows.forEach((row) => row.click()));
  await expect(app.bubbles).toHaveText(['Asked A']);
  await app.page.getByRole('searchbox').fill('Told');
  await expect(app.sessions.getByRole('listitem')).toHaveCount(5);
  await app.quit();
  expect(world.received('start')).toHaveLength(1);
  expect(world.received('session/load')).toEqual([]);
  expect(inodes()).toEqual(before);
});

test('a 10,000-message chat opens at its end with few rows mounted, and a 20 MB result loads on demand', async ({
  world,
  launch,
}) => {
  world.seed('big', [...exchanges(5000), ...toolTurn('Read it', 'x'.repeat(20e6))], { title: 'Big' });
  const app = await launch();
  await app.open('Big');
  await expect(app.transcript.getByText('I read the log.')).toBeInViewport();
  await expect(app.card('EXECUTE cat log')).toContainText('Done');
  expect(await app.transcript.locator('[data-index]').count()).toBeLessThan(40);
  await app.card('EXECUTE cat log').getByRole('button').click();
  await expect(app.card('EXECUTE cat log')).toContainText('more characters');
});

test('over a slow link, a large database costs only the rows in view', async ({ serve, launch }) => {
  const { world, proxy, flags } = await serve();
  world.db.sqlite.transaction(() => {
    for (let index = 0; index < 50_000; index++) world.seed(`s${index}`, ['Hi'], { at: 1.7e9 + index });
  })();
  const output = randomBytes(10e6).toString('hex');
  world.seed('big', [...exchanges(5000), ...toolTurn('Read it', output)], { title: 'Big' });
  proxy.delay(50);
  const app = await launch(flags);
  await app.open('Big');
  await expect(app.card('EXECUTE cat log')).toContainText('Done');
  await app.composer.fill('Still typing');
  expect(proxy.bytes()).toBeLessThan(500_000);
  await app.card('EXECUTE cat log').getByRole('button').click();
  await expect(app.card('EXECUTE cat log')).toContainText(output.slice(0, 100));
});

test('tool calls fill in behind the text, and the status says so meanwhile', async ({ serve, launch }) => {
  const { world, proxy, flags } = await serve();
  world.seed('a', Array.from({ length: 40 }, (_, index) => toolTurn(`Read ${index}`, 'log')).flat(), {
    title: 'Tools',
  });
  const app = await launch(flags);
  await app.ready();
  const statuses = await app.main.evaluateHandle((main) => {
    const seen = new Set<string>();
    const note = () => seen.add(main.querySelector('.status-aside')?.textContent ?? '');
    new MutationObserver(note).observe(main, { childList: true, subtree: true });
    return seen;
  });
  proxy.delay(200);
  await app.open('Tools');
  await expect(app.card('EXECUTE cat log').last()).toContainText('Done');
  await expect(app.main).not.toContainText('Loading tool details');
  expect(await statuses.evaluate((seen) => [...seen])).toContain('Loading tool details…');
});

test('with the setting on, results load before their cards are opened', async ({ world, launch }) => {
  world.seed('a', toolTurn('Read it', 'the output'), { title: 'Tools' });
  const app = await launch();
  await app.button('Settings').click();
  await app.dialog.getByLabel('Load tool results in past chats').check();
  await app.button('Close').click();
  await app.open('Tools');
  const held = () =>
    app.page.evaluate(async () => JSON.stringify(await Reflect.get(window, 'petasos').call('chat.current')));
  await expect.poll(held).toContain('the output');
});

test('a search lands on its message in a page that is not loaded', async ({ world, launch }) => {
  world.seed(
    'a',
    exchanges(600, (index) => (index === 20 ? 'Use the "flux-capacitor" (v2).' : `Answer ${index}`)),
    { title: 'Long' },
  );
  const app = await launch();
  await app.page.getByRole('searchbox', { name: 'Search all chats' }).fill('"flux-capacitor" (v2');
  await expect(app.sessions.getByRole('listitem')).toHaveText([/^Long.*Use the "flux-capacitor" \(v2\)\.$/]);
  await app.page.keyboard.press('Enter');
  await expect(app.transcript.getByText('flux-capacitor')).toBeInViewport();
});

test('find reaches unloaded pages and collapsed output', async ({ world, launch }) => {
  world.seed(
    'a',
    [...toolTurn('First', `${'line\n'.repeat(200)}a Needle here`), ...exchanges(300), 'Another needle', 'Yes'],
    { title: 'Long' },
  );
  const app = await launch();
  await app.open('Long');
  await app.page.keyboard.press('Control+f');
  await app.page.keyboard.type('needle');
  await expect(app.main.getByRole('search')).toContainText('2 of 2');
  await app.page.keyboard.press('Enter');
  await expect(app.card('EXECUTE cat log')).toContainText('a Needle here');
  await expect(app.card('EXECUTE cat log')).toBeInViewport();
  const marked = () => app.page.evaluate(() => [...(CSS.highlights.get('found-current') ?? [])].map(String));
  await expect.poll(marked).toEqual(['Needle']);
});

test('a database that cannot be read says so, and Retry reads it again', async ({ world, launch }) => {
  world.write('.hermes/state.db', 'garbage '.repeat(1000));
  const app = await launch();
  await expect(app.sessions.getByRole('alert')).toContainText('state.db is damaged');
  await expect(app.sessions).not.toContainText('will appear here');
  const retry = await app.sessions.getByRole('button', { name: 'Retry' }).elementHandle();
  // A window in view would notice the mended file by itself.
  await app.hide();
  world.write('.hermes/state.db', '');
  world.seed('a', ['Hi', 'Ho'], { title: 'Back' });
  await retry!.evaluate((button: HTMLElement) => button.click());
  await expect(app.row('Back')).toBeVisible();
});

test('a chat from elsewhere is followed live, says that it cannot go on here, and can be carried over', async ({
  world,
  launch,
}) => {
  world.seed('t', ['From my phone', 'Noted'], { title: 'Trip', source: 'telegram' });
  const app = await launch();
  await app.open('Trip');
  await expect(app.main).toContainText('This chat began in Telegram');
  await expect(app.composer).toHaveCount(0);
  world.db.append('t', { role: 'user', content: 'One more' });
  await expect(app.bubbles).toHaveText(['From my phone', 'One more']);
  const rows = world.db.messages('t');

  await app.button('Carry over to a new chat').click();
  await expect(app.page.getByRole('textbox', { name: 'Carry-over' })).toHaveValue(
    'User: From my phone\n\nHermes: Noted\n\nUser: One more',
  );
  await app.ask('Go on', 'You said');
  expect(world.prompts()[0]).toMatch(/From my phone[^]*Go on$/);
  expect(world.db.messages('t')).toEqual(rows);
});

test('a fork is a chat of its own, and an export has every page and result', async ({ world, launch }) => {
  world.seed('a', [...toolTurn('First', 'the old output'), ...exchanges(150)], { title: 'Long' });
  const app = await launch();
  await app.saveTo(join(world.home, 'out.md'));
  await app.rowMenu('Long', 'Export as Markdown');
  await expect(app.page.getByText('out.md')).toBeVisible();
  expect(world.read('out.md')).toMatch(/^## You\n\nFirst[^]*the old output[^]*Answer 149\n$/);
  await app.saveTo(join(world.home, 'out.json'));
  await app.rowMenu('Long', 'Export as JSON');
  await expect(app.page.getByText('out.json')).toBeVisible();
  expect(JSON.parse(world.read('out.json')).turns).toHaveLength(151);

  await app.rowMenu('Long', 'Fork');
  await expect(app.main.getByRole('heading', { level: 1 })).toHaveText('First');
  await app.ask('Only here');
  expect(world.db.messages('a')).toHaveLength(304);
});
