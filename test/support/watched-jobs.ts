// The benchmark loads this through Vite, for the aliases.
import { Records } from '#main/chat/timeline/records';
import { openingOf } from '#main/chat/timeline/reply-letters';
import { settle } from '#main/chat/timeline/settle';
import { turnKey } from '#main/hermes/history/turns';
import { ChatIndex } from '#main/store/chat-index';
import { Database } from '#main/store/database';
import { TurnRecords } from '#main/store/turn-records';
import type { TurnEvent } from '#shared/transcript/reducer';
import type { Job } from './jobs.ts';

/** Leaves in our store what the app does when it watches these jobs, each result whole, and then finds their rows. */
export function recordJobs(storePath: string, id: string, jobs: Job[]) {
  const database = new Database(storePath);
  const names = { id, sessionId: id, title: id, isNamed: false, home: null, folder: null, origin: null };
  new ChatIndex(database, 'local').save({ ...names, modelId: null, modeId: null, options: {}, activeAt: Date.now() });
  const records = new Records(new TurnRecords(database, 'local', id));
  for (const { prompt, steps, answer, at } of jobs) {
    const apply = (event: TurnEvent) => records.apply(records.all.at(-1)!, event, at);
    records.add(
      { id: `${id} ${at}`, prompt: { text: prompt }, parts: [], outcome: { type: 'running' }, startedAt: at },
      { type: 'running', after: 'unknown' },
    );
    for (const [index, { name, kind, title, args, output }] of steps.entries()) {
      // Most releases give a live call an id that its row does not have.
      const call = { id: `live-${index}`, name, kind, title, args: JSON.stringify(args, null, 2) };
      apply({ type: 'tool-started', call: { type: 'tool', ...call, status: 'running' } });
      apply({ type: 'tool-changed', id: call.id, change: { status: 'done', output } });
    }
    apply({ type: 'text', text: answer });
    apply({ type: 'ended', outcome: { type: 'done' } });
    const record = records.all.at(-1)!;
    const link = { at, key: turnKey(prompt, 1), opening: openingOf(record.turn) };
    settle(records, [{ turn: record.turn, record, link }]);
    records.save();
  }
  database.close();
}
