// The format of test/fixtures/hermes. Node runs this file as it is, so it uses no import alias.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export const FIXTURES = join(import.meta.dirname, '../fixtures/hermes');

export interface Frame {
  id?: number;
  method?: string;
  params?: {
    sessionId: string;
    cwd: string;
    modelId: string;
    modeId: string;
    prompt?: { text?: string }[];
    update?: { sessionUpdate: string; content?: { text?: string } };
  };
  result?: { outcome: { optionId?: string } };
}

export type Tables = Record<'sessions' | 'messages', Record<string, string | number>[]>;

export interface Entry {
  client?: Frame;
  agent?: Frame;
  stderr?: string;
  stdoutNoise?: string;
  event?: string;
  stored?: Tables;
}

export const RECORDED_HOME = '/home/demo';

/** `home` takes the place of the recorded home folder in every path. */
export function readRecording(name: string, home = RECORDED_HOME): Entry[] {
  return readFileSync(join(FIXTURES, `${name}.jsonl`), 'utf8')
    .replaceAll(RECORDED_HOME, home)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}
