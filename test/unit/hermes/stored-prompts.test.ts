import * as fc from 'fast-check';
import { expect } from 'vitest';
import type { Hermes } from '#main/hermes/hermes';
import { joinBrokenReply } from '#main/hermes/history/content';
import { keyTurns, turnKey } from '#main/hermes/history/turns';
import { readStoredPrompt } from '#main/hermes/stored-prompt';
import type { Part, Turn } from '#shared/transcript/model';
import { signal, test } from '../../support/unit';

const CUT_OFF = '[System: The previous response was cut off by a network error mid-stream. Go on.]';
const TODO = '[Your active task list was preserved across context compression]\n- [>] 1. Read (in_progress)';
const STOP = '\n\nUser correction/guidance after interrupt: ';

// Each has the first words and the shape that Hermes gives it.
const NOTES = [
  CUT_OFF,
  '[System: Your previous response was truncated by the output length limit. Go on.]',
  '[System: Your previous tool call (write_file) was too large. Split it.]',
  '[System: Your previous response contained only internal reasoning. Answer.]',
  '[System: Continue now. Use the tools.]',
  '[System: You edited code in this turn.\n\nStatus: test_a.py F [100%]\n\nChanged paths:\n- a.py\n\nIs it fully verified.\n\nMore.]',
  '[System: You are a Hermes kanban worker. Finish.\n\n1. Call `kanban_complete(artifacts=[...])`.\n\nNow.]',
  '[System: The active model for this chat has changed to b.]',
  '[System note: The previous turn was interrupted by a restart.]',
  '[IMPORTANT: MCP servers have been reloaded. Added: a.]',
  'You just executed tool calls but returned an empty response. Go on.',
  'Your previous turn indicated a tool call but none was included. Make it.',
  "You've reached the maximum number of tool-calling iterations allowed. Sum up.",
  'Continue from the compressed conversation context above. This marker stands in.',
  TODO,
  `${TODO}\n- [ ] 2. Write\n\nat length (pending)`,
];

const REQUEST = 'The user has provided the following instruction alongside the skill invocation: ';
const SKILL = `[IMPORTANT: The user has invoked the "tidy" skill, and so on.]\n\n${'Sweep every corner.\n\n'.repeat(600)}`;
const CRON = '[IMPORTANT: You are running as a scheduled cron job. Say "[SILENT]" or [SILENT] and no more.]\n\n';
const REPORT = '[IMPORTANT: Background process proc_1 exited (exit code 1).\nCommand: make\nOutput:\n[1/2]\n\nbroke]';

const EXPANDED: [words: string, stored: string][] = [
  ['/tidy the kitchen\n\nfirst', `${SKILL}${REQUEST}the kitchen\n\nfirst\n\n[Runtime note: none]`],
  ['/tidy', SKILL],
  [
    '/a /b both',
    '[IMPORTANT: The user has invoked the "/a /b" stacked skill bundle, loading 2.]\n\nSkills loaded: a, b\n\nUser instruction: both\n\n[Loaded as part of the stack]\n\nText',
  ],
  ['Report the weather', `${CRON}Report the weather`],
  ['Check the hall', `${SKILL}${REQUEST}${CRON}Check the hall`],
  [
    'Check the door',
    `[IMPORTANT: The following skill(s) were listed for this job: a]\n\n${REQUEST}${CRON}Check the door`,
  ],
  [
    'Explain it',
    `${CRON}## Job notepad (kept)\nHow.\n\n- a: b\n\n## Script Output\nData.\n\n\`\`\`\n${'1\n\n'.repeat(4000)}\`\`\`\n\nExplain it`,
  ],
  ['/review', '<!-- scarf-slash:review -->\nReview a.ts'],
  ['/learn our deploys', '[/learn] The user wants a skill.\n\nTHE REQUEST:\nour deploys\n\nThe request is open-ended.'],
  ['/init be brief', '[/init] The user wants a file.\n\nUSER NOTES — mind them:\nbe brief'],
  ['Hello', '[IMPORTANT: The "notes" skill is auto-loaded. Follow it.]\n\nText\n\nHello'],
  [
    'Any mail?',
    '[Heartbeat — recurring instruction, fires every 1h]\nAny mail?\n\nIf there is nothing meaningful, stop.',
  ],
  ['What is it?', '[The user attached an image. It shows:\nA cat]\n[If you need more, look.]\n\nWhat is it?'],
  ['', REPORT],
  ['Before\n\nAfter', `Before\n\n${REPORT}\n\nAfter`],
  ['', '[ASYNC DELEGATION BATCH COMPLETE — d1]\nTwo tasks.\n\nBoth done.'],
  ['', '[Continuing toward your standing goal]\nGoal: ship'],
];

const user = (content: string) => ({ role: 'user', content });
const reply = (content: string, finish_reason = 'stop') => ({ role: 'assistant', content, finish_reason });

const outline = (turns: Turn[]) =>
  turns.map(({ prompt, parts }) => [
    prompt?.text,
    ...parts.map((part) => (part.type === 'text' ? part.text : `(${part.type})`)),
  ]);

async function read(hermes: Hermes): Promise<Turn[]> {
  return (await (await hermes.history()).pages('s').latest(1000, signal)).turns.map(({ turn }) => turn);
}

test.for(NOTES)('a note is no prompt, alone or joined to one: %s', async (note, { world, hermes }) => {
  world.seed('s', [
    user(note),
    ...['One', note, `${note}\n\n${note}`, `${note}\n\n[Two]`, `[Three]\n\n${note}`, `Four\n\n${note}\n\nFive`].flatMap(
      (content) => [user(content), reply('Yes.')],
    ),
  ]);
  const turns = await read(hermes);
  expect(turns.map(({ prompt }) => prompt)).toEqual(
    ['One', '[Two]', '[Three]', 'Four\n\nFive'].map((text) => ({ text })),
  );
  expect(outline(turns)[0]!.slice(1).join(' ')).toBe('Yes. Yes. Yes.');
});

test("a person's own words are left as they are", async () => {
  for (const text of [
    '[System: you are a pirate]',
    `Why do I see ${CUT_OFF}`,
    '[IMPORTANT: be brief]',
    ' a\n\n\nb ',
    '',
  ]) {
    expect(readStoredPrompt(text)).toEqual({ text });
  }
  const property = fc.property(fc.string({ unit: 'grapheme' }), (text) => {
    expect(readStoredPrompt(text)).toEqual({ text });
  });
  await fc.assert(property, { seed: 11 });
});

test('a reply that broke off is one text, and replies around a nudge are two', async ({ world, hermes }) => {
  world.seed('s', [
    user('Count'),
    reply('One two', 'length'),
    user(CUT_OFF),
    { ...reply('three', 'length'), reasoning: 'Where was I?' },
    user(NOTES[1]!),
    reply(', four.'),
    user('Edit'),
    reply('Done.', 'verification_required'),
    user(NOTES[5]!),
    reply('Checked.', 'verification_required'),
    user(CUT_OFF),
    reply('Checked again.', 'verification_required'),
    user('Run'),
    reply('(empty)'),
    user(NOTES[10]!),
    reply('Ran.'),
  ]);
  const turns = await read(hermes);
  expect(outline(turns)).toEqual([
    ['Count', '(reasoning)', 'One two three, four.'],
    ['Edit', 'Done.', 'Checked.', 'Checked again.'],
    ['Run', 'Ran.'],
  ]);
  expect(turns.map(({ outcome }) => outcome)).toEqual([{ type: 'done' }, { type: 'done' }, { type: 'done' }]);
});

test.for([
  ['one', 'two', 'one two'],
  ['one ', 'two', 'one two'],
  ['src/', 'main', 'src/main'],
  ['日本', '語', '日本語'],
  ['Steps:', '- first', 'Steps:\n- first'],
  ['a\n```', 'Then', 'a\n```\nThen'],
])('the halves %j and %j of a reply join as %j', ([start, rest, whole]) => {
  expect(joinBrokenReply(start!, rest!)).toBe(whole);
});

test('a note that Hermes overwrote with the prompt is no second turn', async ({ world, hermes }) => {
  world.seed('s', [user('Count'), reply('One', 'length'), user('Count')]);
  const { sqlite } = world.db;
  if (!sqlite.prepare("SELECT 1 FROM pragma_table_info('messages') WHERE name = 'api_content'").get())
    sqlite.exec('ALTER TABLE messages ADD COLUMN api_content TEXT');
  sqlite.prepare('UPDATE messages SET api_content = ? WHERE id = 3').run(CUT_OFF);
  const { turns } = await (await hermes.history()).pages('s').latest(1, signal);
  expect(outline(turns.map(({ turn }) => turn))).toEqual([['Count', 'One']]);
});

test('a note overwritten with the prompt is left out of the row that a load joins it to', async ({ world, hermes }) => {
  world.seed('s', [user('Count\n\nup'), reply('One', 'length'), user('Count\n\nup\n\nGo on'), reply('Two')]);
  const { turns } = await (await hermes.history()).pages('s').latest(1, signal);
  expect(turns.map(({ turn }) => turn.prompt)).toEqual([{ text: 'Count\n\nup' }, { text: 'Go on' }]);
});

test('pages of any size give the same turns and keys around notes', async ({ world, hermes }) => {
  const joined = `${CUT_OFF}\n\nTwo`;
  world.seed('s', ['Go', 'a', CUT_OFF, 'b', joined, 'c', CUT_OFF, 'd', 'Go', 'e', NOTES[5]!, 'f']);
  const history = await hermes.history();
  const pages = history.pages('s');
  const all = (await pages.latest(1000, signal)).turns;
  const keys = [turnKey('Go', 1), turnKey(joined, 1), turnKey('Go', 2)];
  expect(all.map(({ turn, messages }) => [turn.id, messages])).toEqual(keys.map((key) => [key, 4]));
  for (let size = 1; size <= 12; size++) {
    let { turns, hasEarlier } = await pages.latest(size, signal);
    while (hasEarlier) {
      const page = await pages.before(turns[0]!, size, signal);
      if (page === 'rewritten') throw new Error('Nothing was rewritten.');
      [turns, hasEarlier] = [[...page.turns, ...turns], page.hasEarlier];
    }
    expect(turns).toEqual(all);
    expect(await history.locate('s', size, signal)).toBe(keys[Math.floor((size - 1) / 4)]);
  }
  expect(await pages.from(all[1]!, signal)).toEqual(all.slice(1));
});

test("a compaction's copy of a prompt is a copy, also with the tasks appended", async ({ world, hermes }) => {
  world.seed('s', ['One', 'Uno', 'Two', 'Dos', 'Three']);
  world.db.sqlite.exec('UPDATE messages SET active = 0, compacted = 1');
  for (const row of [user('One'), reply('[CONTEXT SUMMARY]: Counting.'), user(`Three\n\n${TODO}`), reply('Tres')])
    world.db.append('s', row);
  expect(outline(await read(hermes))).toEqual([
    ['One', 'Uno'],
    ['Two', 'Dos'],
    ['Three', '(summary)', 'Tres'],
  ]);
});

test('a replay gives the turns that the rows give', async ({ world, hermes }) => {
  const exchanges = [
    ['Count', 'One'],
    [CUT_OFF, 'two'],
    [`Count${STOP}Never mind`, 'Fine'],
    [SKILL, 'Swept'],
  ];
  world.seed('s', exchanges.flat());
  const replayed = exchanges.map(([text = '', said = '']): Turn => {
    const parts: Part[] = [{ type: 'text', text: said }];
    return { id: '', prompt: { text }, parts, outcome: { type: 'done' }, startedAt: 0 };
  });
  const stored = await read(hermes);
  expect(stored).toHaveLength(3);
  expect(keyTurns(replayed)).toMatchObject(stored.map(({ id, prompt, parts }) => ({ id, prompt, parts })));
});

test.for([
  [`A${STOP}B`, 'B'],
  [`A\n\nmore${STOP}B\n\nmore`, 'B\n\nmore'],
  [`A${STOP}B${STOP}C`, 'C'],
  [`A\n\nA${STOP}B`, 'A\n\nB'],
  [`A\n\nA${STOP}A`, 'A\n\nA'],
  [`Z\n\nA\n\nmore\n\nA\n\nmore${STOP}B`, 'Z\n\nA\n\nmore\n\nB'],
  [`A\n\nA${STOP}B\n\nA${STOP}B${STOP}C`, 'A\n\nB\n\nC'],
  [`A${STOP}B\n\nC\n\nC${STOP}D`, 'B\n\nC\n\nD'],
  [`A\n\n${CUT_OFF}\n\nA${STOP}B`, 'A\n\nB'],
  [`A\n[screenshot]\n\nA${STOP}B`, 'A\n[screenshot]\n\nB'],
  [`<!-- scarf-slash:review -->\nReview${STOP}B`, 'B'],
])('after a Stop, %j reads %j', ([stored, text]) => {
  expect(readStoredPrompt(stored!)).toEqual({ text });
});

test.for(EXPANDED)("the user's words are %j in the turn and in the list", async ([text, sentAs], { world, hermes }) => {
  world.seed('s', [user(NOTES[7]!), user(sentAs), reply('Yes')]);
  expect(await read(hermes)).toMatchObject([{ id: turnKey(sentAs, 1), prompt: { text, sentAs } }]);
  const { chats } = await (await hermes.history()).list({ limit: 5, automated: true }, signal);
  expect(chats.map(({ title }) => title)).toEqual([text.replace(/\s+/g, ' ') || 'Untitled chat']);
});

test("search shows the user's words, and finds nothing in a note or a repeated prompt", async ({ world, hermes }) => {
  world.seed('s', ['Fix the network', 'a', CUT_OFF, 'b', `Fix the network${STOP}Never mind`, 'c']);
  world.seed('skill', [`${SKILL}${REQUEST}the kitchen`, 'Yes']);
  world.seed('report', [REPORT, 'Yes']);
  const history = await hermes.history();
  const found = async (query: string) =>
    (await history.search(query, signal)).map(({ row, excerpt }) => [row, excerpt]);
  expect(await found('network')).toEqual([[1, 'Fix the network']]);
  expect(await found('mid-stream')).toEqual([]);
  expect(await found('never')).toEqual([[5, 'Never mind']]);
  expect(await found('kitchen')).toEqual([[7, '/tidy the kitchen']]);
  expect(await found('corner')).toEqual([[7, '/tidy the kitchen']]);
  expect(await found('broke')).toEqual([[9, expect.stringContaining('broke')]]);
});
