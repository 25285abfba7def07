import { expect, test } from '../support/app.ts';
import { exchanges } from '../support/world.ts';

test('a reply streams as Markdown, with its reasoning, footer and Copy', async ({ app }) => {
  await app.ask('Plan it #markdown', 'all set');
  await expect(app.transcript.getByRole('heading', { name: 'Plan' })).toBeVisible();
  await expect(app.transcript.getByRole('cell', { name: '11 ms' })).toBeVisible();
  await expect(app.transcript.getByRole('link', { name: 'the guide' })).toHaveAttribute(
    'href',
    'https://example.com/guide',
  );
  await expect(app.transcript.locator('.code span[style]').first()).toHaveText('export');
  await app.button(/REASONING/).click();
  await expect(app.transcript.locator('.reasoning-text')).toHaveText('A table and a snippet should cover it.');
  await expect(app.transcript.locator('.reply-footer')).toContainText(/1,050 tokens\d+\.\ds/);

  await app.button('Copy code').click();
  await expect.poll(() => app.clipboard()).toBe('export const twice = (n: number): number => n * 2;');
  await app.button('Copy reply').click();
  await expect(app.transcript.locator('.reply-footer')).toContainText('Copied');
  expect(await app.clipboard()).toMatch(/^## Plan[^]*crème brûlée 日本語 🚀\n- all set$/);
});

test('math and diagrams are drawn, and right-to-left text runs its own way', async ({ world, app }) => {
  const text = 'So $x^2$ costs $5 and $10.\n\n```mermaid\ngraph LR; A-->B\n```\n\nשלום עולם';
  world.faults({ replies: { Draw: [{ text }] } });
  await app.ask('Draw', 'שלום');
  await expect(app.transcript.locator('.katex')).toHaveCount(1);
  await expect(app.transcript).toContainText('costs $5 and $10.');
  await expect
    .poll(() => app.transcript.locator('img.diagram').evaluate((image: HTMLImageElement) => image.naturalWidth))
    .toBeGreaterThan(0);
  await expect(app.transcript.getByText('שלום עולם')).toHaveCSS('direction', 'rtl');
});

test('tool cards tell how each call went, also where only the database knows', async ({ app }) => {
  await app.ask('Check #tools', 'three lines');
  await app.unfold();
  await expect(app.card('READ notes.txt')).toContainText('Done');
  await expect(app.card('EXECUTE ls')).toContainText('Failed, exit 2');
  await expect(app.transcript).toContainText('4 steps · 1 failed');
  await app.card('READ notes.txt').getByRole('button').click();
  await expect(app.card('READ notes.txt')).toContainText('gamma');
  await app.button('Raw').click();
  await expect(app.card('READ notes.txt')).toContainText(/"path": "notes.txt"[^]*gamma/);
  await app.card('EXECUTE echo ok').getByRole('button').click();
  await expect(app.card('EXECUTE echo ok').locator('.ansi span')).toHaveAttribute('style', /--good/);
});

test('no spinner outlives its turn, and a call with no result is not called failed', async ({ world, app }) => {
  const start = (id: string) => ({
    update: { sessionUpdate: 'tool_call', toolCallId: id, title: `terminal: ${id}`, kind: 'execute' },
  });
  const close = (id: string, status: string, text: string) => ({
    update: {
      sessionUpdate: 'tool_call_update',
      toolCallId: id,
      status,
      content: [{ type: 'content', content: { type: 'text', text } }],
    },
  });
  const denied = 'terminal failed: BLOCKED: User denied this command.';
  world.faults({
    turns: {
      Go: [
        start('one'),
        start('two'),
        start('three'),
        close('one', 'completed', 'fine'),
        close('two', 'failed', denied),
        { say: 'Over.' },
      ],
    },
  });
  await app.ask('Go', 'Over.');
  await app.unfold();
  await expect(app.transcript.locator('.tool-state')).toHaveText(['Done', 'Denied', 'No result reported']);
  await expect.poll(() => app.page.evaluate(() => document.getAnimations().length)).toBe(0);
});

test('"Hermes is thinking" gives way to the reply without moving anything', async ({ world, app }) => {
  world.faults({ turns: { Hello: [{ until: 'go' }, { say: 'Hi.' }, { until: 'end' }] } });
  await app.send('Hello');
  await expect(app.transcript).toContainText(/Hermes is thinking \d+s/);
  const before = await app.transcript.locator('.reply-card').boundingBox();
  world.release('go');
  await expect(app.transcript).toContainText('Hi.');
  expect(await app.transcript.locator('.reply-card').boundingBox()).toEqual(before);
  await expect(app.button('Copy reply')).toBeVisible();
});

test('a copy that the system refuses says so', async ({ app }) => {
  await app.ask('Hello');
  await app.page.evaluate(() => {
    navigator.clipboard.writeText = () => Promise.reject(new DOMException('Refused', 'NotAllowedError'));
  });
  await app.button('Copy reply').click();
  await expect(app.transcript.locator('.reply-footer')).toContainText("Couldn't copy");
});

test('Esc stops a reply and keeps what came, and sends no cancel while idle', async ({ world, app }) => {
  await app.ready();
  await app.composer.press('Escape');
  await app.send('Talk #slow5000');
  await expect(app.transcript).toContainText('w3');
  await app.composer.press('Escape');
  await app.finished('Stopped');
  await expect(app.transcript).toContainText('w0 w1 w2');
  await app.ask('Next');
  expect(world.received('session/cancel')).toHaveLength(1);
});

test('after a Stop during a tool, an agent that it spoils restarts by itself, and the next prompt runs once', async ({
  world,
  app,
  release,
}) => {
  await app.send('Hold #wait600');
  await expect(app.card('EXECUTE sleep')).toContainText('Running');
  await app.button('Stop').click();
  await app.ask('Next');
  await expect(app.card('EXECUTE sleep')).toContainText('Stopped');
  const restarts = release === 'gateway' ? 0 : 1;
  await expect(app.transcript.getByText("Hermes was restarted, which dropped its shell's folder")).toHaveCount(
    restarts,
  );
  expect(world.prompts()).toEqual(['Hold #wait600', 'Next']);
  expect(world.received('session/load')).toHaveLength(restarts);
});

test('a tool that hangs shows its silence, and Stop escalates to a restart', async ({ world, app, release }) => {
  const call = { sessionUpdate: 'tool_call', toolCallId: 'a', title: 'terminal: hang', kind: 'execute' };
  world.faults({ turns: { Hang: [{ say: 'Starting.' }, { update: call }, { until: 'go' }] } });
  await app.send('Hang');
  await expect(app.card('EXECUTE hang')).toContainText('quiet for');
  // A gateway always obeys a Stop that reaches it.
  if (release === 'gateway') process.kill(world.received('session/prompt')[0]!.pid, 'SIGSTOP');
  await app.button('Stop').click();
  await app.button('Restart agent').click();
  if (release === 'gateway') world.release('go');
  await app.ask('Again');
  await expect(app.transcript).toContainText('Starting.');
});

test('a failed turn says why and can be retried, and an answer about an error stays an answer', async ({
  world,
  app,
}) => {
  world.faults({
    turns: { Silent: [{ answer: { stopReason: 'end_turn' } }] },
    replies: { Explain: [{ text: 'HTTP 401: means that the key is wrong.' }] },
  });
  await app.ask('Silent', 'ended the turn without a reply');
  await expect(app.transcript.getByRole('alert').getByRole('button', { name: 'Retry' })).toBeVisible();
  await app.ask('#status429', 'rate limit');
  await app.ask('#status404', 'does not offer');
  await expect(app.button('Choose another model')).toBeVisible();
  await app.ask('#status401', 'API key');
  await expect(app.transcript.getByRole('alert').last()).toContainText('HTTP 401: Incorrect API key provided');
  world.faults({
    replies: {
      '#status401': [{ text: 'It works now.' }],
      Explain: [{ text: 'HTTP 401: means that the key is wrong.' }],
    },
  });
  await app.button('Retry').click();
  await app.finished('It works now.');
  await app.ask('Explain', 'means that the key is wrong');
  await app.ask('#warning', 'Warning: this cannot be undone.');
  await expect(app.transcript.locator('.reply').last().getByRole('alert')).toHaveCount(0);
  await expect(app.transcript.locator('.markdown').getByText('HTTP 401: means')).toBeVisible();
});

test('noise on stdout goes to the log, and a reply that comes a byte at a time is exact', async ({ world, launch }) => {
  world.faults({ noise: true });
  const app = await launch();
  await app.ask('日本語 🚀 é');
  await expect(app.transcript.locator('.markdown')).toHaveText('You said: 日本語 🚀 é');
  expect(world.read('data/logs/petasos.log')).toContain('Welcome to the shell');
});

test('output that Hermes cut on the wire opens whole, and what it wrote around a prompt is folded', async ({
  world,
  launch,
}) => {
  const skill =
    '[IMPORTANT: The user has invoked the "tidy" skill, indicating they want you to follow it.]\n\nSweep first.';
  world.seed('old', [skill, 'Swept'], { title: 'Old' });
  const app = await launch();
  await app.open('Old');
  await expect(app.bubbles).toHaveText(['/tidy']);
  await expect(app.transcript.getByText('Sweep first.')).toBeHidden();
  await app.transcript.getByText('What the model was sent').click();
  await expect(app.transcript.getByText('Sweep first.')).toBeVisible();

  await app.ask('Run #loud100', 'It printed a lot.');
  await app.card('EXECUTE seq').getByRole('button').first().click();
  await expect(app.card('EXECUTE seq')).toContainText('line 100 of the output');
  await app.page.screenshot({ path: test.info().outputPath('folded.png') });
});

test('background work is flagged, and its late report is shown', async ({ world, app, release }) => {
  test.skip(release === 'gateway', 'A gateway reports in a turn of its own, which gateway.spec.ts covers.');
  const content = [{ type: 'content', content: { type: 'text', text: '{"status": "dispatched"}' } }];
  world.faults({
    turns: {
      Delegate: [
        {
          update: {
            sessionUpdate: 'tool_call',
            toolCallId: 'a',
            title: 'delegate: research',
            status: 'completed',
            content,
          },
        },
        { say: 'Sent off.' },
        { answer: { stopReason: 'end_turn' } },
        { until: 'late' },
        { say: 'The research is in.' },
      ],
    },
  });
  await app.ask('Delegate', 'Sent off.');
  await expect(app.button('Check in')).toBeVisible();
  world.release('late');
  await expect(app.transcript).toContainText('The research is in.');
});

test('only a plain Enter sends: not Shift+Enter, and not the Enter of an input method', async ({ world, app }) => {
  await app.composer.fill('日本');
  await app.composer.dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  await app.composer.dispatchEvent('keydown', { key: 'Enter', keyCode: 229 });
  await app.composer.press('Shift+Enter');
  await app.composer.pressSequentially('語');
  await app.composer.press('Enter');
  await app.finished('You said');
  expect(world.prompts()).toEqual(['日本\n語']);
});

test('the line being read stays put while a reply streams, ends, and earlier messages load', async ({
  world,
  launch,
}) => {
  world.seed('long', exchanges(150), { title: 'Long' });
  const section = '## Part\n\n| a | b |\n| - | - |\n| 1 | 2 |\n\n```ts\nconst a = 1;\n```\n\n';
  world.faults({
    turns: { More: [{ say: section.repeat(3) }, { until: 'more' }, { say: `${section.repeat(20)}THE END` }] },
  });
  const app = await launch();
  await app.open('Long');
  await app.send('More');
  await expect(app.transcript.getByRole('table').last()).toBeInViewport();

  await app.transcript.hover();
  await app.page.mouse.wheel(0, -900);
  await expect(app.button('Jump to latest')).toBeVisible();
  const line = app.transcript.getByText('Question 145', { exact: true });
  const top = () =>
    line.evaluate(async (element) => {
      for (let last = NaN, still = 0; ;) {
        await new Promise(requestAnimationFrame);
        const now = Math.round(element.getBoundingClientRect().top);
        still = now === last ? still + 1 : 0;
        if (still === 10) return now;
        last = now;
      }
    });
  const before = await top();
  world.release('more');
  await expect(app.button('Stop')).toBeHidden();
  expect(await top()).toBe(before);
  await app.button('Load earlier messages').dispatchEvent('click');
  await expect(app.button(/earlier messages/)).toHaveCount(0);
  expect(Math.abs((await top()) - before)).toBeLessThanOrEqual(1);

  await app.button('Jump to latest').click();
  await expect(app.transcript.getByText('THE END')).toBeInViewport();
  await app.ask('Follow');
  await expect(app.transcript.getByText('You said: Follow')).toBeInViewport();
});

test('the panes collapse, and a narrow window is one column', async ({ app }) => {
  await expect(app.inspector).toBeVisible();
  await app.button('Inspector pane').click();
  await expect(app.inspector).toBeHidden();
  await app.composer.fill('kept');
  await app.resize(600, 700);
  await expect(app.sessions).toBeHidden();
  await app.button('Sessions pane').click();
  await expect(app.sessions).toBeVisible();
  await app.button('Back to chat').click();
  await expect(app.composer).toHaveValue('kept');
});
