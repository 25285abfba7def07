import { execFileSync } from 'node:child_process';
import { expect, test } from '../support/app.ts';

const CONFIG = '.hermes/config.yaml';

const mcp = (words: string) => `2026-01-01 00:00:00 [WARNING] tools.mcp_tool: ${words}\n`;

test('the inspector shows what Hermes reported, and nothing that it did not', async ({ world, launch }) => {
  execFileSync('git', ['init', '-q', '-b', 'fix/<b>it</b>', world.project]);
  world.write(CONFIG, 'agent:\n  reasoning_effort: high\n');
  const usage = { inputTokens: 3e6, outputTokens: 0, totalTokens: 3e6 };
  const steps = [
    { say: 'Full.' },
    { update: { sessionUpdate: 'usage_update', used: 50_000, size: 200_000 } },
    { answer: { stopReason: 'end_turn', usage } },
  ];
  world.faults({ turns: { Fill: steps } });
  const app = await launch();
  await app.ask('#plan', 'plan is ready');
  await app.ask('#tools', 'three lines');
  await app.ask('Fill', 'Full.');
  await expect(app.inspector.getByRole('meter')).toHaveAttribute('aria-valuenow', '25');
  await expect(app.inspector).toContainText(
    /Write the fix.*Tool calls5.*Input tokens6,000.*Modelscripted.*efforthigh.*Branchfix\/<b>it<\/b>/,
  );
  await expect(app.inspector.getByRole('region', { name: 'Usage' })).not.toContainText(/Cost|Reasoning tokens/);
  await expect(app.main.locator('.chip')).toHaveText('project · fix/<b>it</b>');
  await app.button('Settings').click();
  await app.dialog.getByLabel('Tool calls').selectOption('card');
  await app.button('Close').click();
  await app.card('READ notes.txt').getByRole('button').click();
  await app.inspector.getByRole('button', { name: 'Raw' }).click();
  await expect(app.inspector.getByRole('region', { name: 'Tool call' })).toContainText(/read_file[^]*"path"[^]*gamma/);
  await app.resize(1200, 500);
  await app.inspector.getByRole('button', { name: '#plan' }).click();
  await expect(app.bubbles.getByText('#plan')).toBeInViewport();
});

test('an MCP server that holds up the start is named as it happens, and can be disabled and enabled', async ({
  world,
  launch,
}) => {
  world.write(
    CONFIG,
    '# Mine\nmcp_servers:\n  fetch:\n    command: no-such-program\n    env: {TOKEN: hunter2}\n  git: {command: sh}\n',
  );
  const retrying = mcp("MCP server 'fetch' initial connection failed (attempt 2/3), retrying in 2s: gone");
  world.faults({
    stderr: retrying + mcp("MCP server 'git' (stdio): registered 26 tool(s): a"),
    hold: { initialize: 'go' },
  });
  const app = await launch();
  await expect(app.main).toContainText('retrying the MCP server fetch (attempt 2/3). no-such-program is not installed');
  await expect(app.inspector).toContainText('git26 tools');
  await app.button('Show config').click();
  await expect(app.main).toContainText('TOKEN: •••');

  world.faults({});
  await app.button('Disable fetch').click();
  await app.ready();
  expect(world.read(CONFIG)).toMatch(/^# Mine[^]*enabled: false/);
  world.faults({ stderr: retrying + mcp("Failed to connect to MCP server 'fetch': Connection closed") });
  await app.button('Enable fetch').click();
  await expect(app.main).toContainText(/fetch failed, and added \d+s to startup/);
});

test('with no model, a picker saves one and the message then goes, intact', async ({ world, launch }) => {
  world.faults({ needsModel: true, hold: { initialize: 'go' } });
  const app = await launch();
  await app.send('My first words');
  world.release('go');
  await app.main.getByLabel('Provider').fill('nous');
  await app.main.getByRole('combobox', { name: 'Model' }).fill('hermes-4');
  await app.button('Save and continue').click();
  await app.finished('You said: My first words');
  expect(world.read(CONFIG)).toBe('model:\n  provider: nous\n  default: hermes-4\n');
});

test('a mismatch, approvals that are off and an old release are each told', async ({ world, launch }) => {
  world.write(CONFIG, 'model: {default: anthropic/claude, provider: openai}\napprovals:\n  mode: off\n');
  world.faults({ version: '0.12.0' });
  const app = await launch();
  await expect(app.main).toContainText(/Approvals are turned off.*never asks for permission/);
  await app.button('Use provider anthropic').click();
  await expect(app.main).not.toContainText('but your provider is');
  expect(world.read(CONFIG)).toBe('model: {default: anthropic/claude, provider: anthropic}\napprovals:\n  mode: off\n');
});

test('an edit of .env discards the spare agent', async ({ world, app }) => {
  world.seed('other', ['Hi', 'Ho'], { title: 'Seen' });
  await expect(app.row('Seen')).toBeVisible();
  await app.ask('Hello');
  await expect.poll(() => world.agents()).toHaveLength(2);
  await expect.poll(() => (world.write('.hermes/.env', `KEY=${Math.random()}`), world.agents())).toHaveLength(1);
});

test('the logs can be filtered, and the diagnostics hold no key, prompt or home path', async ({ world, launch }) => {
  const said = `2026-01-01 00:00:00 [INFO] acp_adapter.server: Prompt on session x: My secret plan\n`;
  world.faults({
    stderr: said + mcp(`Failed to connect to MCP server 'a' (command=${world.home}/run): key sk-abcdef123456`),
  });
  const app = await launch();
  await app.ask('My secret plan');
  await app.button('Logs').click();
  await app.dialog.getByLabel('Filter').fill('startup');
  await expect(app.dialog.getByRole('region')).toHaveText(/^\S+ app +Startup: spawning was over after \d+ ms/);
  await app.dialog.getByLabel('Filter').fill('session/prompt');
  await app.dialog.getByLabel('Source').selectOption('ACP traffic');
  await expect(app.dialog.getByRole('region')).toContainText('My secret plan');
  await app.button('Copy diagnostics').click();
  await expect.poll(() => app.clipboard()).toContain('command=~/run');
  expect(await app.clipboard()).not.toMatch(/secret plan|sk-abc|petasos-/);
});
