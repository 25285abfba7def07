import { expect } from 'vitest';
import { signal } from '../../support/unit';
import { type LaterDb, test } from './later-db';

function admit(db: LaterDb, id: string, more: Record<string, string | null> = {}) {
  const usual = { target_session_id: 's', status: 'terminal', outcome: 'completed', payload_json: '{"text":"Hi"}' };
  db.insert('session_admissions', { admission_id: id, ...usual, ...more });
}

test('a ledger that appears later is read from then on', async ({ db, history }) => {
  db.chat('s', []);
  expect([await history.hasLedger(signal), await history.admissions('s', signal)]).toEqual([false, []]);
  db.addLedger();
  admit(db, 'a', { status: 'started', outcome: null });
  expect(await history.admissions('s', signal)).toEqual([{ id: 'a', status: 'started', outcome: null, text: 'Hi' }]);
  expect(await history.hasLedger(signal)).toBe(true);
});

test("the newest twenty of a chat's chain come in order, behind an older one that is not over", async ({
  db,
  history,
}) => {
  db.addLedger();
  db.chat('s', [], { end_reason: 'compression', ended_at: 1 });
  db.chat('child', [], { parent_session_id: 's' });
  db.chat('other', []);
  admit(db, 'lost', { status: 'unknown', outcome: null });
  const ids = Array.from({ length: 25 }, (_, index) => `a${index}`);
  ids.forEach((id, index) => admit(db, id, { target_session_id: index % 2 ? 's' : 'child' }));
  admit(db, 'elsewhere', { target_session_id: 'other', status: 'queued' });
  expect((await history.admissions('s', signal)).map(({ id }) => id)).toEqual(['lost', ...ids.slice(5)]);
});

test('outcomes are put in our words, and a payload without readable words gives none', async ({ db, history }) => {
  db.addLedger();
  db.chat('s', []);
  admit(db, 'a');
  admit(db, 'b', { outcome: 'interrupted', payload_json: '{"text":' });
  admit(db, 'c', { outcome: 'cancelled', payload_json: '{"text":["x"]}' });
  admit(db, 'd', { outcome: 'rejected', payload_json: '{}' });
  admit(db, 'e', { outcome: 'failed' });
  admit(db, 'f', { outcome: 'novel' });
  expect((await history.admissions('s', signal)).map(({ outcome, text }) => `${outcome} ${text}`)).toEqual([
    'done Hi',
    'stopped ',
    'stopped ',
    'failed ',
    'failed Hi',
    'null Hi',
  ]);
});
