// The stand-in as a release after 0.20 that runs its own turns. What these tests expect was read from Hermes's source.
import { expect } from 'vitest';
import { AcpClient, embedStandIn } from '../../support/acp-client';
import { useHermes } from '../../support/any-hermes';
import { test as base } from '../../support/unit';
import { exchanges, type World } from '../../support/world';

const test = base.extend<{ agent: AcpClient }>({
  agent: async ({ world }, use) => {
    world.use('later');
    const agent = new AcpClient(world, embedStandIn(world, 'later'));
    await agent.open();
    await use(agent);
    await agent.kill();
  },
});

const kinds = (world: World) =>
  world
    .query<{ kind: string }>('SELECT coalesce(display_kind, role) AS kind FROM messages WHERE active ORDER BY id')
    .map(({ kind }) => kind);

/** Leaves a turn waiting for a permission. */
async function pause(agent: AcpClient) {
  agent.holdsRequests = true;
  const turn = agent.prompt('#risky');
  await expect.poll(() => agent.asked).toHaveLength(1);
  return () => (agent.asked[0]!.answer({ outcome: { outcome: 'cancelled' } }), turn);
}

base(
  'as a program it needs a provider, has no row before a message, and ends its session on leaving',
  async ({ world, onTestFinished }) => {
    expect((await useHermes(world, 'later')).version).toBe('0.22.2');
    world.faults({ needsModel: true });
    const agent = new AcpClient(world);
    onTestFinished(() => agent.kill());
    expect((await agent.open()).error?.data?.details).toMatch(/^Hermes is not connected to any AI provider yet/);
    world.faults({});
    await agent.open();
    const sessions = () => world.query('SELECT cwd, end_reason FROM sessions');
    expect(sessions()).toEqual([]);
    await agent.prompt('one');
    agent.leave();
    await expect.poll(sessions).toEqual([{ cwd: world.project, end_reason: 'acp_disconnect' }]);
  },
);

test("a card has its tool's name and always closes, and a tool or a new turn renews the message id", async ({
  agent,
}) => {
  for (const text of ['#tools', '#edit', '/version']) await agent.prompt(text);
  const cards = agent.updatesOf('tool_call');
  expect(cards.map(({ title }) => title).slice(0, 3)).toEqual([
    'read_file: notes.txt',
    'search_files: beta',
    'terminal: echo ok',
  ]);
  expect(new Set(agent.updatesOf('tool_call_update').map(({ toolCallId }) => toolCallId))).toEqual(
    new Set([...cards.map(({ toolCallId }) => toolCallId), 'edit-approval-1', 'edit-approval-2']),
  );
  const ids = new Set(agent.updatesOf('agent_message_chunk').map(({ messageId }) => messageId));
  expect([...ids]).toEqual([...Array(3).fill(expect.any(String)), undefined]);
});

test('a failed turn is explained in a reply and closed by a row, so the next prompt stays apart', async ({
  world,
  agent,
}) => {
  const said = expect.stringMatching(
    /^Custom endpoint rejected your API key.*\n\nProvider said: HTTP 401: Incorrect API key provided$/,
  );
  expect(await agent.prompt('#status401')).toEqual({ ending: 'end_turn', said });
  await agent.prompt('b');
  expect([kinds(world), world.model.prompts()]).toEqual([
    ['user', 'failed_turn', 'user', 'assistant'],
    ['#status401', 'b'],
  ]);
});

test('a Stop in a tool jams nothing, and the stopped prompt is put before the next', async ({ world, agent }) => {
  const stopped = agent.prompt('#wait600');
  await expect.poll(() => agent.updatesOf('tool_call')).toHaveLength(1);
  agent.cancel();
  expect([(await stopped).ending, (await agent.prompt('b')).said]).toEqual(['cancelled', 'You said: b']);
  expect(world.model.prompts()[1]).toBe('#wait600\n\nUser correction/guidance after interrupt: b');
});

test('a Stop that finds it idle ends the subagents, and swallows one prompt without a word', async ({
  world,
  agent,
}) => {
  await agent.prompt('#delegate600');
  agent.cancel();
  await expect.poll(() => world.query("SELECT 1 FROM sessions WHERE source = 'subagent' AND ended_at")).toHaveLength(2);
  expect(await agent.prompt('a')).toMatchObject({ ending: 'end_turn', said: '' });
  expect((await agent.prompt('b')).said).toBe('You said: b');
});

test('during a turn it refuses to reset or switch, guidance gets a row, and `cancelled` denies', async ({
  world,
  agent,
}) => {
  const cancel = await pause(agent);
  expect((await agent.prompt('/reset')).said).toMatch(/^⏳ Session is busy; \/reset only works/);
  const { error } = await agent.request('session/set_model', { sessionId: agent.sessionId, modelId: 'custom:other' });
  expect(error?.message).toMatch(/^Session is busy/);
  await agent.prompt('/steer be brief');
  await cancel();
  expect(kinds(world)).toEqual(['user', 'assistant', 'tool', 'steer', 'assistant']);
  expect(world.rows(agent.sessionId)[2]!.content).toContain('BLOCKED');
});

test('a load renumbers rows but keeps their uids, and only a full context is compacted in place', async ({
  world,
  agent,
}) => {
  world.seed('a', exchanges(10));
  const uids = () => world.query('SELECT message_uid FROM messages ORDER BY id');
  const seeded = uids();
  await agent.open('a');
  expect([uids(), world.rows('a')[0]!.id]).toEqual([seeded, 21]);

  const flags = () => world.query('SELECT active, compacted, count(*) AS rows FROM messages GROUP BY 1, 2');
  await agent.prompt('#full');
  const compacted = [
    { active: 0, compacted: 0, rows: 8 },
    { active: 0, compacted: 1, rows: 13 },
    { active: 1, compacted: 0, rows: 12 },
  ];
  expect(flags()).toEqual(compacted);
  for (const text of ['/compress', '/reset']) await agent.prompt(text);
  expect(flags()).toEqual(compacted);
});
