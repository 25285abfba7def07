import * as fc from 'fast-check';
import { expect, vi } from 'vitest';
import { StoredTurns } from '#main/chat/timeline/stored-turns';
import { Timeline } from '#main/chat/timeline/timeline';
import { TurnRecords } from '#main/store/turn-records';
import { toolCalls } from '#shared/transcript/model';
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
