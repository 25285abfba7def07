// The extension's own Python, inside a Hermes that is no more than the names which it starts from.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { FEATURE_NAMES, whyMissing } from '#shared/extension';
import { Headless } from '../../support/headless';
import { signal, test } from '../../support/unit';
import { ROOT, type World } from '../../support/world';
import { CODE, installWithoutVenv } from '../hermes/later-install';

const MODULES = {
  'hermes_cli/main': `import asyncio, acp, acp_adapter.server
def main(): asyncio.run(acp.run_agent(acp_adapter.server.make()))`,
  acp: `import asyncio, json, sys
from types import SimpleNamespace
async def send(method, params): print(json.dumps({'jsonrpc': '2.0', 'method': method, 'params': params}), flush=True)
async def run_agent(server):
    rpc = SimpleNamespace(_handler=server.handle, send_request=send, send_notification=send)
    server.on_connect(SimpleNamespace(_conn=rpc))
    while line := await asyncio.to_thread(sys.stdin.readline):
        asked = json.loads(line)
        result = await rpc._handler(asked['method'], asked['params'], False)
        print(json.dumps({'jsonrpc': '2.0', 'id': asked['id'], 'result': result}), flush=True)`,
  'acp_adapter/server': `from acp_adapter.session import SessionManager
class HermesACPAgent:
    def on_connect(self, connection): pass
    async def handle(self, method, params, is_notification):
        return {'key': SessionManager()._make_agent(**params)} if method == 'build' else {}
make = HermesACPAgent`,
  'acp_adapter/session': `class SessionManager:
    def _make_agent(self, *, session_id, base_url, requested_provider, **more):
        from hermes_cli.runtime_provider import resolve_runtime_provider
        return resolve_runtime_provider(requested=requested_provider, target_model='m')['api_key']`,
  'hermes_cli/runtime_provider': `def find_custom_provider_identity(url): return 'work'
def has_named_custom_provider(name): return True
def resolve_runtime_provider(*, requested, target_model=None): return {'base_url': '', 'api_key': f'key of {requested}'}`,
};

function install(world: World, changed: Record<string, string> = {}) {
  installWithoutVenv(world);
  for (const [name, source] of Object.entries({ ...MODULES, ...changed })) world.write(`${CODE}/${name}.py`, source);
  world.write('project/acp.py', "raise SystemExit('imported from the folder')");
}

test('the Inspector has a name for each module', () => {
  const modules = readdirSync(join(ROOT, 'src/main/hermes/extension/features')).map((name) => name.replace('.py', ''));
  expect(FEATURE_NAMES.toSorted()).toEqual(modules.toSorted());
});

test('a feature whose names are there works, and each other says what it lacks', async ({ world, hermes }) => {
  install(world);
  const { agent, initialized } = await hermes.startAgent(world.project, signal);
  await initialized;
  const params = { session_id: 's', base_url: 'https://work.test', requested_provider: 'custom', unknown: 1 };
  expect(await agent.peer.request('build', params)).toEqual({ key: 'key of work' });
  const { status } = agent.extension;
  expect(whyMissing(status, 'rewind')).toBe('This Hermes has no `hermes_state.SessionDB.rewind_to_message`.');
  const unexplained = FEATURE_NAMES.filter((name) => whyMissing(status, name)?.startsWith('It could not be set up'));
  expect(unexplained).toEqual([]);
  await agent.end();
});

test('a new session is stored at its first prompt, and a loaded one at once', async ({ world, hermes }) => {
  install(world, {
    'acp_adapter/session': `from types import SimpleNamespace
class SessionManager:
    stored = []
    def create_session(self, session_id): self.save_session(session_id)
    def save_session(self, session_id): self._persist(SimpleNamespace(session_id=session_id))
    def _persist(self, state): self.stored.append(state.session_id)`,
    'acp_adapter/server': `from acp_adapter.session import SessionManager
class HermesACPAgent:
    session_manager = SessionManager()
    def on_connect(self, connection): pass
    async def handle(self, method, params, is_notification):
        manager = self.session_manager
        if method == 'session/new': manager.create_session(params['sessionId'])
        if method == 'save': manager.save_session(params['sessionId'])
        return {'stored': manager.stored}
make = HermesACPAgent`,
  });
  const { agent, initialized } = await hermes.startAgent(world.project, signal);
  await initialized;
  const after = (method: string, sessionId: string) => agent.peer.request(method, { sessionId, prompt: [] });
  expect(await after('session/new', 'new')).toEqual({ stored: [] });
  expect(await after('save', 'new')).toEqual({ stored: [] });
  expect(await after('save', 'loaded')).toEqual({ stored: ['loaded'] });
  expect(await after('session/prompt', 'new')).toEqual({ stored: ['loaded', 'new', 'new'] });
  expect(await after('save', 'new')).toEqual({ stored: ['loaded', 'new', 'new', 'new'] });
  await agent.end();
});

test("inside a gateway's viewer it changes nothing", async ({ world, hermes }) => {
  const server = `${MODULES['acp_adapter/server']}\nclass GatewayACPAgent(HermesACPAgent): pass\nmake = GatewayACPAgent`;
  install(world, { 'acp_adapter/server': server });
  const { agent, initialized } = await hermes.startAgent(world.project, signal);
  await initialized.finally(() => agent.end());
  expect(agent.extension.status).toEqual({
    type: 'off',
    reason: 'This Hermes runs its chats where the extension cannot reach them.',
  });
});

test.for([
  ['is killed', 'kill -9 $$', 'stopped unexpectedly (SIGKILL)'],
  ['fails', 'echo "ImportError: no such name" >&2; exit 1', 'ImportError: no such name'],
] as const)('where it %s at its start, plain Hermes gets the prompt, once', async ([, script, reason], { world }) => {
  world.extend(script);
  const app = new Headless(world);
  await app.ask('Hi');
  expect([app.lines, world.prompts()]).toEqual([['Hi → You said: Hi'], ['Hi']]);
  expect(app.view.session.extension).toEqual({ type: 'off', reason: expect.stringContaining(reason) });
  await app.quit();
});
