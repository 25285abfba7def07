import { copyFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { type Entry, FIXTURES, readRecording } from './recorded-lines.ts';
import type { World } from './world.ts';

/** What the recorded user did. The reply pauses at `stopAfter` until it is stopped. */
export type RecordedStep = { type: 'send'; text: string; stopAfter?: string } | { type: 'restart' };

/**
 * Makes a recording such as `0.20.0/verify` the world's `hermes`, over that release's own state.db, emptied. A test
 * takes the steps in a new chat in `world.project`; any other request is refused with the one that was due.
 */
export function useRecording(world: World, name: string): { sessionId: string; steps: RecordedStep[] } {
  const entries = readRecording(name);
  const session = entries.find(({ stored }) => stored)?.stored?.sessions[0];
  if (!session) throw new Error(`The recording ${name} has no stored rows to play.`);

  const database = join(world.hermesHome, 'state.db');
  copyFileSync(join(FIXTURES, dirname(name), 'state.db'), database);
  const sqlite = new Sqlite(database);
  sqlite.exec('DELETE FROM messages; DELETE FROM sessions');
  sqlite.close();
  const player = join(import.meta.dirname, 'recorded-hermes.ts');
  world.program(
    'bin/hermes',
    `ELECTRON_RUN_AS_NODE=1 exec '${process.execPath}' '${player}' '${name}' '${world.home}' "$@"`,
  );
  return { sessionId: String(session.id), steps: stepsOf(entries) };
}

function stepsOf(entries: Entry[]): RecordedStep[] {
  const steps: RecordedStep[] = [];
  let said = '';
  for (const { client, agent } of entries) {
    const update = agent?.params?.update;
    const last = steps.at(-1);
    if (update?.sessionUpdate === 'agent_message_chunk') said += update.content?.text;
    if (client?.method === 'session/load') steps.push({ type: 'restart' });
    if (client?.method === 'session/cancel' && last?.type === 'send') last.stopAfter = said;
    if (client?.method === 'session/prompt') {
      steps.push({ type: 'send', text: client.params?.prompt?.[0]?.text ?? '' });
      said = '';
    }
  }
  return steps;
}
