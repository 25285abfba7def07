import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished } from 'vitest';
import { configure, lastResult } from '../../support/asking';
import { describeExtended } from '../../support/extended';
import { startModel } from '../../support/scripted-model';
import type { World } from '../../support/world';

type Model = Awaited<ReturnType<typeof startModel>>;

const MCP_SERVER = `import json, sys
for line in sys.stdin:
    asked = json.loads(line)
    answers = {
        "initialize": {"protocolVersion": "2024-11-05", "capabilities": {"tools": {}}, "serverInfo": {"name": "a", "version": "1"}},
        "tools/list": {"tools": [{"name": "echo", "inputSchema": {"type": "object"}}]},
    }
    if "id" in asked:
        print(json.dumps({"jsonrpc": "2.0", "id": asked["id"], "result": answers.get(asked["method"], {})}), flush=True)
`;

async function askCli({ bin, home, project }: World, prompt: string) {
  const env = { HOME: home, PATH: `${bin}:/usr/bin:/bin` };
  const running = promisify(execFile)(join(bin, 'hermes'), ['chat', '-Q', '-q', prompt], { cwd: project, env });
  running.child.stdin?.end();
  await running;
}

/** Takes the requests so far, each with the names of its tools and without its messages. */
function takeRequests({ requests }: Model) {
  return requests.splice(0).map(({ messages, tools = [], ...rest }) => ({
    ...rest,
    tools: tools.map((tool) => tool.function.name).sort(),
    isPirate: JSON.stringify(messages[0]).includes('Talk like a pirate'),
  }));
}

describeExtended((test) => {
  test("with no word of tools in the config, the model gets the CLI's, and can schedule a job", async ({
    world,
    model,
    open,
  }) => {
    const args = { action: 'create', schedule: 'every 2h', prompt: 'Water the plants', name: 'plants' };
    model.scripts.cron = () => [{ calls: [{ name: 'cronjob', args }] }, { text: 'Scheduled.' }];
    await askCli(world, 'Hi');
    const ofCli = takeRequests(model);
    const app = await open();
    await app.ask('Hi');
    expect(takeRequests(model)).toEqual(ofCli);
    expect(ofCli[0]?.tools).toEqual(expect.arrayContaining(['clarify', 'cronjob', 'terminal']));
    await app.ask('#cron');
    expect(world.read('.hermes/cron/jobs.json')).toContain('Water the plants');
  });

  test("the config's toolsets, limits and personality count as in the CLI, also after a restart", async ({
    world,
    model,
    open,
  }) => {
    const server = (name: string) => `${name}: {command: python3, args: ['${world.write('mcp.py', MCP_SERVER)}']}`;
    configure(
      world,
      `platform_toolsets: {cli: [terminal, file, todo, memory, wanted]}
agent: {max_turns: 2, disabled_toolsets: [memory], system_prompt: Talk like a pirate.}
terminal: {timeout: 1}
mcp_discovery_timeout: 60
mcp_servers: {${server('wanted')}, ${server('withheld')}}`,
    );
    await askCli(world, '#many5');
    const ofCli = takeRequests(model);
    const tools = ofCli[0]?.tools.join(' ');
    expect(ofCli).toMatchObject([{ isPirate: true }, {}]);
    expect(tools).toContain('terminal');
    expect(tools).not.toMatch(/memory|clarify|cronjob|delegate|withheld/);

    const app = await open();
    await app.ask('#many5');
    expect(takeRequests(model)).toEqual(ofCli);
    await app.restartAgent();
    await app.ask('#many5');
    expect(takeRequests(model)).toEqual(ofCli);
    await app.ask('#wait60');
    expect(lastResult(world)).toContain('"exit_code": 124');
  });

  test("a default does not replace a setting in .env, and the desktop's tool, which would not ask, is withheld", async ({
    world,
    model,
    open,
  }) => {
    world.program('bin/cua-driver', 'exit 0');
    world.write('.hermes/.env', `${world.read('.hermes/.env')}TERMINAL_ENV=local\nTERMINAL_TIMEOUT=1\n`);
    configure(world, 'terminal: {lifetime_seconds: 300}');
    await askCli(world, 'Hi');
    expect(takeRequests(model)[0]?.tools).toContain('computer_use');
    await (await open()).ask('#wait30');
    expect(takeRequests(model)[0]?.tools).not.toContain('computer_use');
    expect(lastResult(world)).toContain('"exit_code": 124');
  });

  test('where questions cannot be passed on, the model is not offered clarify', async ({ world, model, open }) => {
    world.write('.hermes/plugins/later/plugin.yaml', 'name: later\n');
    world.write(
      '.hermes/plugins/later/__init__.py',
      `import inspect
def register(context):
    from run_agent import AIAgent
    taken = inspect.signature(AIAgent.__init__).parameters.values()
    AIAgent.__init__.__signature__ = inspect.Signature([each for each in taken if each.name != 'clarify_callback'])
`,
    );
    configure(world, 'plugins: {enabled: [later]}');
    const app = await open();
    await app.ask('Hi');
    expect(app.view.session.extension).toMatchObject({
      features: { clarify: expect.stringContaining('takes no `clarify_callback`'), cli_tools: null },
    });
    expect(takeRequests(model)[0]?.tools.filter((name) => /clarify|cronjob/.test(name))).toEqual(['cronjob']);
  });

  test('a fallback model answers when the first is refused, and the chat stays on its own', async ({
    world,
    model,
    open,
  }) => {
    const spare = await startModel();
    onTestFinished(spare.stop);
    spare.scripts.status = () => [{ text: 'The spare answers.' }];
    configure(
      world,
      `fallback_providers: [{provider: custom, model: scripted-large, base_url: '${spare.url}', api_key: spare-key}]`,
    );
    const app = await open();
    await app.ask('#status404');
    expect(app.lines).toEqual(['#status404 → The spare answers.']);
    expect([model, spare].map(({ requests }) => requests.at(-1)?.model)).toEqual(['scripted', 'scripted-large']);
    expect([model.keys.has('spare-key'), [...spare.keys]]).toEqual([false, ['spare-key']]);

    const again = await app.relaunch();
    await again.ask('Back');
    expect([world.model.prompts().at(-1), model.requests.at(-1)?.model]).toEqual(['Back', 'scripted']);
  });

  test('the next key of the pool is tried when one is refused', async ({ world, model, open }) => {
    const config = world.read('.hermes/config.yaml').replace('provider: custom', "provider: 'custom:pooled'");
    world.write('.hermes/config.yaml', config.replace(' api_key: none,', ''));
    configure(world, `custom_providers: [{name: pooled, base_url: '${model.url}'}]`);
    const entries = ['first-key', 'second-key'].map((key, priority) => ({
      id: key,
      label: key,
      auth_type: 'api_key',
      source: 'manual',
      access_token: key,
      base_url: model.url,
      priority,
    }));
    world.write('.hermes/auth.json', JSON.stringify({ version: 1, credential_pool: { 'custom:pooled': entries } }));
    model.scripts.pool = () => [model.keys.has('second-key') ? { text: 'Let in.' } : { httpStatus: 401 }];
    const app = await open();
    await app.ask('#pool');
    expect(app.lines).toEqual(['#pool → Let in.']);
    expect([...model.keys]).toEqual(expect.arrayContaining(['first-key', 'second-key']));
  });
});
