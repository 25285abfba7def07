// What Hermes does to its rows, asserted over plain ACP. The same tests run on the stand-in and on a real Hermes, which
// is what keeps the stand-in true.
import { describe, expect } from 'vitest';
import { minorOf } from '#main/hermes/quirks';
import { AcpClient, embedStandIn, type RunningAgent, spawnAgent } from '../../support/acp-client';
import { type HermesChoice, STAND_IN_RELEASES, useHermes } from '../../support/any-hermes';
import { test as base } from '../../support/unit';
import type { World } from '../../support/world';

const GUIDANCE = 'User correction/guidance after interrupt: ';
const JAM = "'NoneType' object has no attribute 'startswith'";
const CUT_OFF = expect.stringMatching(/^user: \[System: The previous response was cut off/);
const SUMMARY = /\[CONTEXT COMPACTION[^]*A side answer[^]*--- END OF CONTEXT SUMMARY/;

/** A real Hermes waits minutes for a locked database. The limit only ends a hung test. */
const LOCKED_TURN_LIMIT_MS = 400_000;

const exchanges = (...prompts: string[]) =>
  prompts.flatMap((text) => [`user: ${text}`, `assistant: You said: ${text}`]);
const questions = (count: number) => Array.from({ length: count }, (_, index) => `q${index}`);

/** One session, across the processes that hold it. */
class Chat {
  agent: AcpClient;
  /** Stated apart from the stand-in's own table of habits, so that a mistake there fails a test. */
  readonly minor: number;
  readonly compact: string;

  constructor(
    readonly world: World,
    version: string,
    private readonly start: () => RunningAgent,
  ) {
    this.agent = new AcpClient(world, start());
    this.minor = minorOf(version);
    this.compact = this.minor >= 20 ? '/compress' : '/compact';
  }

  async send(...prompts: string[]) {
    for (const text of prompts) await this.agent.prompt(text);
  }

  async restart() {
    const { sessionId } = this.agent;
    await this.agent.kill();
    this.agent = new AcpClient(this.world, this.start());
    await this.agent.open(sessionId);
  }

  /** Cancels the prompt once the count has risen. */
  async stop(text: string, count: () => number) {
    const before = count();
    const answer = this.agent.prompt(text);
    await expect.poll(count, { interval: 10 }).toBeGreaterThan(before);
    this.agent.cancel();
    return answer;
  }

  stopMidReply(text: string) {
    return this.stop(text, () => this.agent.said().length);
  }

  stopUnanswered(text: string) {
    return this.stop(text, () => this.world.model.calls().length);
  }

  rows() {
    return this.world.rows(this.agent.sessionId);
  }

  stored() {
    return this.rows().map(({ role, content }) => `${role}: ${content}`);
  }

  times() {
    return this.rows().map(({ timestamp }) => timestamp);
  }
}

function habits(choice: HermesChoice) {
  const test = base.extend<{ chat: Chat }>({
    chat: async ({ world }, use) => {
      const hermes = await useHermes(world, choice);
      const chat = new Chat(world, hermes.version, () =>
        choice === 'real' ? spawnAgent(world) : embedStandIn(world, choice),
      );
      await chat.agent.open();
      await use(chat);
      await chat.agent.kill();
      hermes.stop();
    },
  });

  test('the first turn brings a title, numbered if another chat has it', async ({ chat, world, skip }) => {
    skip(chat.minor < 19, 'it makes no titles on the scripted model');
    const { agent } = chat;
    const announced = () => agent.updatesOf('session_info_update').flatMap(({ title }) => title ?? []);
    await chat.send('one');
    await expect.poll(announced).toEqual(['A side answer']);
    await agent.open();
    await chat.send('two');
    await expect.poll(announced).toEqual(['A side answer', 'A side answer #2']);
    expect(world.query('SELECT title FROM sessions ORDER BY started_at')).toEqual(
      announced().map((title) => ({ title })),
    );
  });

  test('a load gives every row a new id and keeps its time, as does a fork', async ({ chat, world }) => {
    await chat.send('one', 'two');
    const before = chat.rows();
    await chat.restart();
    const renumbered = before.map((row) => ({ ...row, id: expect.toSatisfy((id) => id > before.at(-1)!.id) }));
    expect([chat.stored(), chat.rows()]).toEqual([exchanges('one', 'two'), renumbered]);

    const params = { sessionId: chat.agent.sessionId, cwd: world.project, mcpServers: [] };
    const { result } = await chat.agent.request('session/fork', params);
    expect(world.rows(result!.sessionId!)).toEqual(renumbered);
  });

  test('a failed prompt leaves only its own row, which is later joined to the next', async ({ chat, world }) => {
    expect(await chat.agent.prompt('a #status403')).toEqual({
      ending: 'end_turn',
      said: 'HTTP 403: This model is not offered in your region',
    });
    await chat.send('b');
    const apart = ['user: a #status403', ...exchanges('b')];
    expect([chat.stored(), world.model.lastSeen()]).toEqual([apart, ['user: a #status403\n\nb']]);

    const [first, second, reply] = chat.times();
    await chat.restart();
    expect([chat.stored(), chat.times()]).toEqual(
      chat.minor >= 19
        ? [
            ['user: a #status403\n\nb', 'assistant: You said: b'],
            [first, reply],
          ]
        : [apart, [first, second, reply]],
    );
  });

  test('long output is cut on the wire and whole in its row, and each call has a row', async ({ chat }) => {
    const output = Array.from({ length: 100 }, (_, index) => `line ${index + 1} of the output`).join('\n');
    expect((await chat.agent.prompt('#loud100')).said).toBe('\n\nIt printed a lot.');
    const text = `terminal result\n- **output:** ${output.slice(0, 400)}\n... (2191 chars total, truncated)\n- **exit_code:** 0`;
    expect(chat.agent.updatesOf('tool_call_update')).toMatchObject([{ content: [{ content: { text } }] }]);
    expect(JSON.parse(chat.rows()[2]!.content!)).toMatchObject({ output, exit_code: 0 });

    await chat.send('#many3');
    expect(
      chat
        .rows()
        .slice(4)
        .map(({ role }) => role)
        .join(),
    ).toBe(`user,${'assistant,tool,'.repeat(3)}assistant`);
  });

  test('replies to a verification nudge are glued on the wire, and a load keeps only the last', async ({
    chat,
    world,
  }) => {
    const replies = ['Done.', '## Verification\n\nThis project has no tests.', 'Nothing is left to check.'];
    const rows = replies.map((text) => `assistant: ${text}`);
    expect((await chat.agent.prompt('#verify')).said).toBe(`\n\n${replies.join('')}`);
    expect(world.model.lastSeen().at(-1)).toMatch(/^user: \[System: You edited/);
    expect(chat.stored().slice(3)).toEqual(chat.minor >= 19 ? rows : rows.slice(2));
    await chat.restart();
    expect(chat.stored().slice(3)).toEqual(rows.slice(2));
  });

  test("a broken stream leaves a note in the user's name, or after nudges the prompt again", async ({ chat }) => {
    const around = (note: unknown) => [
      'user: #broken',
      'assistant: The first half arrives,',
      note,
      'assistant: and then the second.',
    ];
    expect((await chat.agent.prompt('#broken')).said).toBe('The first half arrives, and then the second.');
    expect([chat.stored(), chat.rows()[1]!.finish_reason]).toEqual([around(CUT_OFF), 'length']);

    await chat.send('#verify', '#broken');
    expect(chat.stored().slice(-4)).toEqual(around(chat.minor >= 19 ? 'user: #broken' : CUT_OFF));
  });

  test('a Stop stores half a reply, and 0.20 puts the stopped prompt before the next one', async ({ chat, world }) => {
    const { ending, said } = await chat.stopMidReply('Count #slow2000');
    expect([ending, chat.stored()]).toEqual(['cancelled', ['user: Count #slow2000', `assistant: ${said.trim()}`]]);

    await chat.send('/version', 'Never mind', 'Next');
    const sent = chat.minor >= 20 ? `Count #slow2000\n\n${GUIDANCE}Never mind` : 'Never mind';
    expect(world.model.prompts()).toEqual(['Count #slow2000', sent, 'Next']);
    expect(chat.stored().slice(2)).toEqual([`user: ${sent}`, 'assistant: You said: Never mind', ...exchanges('Next')]);
  });

  test('a Stop before any word stores only the prompt, which a steer takes up and a restart forgets', async ({
    chat,
  }) => {
    expect(await chat.stopUnanswered('a #silent')).toMatchObject({ ending: 'cancelled', said: '' });
    expect(chat.stored()).toEqual(['user: a #silent']);
    await chat.send('/steer b');
    expect(chat.stored()[1]).toBe(`user: a #silent\n\n${GUIDANCE}b`);

    await chat.stopUnanswered('c #silent');
    await chat.restart();
    await chat.send('d');
    expect(chat.stored().slice(-3)).toEqual(['user: c #silent', ...exchanges('d')]);
  });

  test('a Stop during a tool fails the prompt and jams the session', async ({ chat }) => {
    const { ending } = await chat.stop('#wait600', () => chat.agent.updatesOf('tool_call').length);
    expect([ending, chat.stored().at(-1)]).toEqual([JAM, 'assistant: Operation interrupted.']);
    expect((await chat.agent.prompt('Next')).said).toBe('Queued for the next turn. (1 queued)');
  });

  test('a cancel that finds the agent idle fails the next prompt and jams the session', async ({ chat, world }) => {
    await chat.send('one');
    chat.agent.cancel();
    expect((await chat.agent.prompt('two')).ending).toBe(JAM);
    expect((await chat.agent.prompt('three')).said).toBe('Queued for the next turn. (1 queued)');
    expect([chat.stored(), world.model.prompts()]).toEqual([[...exchanges('one'), 'user: two'], ['one']]);
  });

  test('a reset after a turn is undone by the next load, and one before any turn erases', async ({ chat, world }) => {
    await chat.send('one', '/reset', 'two');
    expect([chat.stored(), world.model.lastSeen()]).toEqual([exchanges('one', 'two'), ['user: two']]);
    await chat.restart();
    await chat.send('three');
    expect(world.model.lastSeen()).toEqual([...exchanges('one', 'two'), 'user: three']);

    await chat.restart();
    expect((await chat.agent.prompt('/reset')).said).toBe('Conversation history cleared.');
    expect(chat.stored()).toEqual([]);
  });

  test('a compaction after a turn changes no row, and one before any turn erases the middle', async ({
    chat,
    world,
  }) => {
    const all = questions(10);
    await chat.send(...all.slice(0, 9));
    expect((await chat.agent.prompt(chat.compact)).said).toMatch(/^Context compressed: 18 -> 12 messages/);
    await chat.send('q9');
    expect([chat.stored(), world.model.lastSeen().length]).toEqual([exchanges(...all), 13]);

    const times = chat.times();
    await chat.restart();
    await chat.send(chat.compact);
    const tail = exchanges(...all.slice(6));
    expect(chat.stored()).toEqual([...exchanges('q0'), 'user: q1', expect.stringMatching(SUMMARY), ...tail]);
    expect(chat.rows()[3]!.role).toBe('assistant');
    expect(chat.times()).toEqual([
      ...times.slice(0, 3),
      expect.toSatisfy((at) => at > times.at(-1)!),
      ...times.slice(-8),
    ]);

    await chat.send(chat.compact);
    const opening = chat.minor >= 20 ? /^user: \[CONTEXT COMPACTION[^]*---\n\nq6$/ : /^assistant: \[CONTEXT COMPACTION/;
    expect(chat.stored()).toEqual([expect.stringMatching(opening), ...tail.slice(chat.minor >= 20 ? 1 : 0)]);
  });

  test("a short chat's summary shares a row with a reply, and the other spelling is no command", async ({ chat }) => {
    await chat.send(...questions(4));
    const times = chat.times();
    await chat.restart();
    await chat.send(chat.compact);
    const shared = expect.stringMatching(
      /^assistant: \[PRIOR CONTEXT.*\nYou said: q2\n\n\[END OF PRIOR.*\n\n\[CONTEXT COMP/,
    );
    expect(chat.stored()).toEqual([...exchanges('q0'), 'user: q1', shared, ...exchanges('q3')]);
    expect(chat.times()).toEqual([...times.slice(0, 3), ...times.slice(5)]);

    const offered = () => chat.agent.updatesOf('available_commands_update').at(-1)?.availableCommands ?? [];
    await expect
      .poll(() => offered().flatMap(({ name }) => (name.startsWith('comp') ? `/${name}` : [])))
      .toEqual([chat.compact]);
    const other = chat.minor >= 20 ? '/compact' : '/compress';
    expect((await chat.agent.prompt(other)).said).toBe(`You said: ${other}`);
  });

  test("a switch of model lasts, and stores the process's memory with new times for its turns", async ({
    chat,
    world,
  }) => {
    await chat.send('one');
    await chat.restart();
    await chat.send('two');
    const times = chat.times();
    expect((await chat.agent.prompt('/model scripted-large')).said).toMatch(/^Model switched to: scripted-large\n/);
    const later = expect.toSatisfy((at) => at > times.at(-1)!);
    expect([chat.stored(), chat.times()]).toEqual([exchanges('one', 'two'), [...times.slice(0, 2), later, later]]);

    await chat.restart();
    await chat.send('three', '/reset');
    expect([world.model.calls().at(-1)!.model, chat.stored().length]).toEqual(['scripted-large', 6]);
    await chat.agent.request('session/set_model', { sessionId: chat.agent.sessionId, modelId: 'custom:scripted' });
    expect(chat.stored()).toEqual([]);
  });

  test('subagents finish after the turn, and their reports stay in their own sessions', async ({ chat, world }) => {
    expect((await chat.agent.prompt('#delegate1')).said).toBe('\n\nTwo subagents have it.');
    const sql = "SELECT id FROM sessions WHERE parent_session_id = ? AND source = 'subagent' AND ended_at";
    const ended = () => world.query<{ id: string }>(sql, chat.agent.sessionId);
    await expect.poll(ended).toHaveLength(2);
    expect(ended().map(({ id }) => world.rows(id).at(-1)!.content)).toEqual(['The wait is over.', 'The wait is over.']);

    await chat.send('Next');
    expect(JSON.parse(chat.rows()[2]!.content!)).toMatchObject({ status: 'dispatched', count: 2 });
    expect(world.model.lastSeen().slice(3)).toEqual(['assistant: Two subagents have it.', 'user: Next']);
    expect(chat.agent.said()).toBe('\n\nTwo subagents have it.You said: Next');
  });

  test('a turn under a locked state.db is never stored', { timeout: LOCKED_TURN_LIMIT_MS }, async ({ chat, world }) => {
    await chat.send('one', 'two');
    const unlock = world.lockStateDb();
    const locked = await chat.agent.prompt('three').finally(unlock);
    expect(locked).toMatchObject({ ending: 'end_turn', said: 'You said: three' });
    await chat.send('four');
    expect(world.model.lastSeen()).toContain('user: three');
    expect(chat.stored()).toEqual(exchanges('one', 'two', 'four'));
  });
}

describe.for(STAND_IN_RELEASES)('the stand-in as %s', (release) => habits(release));

const AS_PROGRAMS: HermesChoice[] = process.env.HERMES_BIN ? ['0.20.0', 'real'] : ['0.20.0'];

base.for(AS_PROGRAMS)(
  'as a program, %s tells its version, its process and what the model got',
  async (choice, { world, onTestFinished }) => {
    const hermes = await useHermes(world, choice);
    onTestFinished(() => hermes.stop());
    world.faults({ lockWaitMs: 0 });
    const agent = new AcpClient(world);
    onTestFinished(() => agent.kill());
    const greeting = await agent.request('initialize', { protocolVersion: 1, clientCapabilities: {} });
    expect(greeting).toMatchObject({ result: { agentInfo: { version: hermes.version } } });
    await agent.open();
    await agent.prompt('one');
    expect([world.agents().length, world.model.prompts()]).toEqual([1, ['one']]);
    await agent.kill();
    expect(world.agents()).toEqual([]);
  },
);

if (process.env.HERMES_BIN) describe('real Hermes', () => habits('real'));
else base('real Hermes', ({ skip }) => skip('NOT RUN: set HERMES_BIN to check these habits against a real `hermes`'));
