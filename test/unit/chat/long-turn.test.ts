import * as fc from 'fast-check';
import { expect, onTestFinished, vi } from 'vitest';
import { cachedChat, listChats } from '#main/chat/offline';
import { StoredTurns } from '#main/chat/timeline/stored-turns';
import { Timeline } from '#main/chat/timeline/timeline';
import { Cache } from '#main/store/cache';
import { TurnRecords } from '#main/store/turn-records';
import { replyText, toolCalls } from '#shared/transcript/model';
import { signal, test } from '../../support/unit';

const call = (id: string) => ({
  role: 'assistant',
  content: '',
  tool_calls: JSON.stringify([{ id, function: { name: 'read_file', arguments: JSON.stringify({ path: id }) } }]),
});

const result = (id: string) => ({ role: 'tool', content: '{"content": "1|text"}', tool_call_id: id });

test('a late step of a running turn reads as many rows as an early one, and changes no other call', async ({
  world,
  hermes,
  host,
  database,
}) => {
  world.seed('s', []);
  const history = await hermes.history();
  const source = { pages: history.pages('s'), result: (ref) => history.result(ref, signal) };
  const timeline = new Timeline(new TurnRecords(database, 'local', 's'), async () => source, vi.fn());
  await timeline.load();
  timeline.begin({ id: 't', text: 'Go' }, Date.now());
  timeline.anchor(true);
  world.db.append('s', { role: 'user', content: 'Go' });

  let steps = 0;
  // The wire never says that a read is over. Only its rows do.
  const work = async (count: number) => {
    for (const end = steps + count; steps < end; steps++) {
      const title = `file-${steps}`;
      const live = { type: 'tool', id: `live-${steps}`, kind: 'read', title, status: 'running' } as const;
      timeline.apply({ type: 'tool-started', call: live }, Date.now());
      for (const row of [call(title), result(title)]) world.db.append('s', row);
    }
    await timeline.refresh();
    await timeline.idle();
  };
  const query = vi.spyOn(host, 'query');
  const costOfStep = async () => {
    const before = new Set(timeline.open!.parts);
    query.mockClear();
    await work(1);
    return {
      queries: query.mock.calls.length,
      rows: query.mock.settledResults.flatMap(({ value }) => value.flat()).length,
      changed: timeline.open!.parts.filter((part) => !before.has(part)).length,
    };
  };

  await work(10);
  const early = await costOfStep();
  await work(300);
  expect(await costOfStep()).toEqual(early);
  expect(early).toMatchObject({ queries: 2, changed: 1 });
  expect(toolCalls(timeline.open!).map(({ status }) => status)).toEqual(Array(312).fill('done'));
});

test('a turn that is read as it grows, shrinks and is rewritten ends as one read of it gives', async ({
  world,
  hermes,
}) => {
  const history = await hermes.history();
  const action = fc.constantFrom(
    ...([
      'step',
      'step',
      'step',
      'call',
      'result',
      'answer',
      'prompt',
      'steer',
      'rewind',
      'rewrite',
      'compact',
    ] as const),
  );
  let runs = 0;
  const property = fc.asyncProperty(fc.array(action, { maxLength: 20, size: 'max' }), async (actions) => {
    const id = `session-${runs++}`;
    world.seed(id, ['Go']);
    const { db } = world;
    const newest = 'SELECT id FROM messages WHERE session_id = ? AND active ORDER BY id DESC LIMIT';
    const followed = new StoredTurns(history.pages(id));
    await followed.refresh(signal);
    let callId = '';
    for (const [index, type] of actions.entries()) {
      if (type === 'step' || type === 'call') db.append(id, call((callId = `call-${1000 + index}`)));
      if (type === 'step' || type === 'result') db.append(id, result(callId));
      if (type === 'answer') db.append(id, { role: 'assistant', content: `Answer ${index}` });
      if (type === 'prompt') db.append(id, { role: 'user', content: 'Go' });
      if (type === 'rewrite') db.rewrite(id);
      if (type === 'rewind' && db.messages(id).length > 3)
        db.sqlite.prepare(`UPDATE messages SET active = 0 WHERE id IN (${newest} 3)`).run(id);
      if (type === 'steer') {
        const steer = "UPDATE messages SET content = content || char(10, 10) || 'User guidance: Hurry'";
        db.sqlite.prepare(`${steer} WHERE role = 'tool' AND id IN (${newest} 1)`).run(id);
      }
      if (type === 'compact' && db.messages(id).length > 4) {
        const rows = db.messages(id);
        const summary = { role: 'assistant', content: `[CONTEXT SUMMARY]: Summary ${index}` };
        db.archive(id, [rows[0]!, summary, ...rows.slice(-2)], 2);
      }
      await followed.refresh(signal);
      const fresh = new StoredTurns(history.pages(id));
      await fresh.refresh(signal);
      await fresh.fillTools(signal, vi.fn());
      expect(followed.turns).toEqual(fresh.turns);
    }
  });
  await fc.assert(property, { seed: 7, numRuns: 25 });
});

test("the offline copies are not written again at each step of another program's long turn", async ({
  world,
  workspace,
  database,
}) => {
  const cache = (workspace.context.cache = new Cache(database, 'local'));
  const step = (index: number) => [call(`file-${index}`), result(`file-${index}`)];
  world.seed('s', ['Go', ...Array.from({ length: 40 }, (_, index) => step(index)).flat()]);
  const { reader, timeline } = workspace.open('s');
  const look = async () => {
    await reader.refresh();
    await listChats(workspace.context, { limit: 10, automated: false }, signal);
    await timeline.idle();
  };
  const copied = () => cachedChat(cache, 's')!.value.turns[0]!;
  // The list's copy also ages by the clock.
  vi.setSystemTime(Date.now());
  onTestFinished(() => void vi.useRealTimers());
  await look();
  await look();
  const set = vi.spyOn(cache, 'set');
  for (let index = 40; index < 55; index++) {
    for (const row of step(index)) world.db.append('s', row);
    await look();
  }
  expect([set.mock.calls.map(([name]) => name), copied().parts.length]).toEqual([['s'], 50]);

  world.db.append('s', { role: 'assistant', content: 'All done' });
  await look();
  expect([toolCalls(copied()).length, replyText(copied())]).toEqual([55, 'All done']);
  set.mockClear();
  await look();
  expect(set).not.toHaveBeenCalled();
  vi.setSystemTime(Date.now() + 60_000);
  await look();
  expect(set.mock.calls.map(([name]) => name)).toEqual(['list:']);
});
