import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, rmSync, symlinkSync, truncateSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import axe from 'axe-core';
import { expect, test, type Window } from '../support/app.ts';
import { fileTabOf } from '../support/file-tab.ts';
import { noisePng } from '../support/images.ts';
import type { World } from '../support/world.ts';

async function reply(app: Window, world: World, text: string) {
  world.faults({ replies: { Show: [{ text: `${text}\n\nThat is all.` }] } });
  await app.ask('Show', 'That is all.');
}

const linksTo = (...paths: string[]) => paths.map((path) => `[${path}](<${path}>)`).join(' ');

const widthOfPane = async (app: Window) => Math.round((await app.inspector.boundingBox())!.width);

for (const place of ['here', 'on a server'] as const) {
  const testThere = test.extend<{ there: { app: Window; world: World } }>({
    there: async ({ world, launch, serve }, use) => {
      if (place === 'here') return use({ app: await launch(), world });
      const server = await serve();
      const args = [...server.flags.args!, '--cwd', server.world.project];
      return use({ app: await launch({ ...server.flags, args }), world: server.world });
    },
  });

  testThere(`a path opens at its line, and the file is followed, ${place}`, async ({ there: { app, world } }) => {
    world.write('project/out/a.png', noisePng(30, 20));
    world.write('project/crème 日本 100%.py', '\uFEFFimport os\r\n\r\nprint("é")\r\n');
    const notes = join(world.project, 'notes.txt');
    await reply(
      app,
      world,
      `[line 2](${notes}:2), [range](notes.txt#L2-L3), [far](notes.txt:99), \`notes.txt:3:1\`, \`nothing.txt\`, ` +
        `[spaced](<crème 日本 100%.py:3>) and ${notes}:1.\n\n![chart](out/a.png)`,
    );
    const file = fileTabOf(app);
    await file.open('line 2');
    await expect(file.marked).toHaveText(['beta']);
    await expect(file.title).toHaveText('notes.txt');
    await file.open('range');
    await expect(file.marked).toHaveText(['beta', 'gamma']);
    await file.open(`${notes}:1`);
    await expect(file.marked).toHaveText(['alpha']);
    await file.open('far');
    await expect(file.panel).toContainText('There is no line 99. The file ends at line 3.');
    await file.open('notes.txt:3:1');
    await expect(file.marked).toHaveText(['gamma']);
    await expect(file.link('nothing.txt')).toHaveCount(0);

    world.write('project/notes.txt', 'alpha\nbeta\ndelta, changed\n');
    await expect(file.marked).toHaveText(['delta, changed']);
    rmSync(notes);
    await expect(file.panel).toContainText('This file does not exist');

    await file.open('spaced');
    await expect(file.marked.locator('span[style]').first()).toHaveText('print');
    await expect(file.panel.locator('[data-line="1"]')).toHaveJSProperty('textContent', 'import os\n');

    await expect(app.transcript.getByRole('img', { name: 'chart' })).toHaveJSProperty('naturalWidth', 30);
    await file.open('chart');
    await expect(file.panel.getByRole('img', { name: 'a.png' })).toHaveJSProperty('naturalWidth', 30);
    await expect(file.panel.getByRole('button', { name: 'Download' })).toHaveCount(place === 'here' ? 0 : 1);
    await expect(file.panel.getByRole('button', { name: /editor|folder/ })).toHaveCount(place === 'here' ? 2 : 0);
  });

  testThere(`what cannot be shown says why, ${place}`, async ({ there: { app, world } }) => {
    world.write('project/data.bin', new Uint8Array([1, 0, 2]));
    truncateSync(world.write('project/huge.log', ''), 30 * 1024 * 1024);
    world.write('project/empty.txt', '');
    world.write('project/broken.png', 'no picture');
    world.write('project/src/a.ts', '');
    execFileSync('mkfifo', [join(world.project, 'pipe')]);
    symlinkSync('loop', join(world.project, 'loop'));
    const messages = {
      loop: `${world.project}/loop could not be used`,
      'gone.txt': `Nothing is at ${world.project}/gone.txt`,
      'huge.log': 'It has 30 MB, and the limit is 8 MB.',
      'empty.txt': 'This file is empty',
      'broken.png': 'This image cannot be shown',
      src: 'This is a folder',
      pipe: 'a pipe, a socket or a device',
      'data.bin': 'This is a binary file',
    };
    await reply(app, world, linksTo(...Object.keys(messages)));
    const file = fileTabOf(app);
    for (const [path, message] of Object.entries(messages)) {
      await file.open(path);
      await expect(file.panel).toContainText(message);
    }
    if (place === 'here') return;
    await app.saveTo(join(world.home, 'saved.bin'));
    await app.button('Download').click();
    await expect(app.page.getByText('Saved to')).toBeVisible();
    expect(world.read('saved.bin')).toBe('\x01\0\x02');
  });
}

test('text that is not UTF-8 says so, and UTF-8 that holds a replacement character does not', async ({
  world,
  app,
}) => {
  world.write('project/latin.txt', Buffer.from('café au lait', 'latin1'));
  world.write('project/wide.txt', Buffer.from('\uFEFFhello', 'utf16le'));
  world.write('project/clean.txt', 'The mark is \uFFFD');
  await reply(app, world, linksTo('latin.txt', 'wide.txt', 'clean.txt'));
  const file = fileTabOf(app);
  await file.open('latin.txt');
  await expect(file.body).toContainText('au lait');
  await expect(file.panel.getByRole('status')).toContainText('This file is not UTF-8');
  await file.open('wide.txt');
  await expect(file.panel.getByRole('status')).toContainText('If it is text, save it as UTF-8.');
  await file.open('clean.txt');
  await expect(file.body).toContainText('The mark is');
  await expect(file.panel.getByRole('status')).toHaveCount(0);
});

test("a reply's picture and a linked file can be saved on this computer", async ({ world, app }) => {
  const chart = world.write('project/chart.png', noisePng(8, 8));
  await reply(app, world, `![chart](${chart})\n\n${linksTo('notes.txt')}`);
  await fileTabOf(app).open('notes.txt');
  for (const [button, name] of [
    ['Save chart.png', 'chart.png'],
    ['Save a copy', 'notes.txt'],
  ] as const) {
    await app.saveTo(join(world.home, name));
    await app.button(button).click();
    await expect(app.page.getByText(`Saved to ${join(world.home, name)}`)).toBeVisible();
    expect(world.read(name)).toBe(world.read(`project/${name}`));
  }
});

test('paths that were drawn while a server was out of reach become links when it is back', async ({
  serve,
  launch,
}) => {
  const { world, proxy, flags } = await serve();
  world.write('project/a.png', noisePng(9, 9));
  const app = await launch({ ...flags, args: [...flags.args!, '--cwd', world.project] });
  await reply(app, world, '`notes.txt`\n\n![chart](a.png)');
  await app.menu('new-chat');
  await expect(app.bubbles).toHaveCount(0);
  proxy.cut();
  proxy.stall();
  await expect(app.main).toContainText('Reconnecting');
  await app.open('Show');
  await expect(app.transcript).toContainText('That is all.');
  await expect(fileTabOf(app).link('notes.txt')).toHaveCount(0);
  proxy.recover();
  await expect(app.main).not.toContainText('Reconnecting');
  await expect(fileTabOf(app).link('notes.txt')).toBeVisible();
  await expect(app.transcript.getByRole('img', { name: 'chart' })).toHaveJSProperty('naturalWidth', 9);
});

test("a diff's path opens at its change, from a request and from the Inspector's one row for that file", async ({
  world,
  app,
}) => {
  const patch = { name: 'patch', args: { mode: 'replace', path: 'notes.txt', old_string: 'beta', new_string: 'BETA' } };
  const write = { name: 'write_file', args: { path: join(world.project, 'notes.txt'), content: 'anew\n' } };
  world.faults({ replies: { Edit: [{ calls: [patch] }, { calls: [write] }, { text: 'That is all.' }] } });
  const file = fileTabOf(app);
  await app.send('Edit');
  const link = app.sheet.getByRole('link', { name: 'notes.txt' });
  await link.press('Enter');
  await expect(file.marked).toHaveText('beta');
  await expect(file.body).toBeFocused();
  await app.page.keyboard.press('Escape');
  await expect(link).toBeFocused();
  for (const added of ['BETA', 'anew']) {
    await expect(app.sheet).toContainText(added);
    await app.sheet.getByRole('button', { name: /Allow (once|edit)/ }).click();
  }
  await app.finished('That is all.');
  await app.page.getByRole('tab', { name: 'Inspector' }).click();
  const changed = app.inspector.getByRole('region', { name: 'Changed files' });
  await expect(changed.getByRole('button')).toHaveText(['notes.txt +1 −3']);
  await changed.getByRole('button').click();
  await expect(app.page.getByRole('tabpanel', { name: 'Changes' })).toContainText('anew');
});

test('a path becomes a link, in place, when a later step of the turn makes its file', async ({ world, app }) => {
  const step = { sessionUpdate: 'tool_call', toolCallId: 'c', title: 'make', kind: 'execute', status: 'completed' };
  const said = 'From `notes.txt` I will make `made.txt`.\n\n![plot](plot.png)\n\nNow.';
  world.faults({ turns: { Make: [{ say: said }, { until: 'made' }, { update: step }, { until: 'end' }] } });
  await app.send('Make');
  const file = fileTabOf(app);
  await expect(file.link('notes.txt')).toBeVisible();
  await expect(app.transcript).toContainText('plot.png does not exist');
  await expect(file.link('made.txt')).toHaveCount(0);
  const sizeOf = () => app.transcript.getByText('made.txt').evaluate((code) => code.getBoundingClientRect().width);
  const before = await sizeOf();

  world.write('project/made.txt', 'made');
  world.write('project/plot.png', noisePng(12, 12));
  world.release('made');
  await expect(file.link('made.txt')).toBeVisible();
  await expect(app.transcript.getByRole('img', { name: 'plot' })).toHaveJSProperty('naturalWidth', 12);
  expect(await sizeOf()).toBe(before);

  await file.link('made.txt').press('Enter');
  await expect(file.body).toBeFocused();
  await app.page.keyboard.press('Escape');
  await expect(file.link('made.txt')).toBeFocused();
  world.release('end');
  await expect(app.button('Stop')).toBeHidden();
  expect(world.received('session/cancel')).toEqual([]);
});

test('a long file opens at its line, with few rows drawn, and is copied whole', async ({ world, app }) => {
  let text = Array.from({ length: 50_000 }, (_, index) => (index % 9 ? `\tlet n${index + 1} = 1;\n` : '\n')).join('');
  text += `${'x😀 '.repeat(9000)}\nlast\n`;
  world.write('project/long.ts', text);
  await reply(app, world, linksTo('long.ts:40001', 'long.ts:7'));
  const file = fileTabOf(app);
  await file.open('long.ts:40001');
  await expect(file.marked.locator('span[style]', { hasText: 'let' })).toBeVisible();
  await expect(file.marked).toHaveText('let n40001 = 1;');
  await expect(file.marked).toBeInViewport();
  expect(await file.panel.locator('[data-line]').count()).toBeLessThan(1000);

  await app.page.keyboard.press('Control+a');
  await app.page.keyboard.press('Control+c');
  await expect.poll(async () => (await app.clipboard()).trim() === text.trim()).toBe(true);
  await file.open('long.ts:7');
  await expect(file.marked).toHaveText('let n7 = 1;');
  await expect(file.marked).toBeInViewport();
});

test('a selection stays on its characters when their rows and colours arrive', async ({ world, app }) => {
  world.write('project/long.ts', Array.from({ length: 5000 }, (_, index) => `let n${index + 1} = 1;\n`).join(''));
  await reply(app, world, linksTo('long.ts'));
  const file = fileTabOf(app);
  await file.open('long.ts');
  const piece = file.panel.locator('.code-line', { hasText: 'n4002 ' });
  await piece.evaluate((plain) => {
    getSelection()!.setBaseAndExtent(plain.firstChild!, 4, plain.firstChild!, 24);
    plain.scrollIntoView();
  });
  await expect(file.panel.locator('[data-line="4002"] span[style]').first()).toBeVisible();
  expect(await app.page.evaluate(() => getSelection()!.toString())).toBe('n4001 = 1;\nlet n4002');
});

test('Markdown is drawn from its own folder, and shows its source for a line', async ({ world, app }) => {
  world.write('project/docs/pics/p.png', noisePng(14, 14));
  world.write('project/docs/guide.md', '# The guide\r\n\r\n![pic](pics/p.png)\r\n\r\n[notes](../notes.txt#L3)\r\n');
  await reply(app, world, linksTo('docs/guide.md', 'docs/guide.md:3'));
  const file = fileTabOf(app);
  await file.open('docs/guide.md:3');
  await expect(file.marked).toHaveText('![pic](pics/p.png)');
  await file.open('docs/guide.md');
  await expect(file.panel.getByRole('heading', { name: 'The guide' })).toBeVisible();
  await expect(file.panel.getByRole('img', { name: 'pic' })).toHaveJSProperty('naturalWidth', 14);
  await app.button('Source').click();
  await expect(file.panel).toContainText('# The guide');
  await app.button('Source').click();
  await file.panel.getByRole('link', { name: 'notes' }).press('Enter');
  await expect(file.marked).toHaveText('gamma');
  await expect(file.body).toBeFocused();
  await app.page.keyboard.press('Escape');
  await expect(file.link('docs/guide.md')).toBeFocused();
});

test('HTML, SVG and Markdown from a model run no script and fetch nothing', async ({ world, app }) => {
  const requests: string[] = [];
  const server = createServer(({ url }, response) => {
    requests.push(url!);
    response.writeHead(200, { 'content-type': 'image/png' }).end(noisePng(8, 8));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const html = `<script>top.ran = true; fetch('${url}/script')</script><img src="${url}/img" onerror="top.ran = true" />
<iframe src="${url}/frame"></iframe><style>@import url(${url}/css);</style>`;
  world.write('project/page.html', html);
  world.write('project/page.md', `${html}\n\n![web](${url}/asked)\n\n![drawn](drawing.svg)`);
  world.write(
    'project/drawing.svg',
    `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40" onload="top.ran = true"><image href="${url}/image"/>
<foreignObject><div xmlns="http://www.w3.org/1999/xhtml">${html}</div></foreignObject></svg>`,
  );
  try {
    await reply(app, world, `${linksTo('page.html', 'drawing.svg', 'page.md')}\n\n![inline](drawing.svg)`);
    await expect(app.transcript.getByRole('img', { name: 'inline' })).toHaveJSProperty('naturalWidth', 40);
    const file = fileTabOf(app);
    await file.open('page.html');
    await expect(file.panel).toContainText('<script>top.ran');
    await file.open('drawing.svg');
    await expect(file.panel.getByRole('img', { name: 'drawing.svg' })).toHaveJSProperty('naturalWidth', 40);
    await app.button('Source').click();
    await expect(file.panel).toContainText('<foreignObject>');
    await file.open('page.md');
    await expect(file.panel.getByRole('img', { name: 'drawn' })).toHaveJSProperty('naturalWidth', 40);
    // The one request that the user asks for shows that the server would have seen any other.
    await file.panel.getByRole('button', { name: /^Load web/ }).click();
    await expect(file.panel.getByRole('img', { name: 'web' })).toHaveJSProperty('naturalWidth', 8);
    expect(requests).toEqual(['/asked']);
    expect(await app.page.evaluate(() => 'ran' in window)).toBe(false);
  } finally {
    server.close();
  }
});

test('Open in editor gives a script to an editor at its line, and never runs it', async ({ world, app }) => {
  const script = world.program('project/-a $(b).sh', 'touch "$HOME/ran"');
  world.program('bin/xdg-open', 'touch "$HOME/ran"');
  world.program('bin/xdg-mime', 'true');
  world.program('bin/code', 'printf "%s\\n" "$@" > "$HOME/draft" && mv "$HOME/draft" "$HOME/edited"');
  await reply(app, world, '[script](<-a $(b).sh:2>)');
  await fileTabOf(app).open('script');
  await app.button('Open in editor').click();
  await expect.poll(() => existsSync(join(world.home, 'edited'))).toBe(true);
  expect(world.read('edited')).toBe(`--goto\n${script}:2\n`);
  expect(existsSync(join(world.home, 'ran'))).toBe(false);

  await app.electron.evaluate(({ shell, clipboard }) => {
    shell.showItemInFolder = (path) => void clipboard.writeText(path);
  });
  await app.button('Show in folder').click();
  await expect.poll(() => app.clipboard()).toBe(script);
});

test('the pane opens and widens for a file, and covers a narrow window', async ({ world, app }) => {
  await app.resize(1440, 860);
  await reply(app, world, linksTo('notes.txt'));
  const file = fileTabOf(app);
  const usual = await widthOfPane(app);
  await app.button('Inspector pane').click();
  await file.open('notes.txt');
  await expect(file.body).toBeFocused();
  await expect.poll(() => widthOfPane(app)).toBeGreaterThan(550);
  await app.page.getByRole('tab', { name: 'File' }).press('ArrowLeft');
  await expect(app.page.getByRole('tabpanel', { name: 'Changes' })).toBeVisible();
  await app.page.keyboard.press('ArrowLeft');
  await expect(app.page.getByRole('tabpanel', { name: 'Inspector' })).toBeVisible();
  await expect.poll(() => widthOfPane(app)).toBe(usual);

  await file.open('notes.txt');
  await app.page.getByRole('separator', { name: 'Resize inspector' }).press('ArrowLeft');
  await expect.poll(() => widthOfPane(app)).toBeGreaterThan(620);
  const chosen = await widthOfPane(app);
  await app.button('Close file').press('Enter');
  await expect(file.link('notes.txt')).toBeFocused();
  await expect.poll(() => widthOfPane(app)).toBe(usual);
  await file.open('notes.txt');
  await expect.poll(async () => Math.abs((await widthOfPane(app)) - chosen)).toBeLessThan(3);

  await app.resize(920, 700);
  await expect(app.sessions).toBeHidden();
  await expect.poll(() => widthOfPane(app)).toBeLessThan(400);
  await app.resize(1440, 860);
  await expect.poll(async () => Math.abs((await widthOfPane(app)) - chosen)).toBeLessThan(3);
  const edge = (await app.page.getByRole('separator', { name: 'Resize sessions' }).boundingBox())!;
  await app.page.mouse.move(edge.x, 400);
  await app.page.mouse.down();
  await app.page.mouse.move(10, 400, { steps: 4 });
  await app.page.mouse.up();
  await expect(app.button('Sessions pane')).toHaveAttribute('aria-pressed', 'false');

  await app.resize(600, 700);
  await expect(app.inspector).toBeHidden();
  for (const leave of [() => app.page.keyboard.press('Escape'), () => app.button('Back to chat').press('Enter')]) {
    await file.link('notes.txt').press('Enter');
    await expect(file.body).toBeFocused();
    await expect(file.body).toContainText('gamma');
    await leave();
    await expect(app.inspector).toBeHidden();
    await expect(file.link('notes.txt')).toBeFocused();
  }
});

test("a link in a subagent's transcript opens beside its parent", async ({ world, launch }) => {
  world.extend();
  const delegate = { name: 'delegate_task', args: { tasks: [{ goal: 'Read [the second](notes.txt:2)' }] } };
  world.faults({
    replies: {
      Split: [{ calls: [delegate] }, { text: 'Handed over.' }],
    },
  });
  const app = await launch();
  await app.ask('Split', 'Handed over.');
  await app.card('AGENT Read').getByRole('button').first().press('Enter');
  await app.dialog.getByRole('link', { name: 'the second' }).press('Enter');
  const file = fileTabOf(app);
  await expect(file.marked).toHaveText('beta');
  await expect(app.dialog).toBeHidden();
  await expect(file.body).toBeFocused();
});

test('axe finds nothing serious in the File tab, in either theme', async ({ world, app }, testInfo) => {
  world.write(
    'project/src/spans.py',
    '"""Lengths of time."""\n\n# In seconds\nDAY = 24 * 3600\nWEEK = DAY * 6  # one short\n\n\ndef weeks(count: int) -> int:\n    return count * WEEK\n',
  );
  world.write(
    'project/README.md',
    '---\nname: spans\n---\n# Spans\n\nLengths of time,\nin `src/spans.py`.\n\n- days\n- weeks\n\n```py\nweeks(2)\n```\n',
  );
  const chart = world.write('project/chart.png', noisePng(240, 120));
  await app.resize(1440, 860);
  await reply(
    app,
    world,
    `A week was short in \`src/spans.py:5\`, with \`DAY * 6\`. See ${linksTo('README.md', 'gone.txt')}.\n\nMEDIA:${chart}`,
  );
  await app.page.evaluate(axe.source);
  const file = fileTabOf(app);
  const check = async (screen: string) => {
    for (const colorScheme of ['light', 'dark'] as const) {
      await app.page.emulateMedia({ colorScheme });
      await app.page.screenshot({ path: testInfo.outputPath(`${screen}-${colorScheme}.png`) });
      const { violations } = await app.page.evaluate(() => (window as unknown as { axe: typeof axe }).axe.run());
      const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
      expect.soft(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${screen}: ${id}: ${html}`))).toEqual([]);
    }
  };
  await app.page.getByRole('tab', { name: 'File' }).click();
  await expect(file.panel).toContainText('No file is open');
  await check('empty');
  await file.open('src/spans.py:5');
  await expect(file.marked.locator('span[style]').first()).toBeVisible();
  await check('code');
  for (const [path, words] of [
    ['README.md', 'Lengths of time'],
    ['chart.png', '240 × 120'],
    ['gone.txt', 'does not exist'],
  ] as const) {
    await file.open(path);
    await expect(file.panel).toContainText(words);
    await check(path);
  }
});
