// The stand-in's gateway, over plain ACP. What these tests expect was read from Hermes's source, and never seen in a run.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { describe, expect } from 'vitest';
import { AcpClient, selected } from '../../support/acp-client';
import { test as base } from '../../support/unit';
import { exchanges, isAlive, type World } from '../../support/world';

const FORMS = { elicitation: { form: {} } };
const MASKED = { _meta: { hermes: { maskedPrompts: true } } };
const CANCELLED = { outcome: { outcome: 'cancelled' } };

/** Starts a viewer that holds its requests, on that session or a new one. */
type View = (sessionId?: string, capabilities?: object) => Promise<AcpClient>;

const test = base.extend<{ start: () => AcpClient; view: View }>({
  start: async ({ world }, use) => {
    world.use('gateway');
    const started: AcpClient[] = [];
    await use(() => {
      started.push(Object.assign(new AcpClient(world), { holdsRequests: true }));
      return started.at(-1)!;
    });
    await Promise.all(started.map((viewer) => viewer.kill()));
  },
  view: ({ start }, use) =>
    use(async (sessionId, capabilities = {}) => {
      const viewer = Object.assign(start(), { capabilities });
      await viewer.open(sessionId);
      return viewer;
    }),
});

const stored = (world: World, id: string) => world.rows(id).map(({ role, content }) => `${role}: ${content}`);
const states = (world: World) => world.admissions().map(({ status, outcome }) => outcome ?? status);

async function request(viewer: AcpClient, index = 0) {
  await expect.poll(() => viewer.asked.length).toBeGreaterThan(index);
  return viewer.asked[index]!;
}

const setOption = (viewer: AcpClient, configId: string, value: string) =>
  viewer.request('session/set_config_option', { sessionId: viewer.sessionId, configId, value });

describe('the daemon', () => {
  test('starts at the first session call, in a session of its own, once for two viewers', async ({ world, start }) => {
    const [first, second] = [start(), start()];
    const greetings = await Promise.all([first, second].map((viewer) => viewer.request('initialize', {})));
    expect(greetings[0]).toMatchObject({ result: { agentInfo: { version: '0.0.0' } } });
    expect(world.received('gateway')).toEqual([]);

    await Promise.all([first.open(), second.open()]);
    const running = () => world.received('gateway').filter(({ pid }) => isAlive(pid));
    const pid = world.gatewayPid()!;
    await expect
      .poll(running)
      .toMatchObject([
        { pid, argv: ['gateway', 'run', '--quiet', '--idle-exit'], env: { HERMES_GATEWAY_DETACHED: '1' } },
      ]);
    expect(Number(execFileSync('ps', ['-o', 'pgid=', '-p', String(pid)]))).toBe(pid);
    expect([first.sessionId, world.agents().length]).toEqual([expect.stringMatching(/^local-/), 2]);
  });

  test.for(['the world is removed', 'its home is gone'])('ends when %s', async (how, { world, view }) => {
    await view();
    const pid = world.gatewayPid()!;
    expect(isAlive(pid)).toBe(true);
    if (how === 'its home is gone') rmSync(world.hermesHome, { recursive: true, maxRetries: 5 });
    else world.remove();
    await expect.poll(() => isAlive(pid)).toBe(false);
  });

  test('that cannot start leaves its reason in the error and the log', async ({ world, start }) => {
    world.faults({ gatewayFails: 'ImportError: no module named aiohttp' });
    const viewer = start();
    expect((await viewer.open()).error?.data?.details).toMatch(
      /^Gateway could not start: .* status 1 .*:\n {2}ImportError.*\nFull log: /,
    );
    expect(world.read('.hermes/logs/gateway-stdio.log')).toContain('aiohttp');
    world.faults({});
    expect((await viewer.open()).error).toBeUndefined();
  });

  test('that is killed loses its turn, which blocks the chat until it is discarded', async ({ world, view }) => {
    const viewer = await view();
    const lost = viewer.prompt('a #silent');
    await expect.poll(() => world.model.prompts()).toHaveLength(1);
    await world.killGateway();
    expect((await lost).ending).toMatch(/^Gateway disconnected; turn outcome is unknown/);

    expect((await viewer.prompt('kept')).ending).toMatch(/^unknown_execution: .*\(your input is accepted and kept\)/);
    expect((await viewer.prompt('refused')).ending).toMatch(/^unknown_execution: .*\(nothing was submitted\)/);
    expect(states(world)).toEqual(['unknown', 'queued']);

    const discard = `/discard ${world.admissions()[0]!.id}`;
    const other = await view(viewer.sessionId);
    expect(other.said()).toMatch(new RegExp(`^do not resend accepted input; .* Send \`${discard}\` here`));
    expect((await other.prompt(discard)).said).toMatch(/^Discarded the lost turn/);
    await expect.poll(() => states(world)).toEqual(['interrupted', 'completed']);
    expect(world.model.prompts()).toEqual(['a #silent', 'kept']);
  });
});

describe('a turn', () => {
  test('goes on without its viewer, and the next one sees the rest with no prompt', async ({ world, view }) => {
    world.faults({ turns: { Go: [{ say: 'Begun.' }, { until: 'end' }, { say: 'Ended.' }] } });
    const first = await view();
    void first.prompt('Go');
    await expect.poll(() => first.said()).toBe('Begun.');
    first.leave();
    await expect.poll(() => world.agents()).toEqual([]);

    const second = await view(first.sessionId);
    second.cancel();
    await second.prompt('/version');
    expect(states(world)).toEqual(['started']);
    world.release('end');
    await expect.poll(() => second.said()).toMatch(/Ended\.$/);
    expect([states(world), second.updatesOf('user_message_chunk')]).toEqual([['completed'], []]);
  });

  test("has a message id that a tool renews, and Hermes's own words have none", async ({ world, view }) => {
    const viewer = await view();
    await viewer.prompt('#tools');
    await viewer.prompt('/version');
    const ids = new Set(viewer.updatesOf('agent_message_chunk').map(({ messageId }) => messageId));
    expect([...ids]).toEqual([expect.any(String), expect.any(String), undefined]);
    const rows = world.query('SELECT tool_call_id AS toolCallId FROM messages WHERE tool_call_id NOT NULL');
    expect([viewer.updatesOf('tool_call'), viewer.updatesOf('tool_call_update')]).toMatchObject([rows, rows]);
  });

  test('queues behind another, and Stop reaches only the latest prompt', async ({ world, view }) => {
    const viewer = await view();
    void viewer.prompt('a #silent');
    const second = viewer.prompt('b');
    viewer.cancel();
    expect(await second).toMatchObject({ ending: 'cancelled', said: '' });
    viewer.cancel();
    await viewer.prompt('/version');
    expect(states(world)).toEqual(['started', 'cancelled']);
  });

  test('that is stopped in a tool fails its card, and leaves the next prompt alone', async ({ world, view }) => {
    const viewer = await view();
    const stopped = viewer.prompt('#wait600');
    await expect.poll(() => viewer.updatesOf('tool_call')).toHaveLength(1);
    viewer.cancel();
    expect((await stopped).ending).toBe('cancelled');
    expect(viewer.updatesOf('tool_call_update')).toMatchObject([{ status: 'failed' }]);
    viewer.cancel();
    expect(await viewer.prompt('b')).toMatchObject({ ending: 'end_turn', said: 'You said: b' });
    expect([states(world), world.model.prompts()]).toEqual([
      ['interrupted', 'completed'],
      ['#wait600', 'b'],
    ]);
  });

  test('that fails gives its cause as a reply and an error, and the chat goes on', async ({ world, view }) => {
    const viewer = await view();
    const said = expect.stringMatching(
      /^Custom endpoint rejected your API key[^]*Provider said: HTTP 401[^]*not processed/,
    );
    expect(await viewer.prompt('#status401')).toEqual({ ending: 'admitted_turn_failed', said });
    world.faults({ needsModel: true });
    expect((await viewer.prompt('a')).said).toContain('not connected to any AI provider yet');
    world.faults({});
    await viewer.prompt('b');
    expect(states(world)).toEqual(['failed', 'failed', 'completed']);
  });

  test('takes guidance from its own viewer, where from another it is a prompt', async ({ world, view }) => {
    const own = await view();
    const other = await view(own.sessionId);
    const turn = own.prompt('#risky');
    const asked = await request(own);
    expect((await own.prompt('/steer mine')).said).toMatch(/^⏩ Steer queued/);
    const queued = other.prompt('/steer theirs');
    await expect.poll(() => states(world)).toEqual(['started', 'queued']);
    asked.answer(selected('allow_once'));
    await Promise.all([turn, queued]);
    expect(world.model.prompts()).toEqual(['#risky', 'theirs']);
    expect(world.query("SELECT content FROM messages WHERE display_kind = 'steer'")).toEqual([
      { content: expect.stringContaining('\nmine\n') },
    ]);
  });

  test('begins by itself when subagents finish', async ({ world, view }) => {
    const viewer = await view();
    await viewer.prompt('#delegate1');
    await expect.poll(() => viewer.said()).toMatch(/The work is back\.$/);
    expect(world.query('SELECT role, display_kind FROM messages WHERE display_kind NOT NULL')).toEqual([
      { role: 'user', display_kind: 'async_delegation_complete' },
    ]);
  });
});

describe('a request', () => {
  test('outlasts `cancelled`, is asked again before a load answers, and ends in silence', async ({ world, view }) => {
    const first = await view();
    const turn = first.prompt('#risky');
    (await request(first)).answer(CANCELLED);
    await expect
      .poll(() => first.updatesOf('tool_call_update'))
      .toMatchObject([{ toolCallId: 'perm-check-1', status: 'failed' }]);

    const [second, third] = [await view(first.sessionId), await view(first.sessionId)];
    second.asked[0]!.answer(selected('allow_once'));
    await turn;
    third.asked[0]!.answer(selected('deny'));
    await third.prompt('/version');
    expect(JSON.parse(world.rows(first.sessionId)[2]!.content!)).toMatchObject({ exit_code: 0 });
    expect(third.updatesOf('tool_call_update')).toMatchObject([{ toolCallId: expect.stringMatching(/^call_/) }]);
  });

  test('that nobody answers expires as a denial', async ({ world, view }) => {
    world.faults({ permissionMs: 1 });
    const viewer = await view();
    await viewer.prompt('#risky');
    expect(viewer.updatesOf('tool_call_update')).toMatchObject([
      { toolCallId: expect.stringMatching(/^call_/), status: 'failed' },
    ]);
  });

  test('for an answer is a form, or a permission for a client without forms', async ({ world, view }) => {
    const viewer = await view(undefined, FORMS);
    const plain = await view(viewer.sessionId);
    const cases = [
      [
        '#ask',
        { type: 'string', enum: ['Red (Recommended)', 'Green', 'Blue'] },
        { action: 'accept', content: { answer: 'Teal' } },
      ],
      ['#askopen', { type: 'string' }, { action: 'decline' }],
      ['#askmany', { type: 'array' }, { action: 'accept', content: { answer: ['Lint', 'Tests'] } }],
    ] as const;
    for (const [index, [text, answer, result]] of cases.entries()) {
      const turn = viewer.prompt(text);
      const asked = await request(viewer, index);
      expect(asked).toMatchObject({
        method: 'elicitation/create',
        params: { requestedSchema: { properties: { answer } } },
      });
      asked.answer(result);
      await turn;
    }
    const turn = viewer.prompt('#ask');
    (await request(plain, 3)).answer(selected('choice-1'));
    await turn;
    const answers = world.rows(viewer.sessionId).filter(({ role }) => role === 'tool');
    expect(answers.map(({ content }) => JSON.parse(content!).user_response)).toEqual([
      'Teal',
      '',
      ['Lint', 'Tests'],
      'Green',
    ]);
  });

  test('for a password goes only to clients that offer it, and is withdrawn from the rest', async ({ world, view }) => {
    const plain = await view();
    const [first, second] = [await view(plain.sessionId, MASKED), await view(plain.sessionId, MASKED)];
    const turn = plain.prompt('#sudo');
    (await request(first)).answer({ action: 'accept', values: { value: 'hunter2' } });
    await turn;
    await request(second, 1);
    expect([plain, first, second].map(({ asked }) => asked.map(({ method }) => method))).toEqual([
      [],
      ['_hermes/masked_prompt'],
      ['_hermes/masked_prompt', '_hermes/masked_prompt_cancel'],
    ]);
    expect(stored(world, plain.sessionId)[2]).toBe('tool: {"output":"ok","exit_code":0}');
  });
});

describe('a chat', () => {
  test('from the CLI is adopted in place by any id of its chain, and a messaging chat is not', async ({
    world,
    start,
  }) => {
    world.seedChain('cli', [exchanges(1), ['Later', 'Yes']], 'Old');
    world.db.sqlite.exec("UPDATE sessions SET source = 'cli', created_source = NULL");
    world.seed('bot', exchanges(1), { source: 'telegram' });
    const viewer = start();
    for (const id of ['bot', 'missing']) expect((await viewer.open(id)).error?.data?.details).toBe('not_found');
    const before = world.rows('cli-1');
    await viewer.open('cli');
    expect(viewer.said()).toBe('Yes');
    await viewer.prompt('More');
    expect(world.rows('cli-1')).toMatchObject([...before, { content: 'More' }, { content: 'You said: More' }]);
    expect(world.query("SELECT source, created_source FROM sessions WHERE id = 'cli-1'")).toEqual([
      { source: 'local', created_source: 'cli' },
    ]);
  });

  test('has options that other viewers hear of, and that a turn refuses or defers', async ({ world, view }) => {
    const viewer = await view();
    const other = await view(viewer.sessionId);
    await setOption(viewer, 'edit_approval_policy', 'session');
    const { result } = await setOption(viewer, 'reasoning_effort', 'low');
    expect(result?.configOptions?.map(({ currentValue }) => currentValue)).toEqual([
      'session',
      'custom:scripted',
      'low',
    ]);
    await expect.poll(() => other.updates.at(-1)).toEqual({ sessionUpdate: 'config_option_update', ...result });
    expect(other.updatesOf('current_mode_update')).toMatchObject([{ currentModeId: 'dont_ask' }]);
    expect((await setOption(viewer, 'reasoning_effort', 'huge')).error?.data?.details).toBe('invalid_params');

    const turn = viewer.prompt('#risky');
    const asked = await request(viewer);
    const { error } = await setOption(viewer, 'reasoning_effort', 'high');
    await setOption(viewer, 'model', 'custom:scripted-large');
    expect(error?.message).toContain('changes apply when the session is idle');
    expect(viewer.said()).toBe(`${error?.message}\nscripted-large applies from your next message.\n`);
    asked.answer(selected('deny'));
    await turn;
    await viewer.prompt('Next');
    expect(world.model.calls().map(({ model }) => model)).toEqual(['scripted', 'scripted', 'scripted-large']);
  });

  test('asks before it switches to a guarded model', async ({ view }) => {
    const viewer = await view();
    const answers = [];
    for (const [index, optionId] of ['deny', 'allow_once'].entries()) {
      const switching = setOption(viewer, 'model', 'custom:scripted-costly');
      (await request(viewer, index)).answer(selected(optionId));
      const { result, error } = await switching;
      answers.push(error?.data?.details ?? result?.configOptions?.[1]?.currentValue);
    }
    expect(answers).toEqual(['model_switch_cancelled', 'custom:scripted-costly']);
  });

  test('is rewound by /undo and /retry, and named by /title', async ({ world, view }) => {
    world.seed('a', exchanges(3));
    const viewer = await view('a');
    expect((await viewer.prompt('/undo')).said).toBe('Undid 1 turn (2 message(s)).\nRemoved message: Question 2\n');
    expect((await viewer.prompt('/retry')).said).toBe('You said: Question 1');
    expect(world.rows('a').map(({ id }) => id)).toEqual([1, 2, 7, 8]);
    await viewer.prompt('/title Plans');
    expect(viewer.updatesOf('session_info_update').at(-1)?.title).toBe('Plans');
    expect(world.query('SELECT title, rewind_count FROM sessions')).toEqual([{ title: 'Plans', rewind_count: 2 }]);
  });

  test('is compacted in place, and still shows each message once and in order', async ({ world, view }) => {
    world.seed('a', exchanges(10));
    expect((await (await view('a')).prompt('/compress')).said).toBe('Context compressed.\n');
    const shown = world.query<{ content: string }>(
      'SELECT content, max(id) FROM messages WHERE active OR compacted GROUP BY display_order ORDER BY display_order',
    );
    expect(shown.map(({ content }) => content)).toEqual(
      exchanges(10).toSpliced(12, 0, expect.stringContaining('CONTEXT COMPACTION')),
    );
    expect(world.rows('a')).toHaveLength(12);
  });

  test('gives its later rows to a child after /reset, under the same ACP id', async ({ world, view }) => {
    world.seed('a', exchanges(1));
    const viewer = await view('a');
    await viewer.prompt('/reset');
    await viewer.prompt('b');
    const [child] = world.query<{ id: string }>("SELECT id FROM sessions WHERE model_config ->> '_reset_from' = 'a'");
    expect([world.rows('a').length, stored(world, child!.id)]).toEqual([2, ['user: b', 'assistant: You said: b']]);
    await world.killGateway();
    expect((await view('a')).said()).toBe('You said: b');
  });
});
