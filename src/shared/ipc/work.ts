import { z } from 'zod';
import { call } from './call';
import { id, inChat } from './chat';

export const workCalls = {
  /** Work that has ended by itself meanwhile is no failure. */
  'work.end': call(inChat.extend({ kind: z.enum(['subagent', 'process']), id })),
  /** The end of what a background process has printed so far. */
  'work.output': call(inChat.extend({ id })).returns<string>(),
};
