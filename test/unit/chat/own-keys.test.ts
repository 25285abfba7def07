import { expect } from 'vitest';
import type { Workspace } from '#main/chat/workspace';
import { scriptCommand } from '#main/hermes/python';
import { replyText } from '#shared/transcript/model';
import { signal, test } from '../../support/unit';
import type { World } from '../../support/world';
import { CODE, installWithoutVenv } from '../hermes/later-install';

const WORK = 'https://work.test/v1';

function seedChatAt(world: World, url: string) {
  world.write(
    '.hermes/config.yaml',
    `model: {default: scripted, provider: custom, base_url: 'https://main.test/v1'}\nproviders: {work: {base_url: '${WORK}'}}\n`,
  );
  world.seed('stored', ['Hi', 'Ho']);
  const route = JSON.stringify({ cwd: world.project, provider: 'custom', base_url: url });
  world.db.sqlite.prepare('UPDATE sessions SET model_config = ?').run(route);
}

async function goOn(workspace: Workspace) {
  const chat = workspace.open('stored');
  workspace.watch(chat, new AbortController().signal);
  chat.send({ id: 'go', text: 'Go' });
  await expect.poll(() => chat.view.turns.map(replyText)).toEqual(['Ho', 'You said: Go']);
  return chat;
}

const switches = (world: World) => world.received('session/set_model').map(({ params }) => params.modelId);

test("a chat on a named endpoint opens in Hermes's Python, and gets its name back", async ({ world, workspace }) => {
  seedChatAt(world, WORK);
  world.extend('printf %s "$*" > "$HOME/python-args"');
  const { view } = await goOn(workspace);
  expect(world.read('python-args')).toMatch(/^-P -E -c .*petasos.main.* -p default acp$/s);
  expect([switches(world), view.notice]).toEqual([['custom:work:scripted'], null]);
  expect(view.session.models.find(({ id }) => id === view.session.modelId)?.name).toBe('scripted');
});

test('a gateway is left to choose the key itself, as a chat opens and as its model changes', async ({
  world,
  workspace,
}) => {
  seedChatAt(world, WORK);
  installWithoutVenv(world);
  world.write(`${CODE}/acp_adapter/gateway_server.py`, '');
  const chat = await goOn(workspace);
  await chat.choose({ modelId: 'custom:big' });
  expect([switches(world), world.prompts(), chat.view.notice]).toEqual([['custom:big'], ['Go'], null]);
  expect(world.read('launches')).not.toContain('--print-runtime-command');
});

test('a chat on the main endpoint needs no extension', async ({ world, workspace }) => {
  seedChatAt(world, 'https://main.test/v1');
  world.extend('exit 1');
  const { view } = await goOn(workspace);
  expect([switches(world), view.notice]).toEqual([[], null]);
});

test.for([
  ['its address comes from .env', "model: {default: m, provider: custom, base_url: '${URL}'}", []],
  [
    'there is no other key',
    `model: {default: m, provider: work}\nproviders: {work: {api: '${WORK}'}}`,
    ['custom:work:scripted'],
  ],
  ['it has no name and there is no other key', 'model: {default: m, provider: anthropic}', []],
] as const)(
  'behind a wrapper, a chat opens with no warning where %s',
  async ([, config, named], { world, workspace }) => {
    seedChatAt(world, WORK);
    world.write('.hermes/config.yaml', config);
    world.write('.hermes/.env', `\ufeffexport URL="${WORK}"\r\n`);
    const { view } = await goOn(workspace);
    expect([switches(world), world.prompts(), view.notice]).toEqual([named, ['Go'], null]);
  },
);

test('where our code cannot run, plain Hermes does, once, and the user is warned', async ({ world, workspace }) => {
  seedChatAt(world, WORK);
  world.extend('echo "ImportError: no such name" >&2; exit 1');
  const { view } = await goOn(workspace);
  expect([switches(world), world.prompts()]).toEqual([['custom:work:scripted'], ['Go']]);
  expect(view.notice).toMatchObject({ failure: { cause: expect.stringContaining('key to work.test') } });
});

test('no prompt goes out if the endpoint cannot be named', async ({ world, workspace }) => {
  seedChatAt(world, WORK);
  world.faults({ refuse: { 'session/set_model': 'Unknown provider' } });
  const chat = workspace.open('stored');
  chat.send({ id: 'go', text: 'Go' });
  await expect.poll(() => chat.view.agent.type).toBe('failed');
  expect([world.prompts(), chat.view.outbox.map(({ message }) => message.text)]).toEqual([[], ['Go']]);
});

test('a move to the main endpoint goes by /model, unseen, and ahead of the next prompt', async ({
  world,
  workspace,
}) => {
  seedChatAt(world, WORK);
  world.faults({ turns: { '/model': [{ say: 'Model switched to: big' }] } });
  const chat = await goOn(workspace);
  const chosen = chat.choose({ modelId: 'custom:big' });
  chat.send({ id: 'next', text: 'Next' });
  await chosen;
  await expect.poll(() => chat.view.turns.map(replyText)).toEqual(['Ho', 'You said: Go', 'You said: Next']);
  expect([world.prompts(), chat.view.session.modelId]).toEqual([['Go', '/model custom:big', 'Next'], 'custom:big']);

  world.faults({ turns: { '/model': [{ say: 'Error executing /model: no such provider' }] } });
  await expect(chat.choose({ modelId: 'nous:big' })).rejects.toThrow('no such provider');
  expect(chat.view.session.modelId).toBe('custom:big');
});

test.for([
  ['the launcher of 0.20', 'unset PYTHONPATH\nexec "VENV/bin/python" "/code/hermes" "$@"', true],
  ['a wrapper that sets a key', 'export KEY=1\nexec "VENV/bin/hermes" "$@"', false],
  ['a wrapper with flags', 'exec "VENV/bin/hermes" "--yolo" "$@"', false],
] as const)(
  "Hermes's Python is used only where it is as good as the command: %s",
  async ([, script, isFound], { world, hermes }) => {
    world.extend();
    world.program('bin/hermes', script.replace('VENV', `${world.home}/venv`));
    expect((await scriptCommand(hermes, '', signal))?.[0]).toBe(isFound ? `${world.home}/venv/bin/python` : undefined);
  },
);

test("Hermes is told that a person is there, so that it denies a subagent's risky command", async ({
  world,
  hermes,
}) => {
  const { agent, initialized } = await hermes.startAgent(world.project, signal);
  await initialized.finally(() => agent.end());
  expect(world.received('start').map(({ env }) => env.HERMES_INTERACTIVE)).toEqual(['1']);
});
