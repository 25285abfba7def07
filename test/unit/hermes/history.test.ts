import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import type { Hermes } from '#main/hermes/hermes';
import { FailureError } from '#shared/failure';
import { replyText, toolCalls, type Turn } from '#shared/transcript/model';
import { FIXTURES, readRecording, replay } from '../../support/recording';
import { signal, test } from '../../support/unit';
import { exchanges, type World } from '../../support/world';

async function read(hermes: Hermes, sessionId: string): Promise<Turn[]> {
  const pages = (await hermes.history()).pages(sessionId);
  const { turns } = await pages.latest(1000, signal);
  const filled = new Map(turns.map(({ row, turn }) => [row, turn]));
  for await (const batch of pages.toolDetails(turns, signal)) for (const { row, turn } of batch) filled.set(row, turn);
  return [...filled.values()];
}

const told = (turns: Turn[]) =>
  turns.flatMap(({ prompt, parts }) =>
    [prompt?.text ?? [], ...parts.map((part) => (part.type === 'text' ? part.text : `(${part.type})`))].flat(),
  );

const useFixture = (world: World, version: string) =>
  copyFileSync(join(FIXTURES, version, 'state.db'), join(world.hermesHome, 'state.db'));

const sessionOf = (name: string) =>
  readRecording(name).find(({ client }) => client?.method === 'session/prompt')!.client!.params!.sessionId;

const titles = async (hermes: Hermes) =>
  (await (await hermes.history()).list({ limit: 50, automated: false }, signal)).chats.map(({ title }) => title);

const SUMMARY = { role: 'assistant', content: '[CONTEXT SUMMARY]: What went before.' };

const RECORDED = ['0.11.0', '0.12.0', '0.14.0', '0.18.2'].flatMap((version) =>
  ['chat', 'tools', 'resume'].map((name) => [version, `${version}/${name}`]),
);

test.for(RECORDED)('the database of %s matches the recording %s', async ([version, name], { world, hermes }) => {
  useFixture(world, version!);
  const live = (await replay(name!)).turns.filter(({ outcome }) => outcome.type === 'done');
  const stored = await read(hermes, sessionOf(name!));
  expect(stored.map(({ prompt }) => prompt?.text)).toEqual(live.map(({ prompt }) => prompt?.text));
  stored.forEach((turn, index) => {
    // To 0.12 the wire has only the last message of a turn.
    expect(replyText(turn).endsWith(replyText(live[index]!))).toBe(true);
    expect(toolCalls(turn).map(({ kind, title }) => [kind, title])).toEqual(
      toolCalls(live[index]!).map(({ kind, title }) => [kind, title]),
    );
  });
  expect(await titles(hermes)).not.toEqual([]);
});

test('the database closes the calls that the wire left open', async ({ world, hermes }) => {
  useFixture(world, '0.18.2');
  const [tools] = await read(hermes, sessionOf('0.18.2/tools'));
  expect(toolCalls(tools!).map(({ status, exitCode }) => [status, exitCode])).toEqual([
    ['done', undefined],
    ['done', undefined],
    ['done', 0],
    ['failed', 2],
  ]);
  expect((await read(hermes, sessionOf('0.18.2/edits')))[0]!.parts).toMatchObject([
    { status: 'done', diffs: [{ path: expect.stringContaining('notes.txt') }] },
    { status: 'done' },
    {},
  ]);
});

test('guidance in a stored result shows as guidance', async ({ world, hermes }) => {
  useFixture(world, '0.14.0');
  expect((await read(hermes, sessionOf('0.14.0/steer')))[1]!.parts).toContainEqual({
    type: 'guidance',
    text: 'be brief',
  });
});

test('a summary that Hermes merged behind a real message is told apart from it', async ({ world, hermes }) => {
  useFixture(world, '0.18.2');
  const shown = told(await read(hermes, sessionOf('0.18.2/commands')));
  expect(shown.slice(2, 6)).toEqual(['Two', 'You said: Three', '(summary)', '/compress notes']);
});

test('after two compactions and a rewind, each real message shows once', async ({ world, hermes }) => {
  const all = exchanges(8);
  const archive = () => world.db.sqlite.exec('UPDATE messages SET active = 0, compacted = 1 WHERE active');
  const add = (...indexes: (number | typeof SUMMARY)[]) =>
    indexes.forEach((at) =>
      world.db.append('s', typeof at === 'number' ? { role: at % 2 ? 'assistant' : 'user', content: all[at]! } : at),
    );
  world.seed('s', all.slice(0, 8));
  archive();
  add(0, 1, 2, SUMMARY, 6, 7, 8, 9, 10, 11);
  archive();
  add(0, 1, 2, { ...SUMMARY, content: '[CONTEXT SUMMARY]: Later, longer.' }, 10, 11, 12, 13, 14, 15);
  world.db.sqlite.exec('UPDATE messages SET active = 0 WHERE id > (SELECT max(id) - 2 FROM messages)');
  expect(told(await read(hermes, 's'))).toEqual([
    ...all.slice(0, 8),
    '(summary)',
    ...all.slice(8, 12),
    '(summary)',
    ...all.slice(12, 14),
  ]);
});

test('a compression chain is one chat, without its subagent', async ({ world, hermes }) => {
  world.seed('a', ['One', 'Uno'], { at: 100 });
  world.seed('sub', ['Delegated', 'Done'], { at: 150 });
  world.seed('b', [SUMMARY, { role: 'user', content: 'Two' }, { role: 'assistant', content: 'Dos' }], { at: 200 });
  world.seed(
    'c',
    [
      { ...SUMMARY, content: '[CONTEXT SUMMARY]: More.' },
      { role: 'user', content: 'Three' },
    ],
    { at: 300, title: 'Counting' },
  );
  world.db.sqlite
    .exec(`UPDATE sessions SET end_reason = 'compression', ended_at = started_at + 99 WHERE id IN ('a', 'b');
    UPDATE sessions SET parent_session_id = iif(id = 'c', 'b', 'a') WHERE id != 'a'`);
  expect(await titles(hermes)).toEqual(['Counting']);
  expect(told(await read(hermes, 'a'))).toEqual(['One', 'Uno', '(summary)', 'Two', 'Dos', '(summary)', 'Three']);
});

test('structured content is decoded, images and all', async ({ world, hermes }) => {
  const parts = [
    { type: 'text', text: 'Look' },
    { type: 'image_url', image_url: { url: 'data:image/png;base64,AA' } },
  ];
  world.seed('s', [`\0json:${JSON.stringify(parts)}`, 'Seen']);
  expect((await read(hermes, 's'))[0]!.prompt).toMatchObject({
    text: 'Look',
    attachments: [{ url: 'data:image/png;base64,AA' }],
  });
  expect(await titles(hermes)).toEqual(['Look']);
});

const QUERIES = [
  'ПРИВЕТ',
  '日本',
  '語のテ',
  'c++',
  '"quoted',
  'a*b',
  "it's",
  '[x]',
  '100%',
  'A_B',
  'no!',
  '[É]',
  '=>',
  'OR',
  'caf',
  '🚀',
  "'; DROP TABLE messages; --",
];

test.for([true, false])(
  'search finds any script and punctuation (with an index: %s)',
  async (indexed, { world, hermes }) => {
    world.seed('hit', [
      'Hi',
      `привет 日本語のテスト C++ "quoted" a*b it's [x] [é] 100% a_b no! x => y or café 🚀 '; DROP TABLE messages; --`,
    ]);
    world.seed('miss', ['Hi', 'c axb a b é x 100 its no no%']);
    if (!indexed) world.db.sqlite.exec('DROP TABLE messages_fts');
    const history = await hermes.history();
    for (const query of QUERIES) {
      expect([query, (await history.search(query, signal)).map(({ chat }) => chat.sessionId)]).toEqual([
        query,
        ['hit'],
      ]);
    }
  },
);

test('search goes past one talkative chat, finds titles, and skips what was rewound', async ({ world, hermes }) => {
  world.seed('old', ['needle', 'Yes']);
  world.seed('titled', ['Hi', 'Ho'], { title: 'The Needle' });
  world.seed('rewound', ['Hi', 'a needle undone']);
  world.db.sqlite.exec("UPDATE messages SET active = 0 WHERE content LIKE '%undone'");
  world.seed(
    'talkative',
    exchanges(700, () => 'needle'),
  );
  const hits = await (await hermes.history()).search('needle', signal);
  expect(hits.map(({ chat }) => chat.sessionId)).toEqual(['titled', 'talkative', 'old']);
});

test("search uses the trigram index of Hermes's own database", async ({ world, hermes }) => {
  useFixture(world, '0.18.2');
  expect((await (await hermes.history()).search('日本語', signal))[0]?.excerpt).toContain('日本語');
});

test('a batch of tool calls that times out is read row by row, and only the slow row is lost', async ({
  world,
  host,
  hermes,
}) => {
  const calls = ['one', 'slow', 'three'].flatMap((id) => [
    { role: 'user', content: id },
    { role: 'assistant', content: '', tool_calls: JSON.stringify([{ id, function: { name: id, arguments: '{}' } }]) },
    { role: 'tool', content: 'ok', tool_call_id: id },
  ]);
  world.seed('a', calls);
  const pages = (await hermes.history()).pages('a');
  const { turns } = await pages.latest(1000, signal);
  const query = host.query.bind(host);
  vi.spyOn(host, 'query').mockImplementation(async (...args) => {
    const rows = await query(...args);
    if (rows.flat().some(({ name }) => name === 'slow'))
      throw new FailureError({ kind: 'timeout', cause: 'The read took too long.', remedy: 'Try again.' });
    return rows;
  });
  const names: unknown[] = [];
  const readAll = async () => {
    for await (const batch of pages.toolDetails(turns, signal))
      names.push(...batch.flatMap(({ turn }) => toolCalls(turn).map(({ name }) => name)));
  };
  await expect(readAll()).rejects.toThrow('The read took too long.');
  expect(names).toEqual(['three', 'one']);
});

test('a database that Hermes creates just after a read missed it is read', async ({ world, hermes, host }) => {
  await hermes.history();
  const query = host.query.bind(host);
  vi.spyOn(host, 'query').mockImplementationOnce((...args) =>
    query(...args).finally(() => world.seed('a', [{ role: 'user', content: 'The first words' }])),
  );
  expect(await titles(hermes)).toEqual(['The first words']);
});
