import { z } from 'zod';
import { call } from './call';
import { id } from './chat';

const launch = z.enum(['chat', 'resume', 'setup', 'model', 'whatsapp', 'signal', 'shell', 'install', 'sign-in']);

export type Launch = z.infer<typeof launch>;

const size = z.object({ columns: z.number().int().min(1).max(2000), rows: z.number().int().min(1).max(2000) });

const inTerminal = z.object({ terminalId: id });

/** What the screen must know of a Windows console. Empty for a terminal on any other system. */
export interface WindowsPty {
  backend?: 'conpty';
  buildNumber?: number;
}

export const terminalCalls = {
  'terminal.open': call(
    inTerminal.extend({
      launch,
      provider: z
        .string()
        .regex(/^\w[\w.-]*$/)
        .optional(),
      chatId: id,
      size,
    }),
  ).returns<{ windowsPty: WindowsPty }>(),
  'terminal.write': call(inTerminal.extend({ input: z.string() })),
  'terminal.resize': call(inTerminal.extend({ size })),
  /** The screen has caught up by this much. */
  'terminal.drawn': call(inTerminal.extend({ bytes: z.number() })),
  'terminal.end': call(inTerminal),
};

export interface TerminalPushes {
  'terminal.output': { terminalId: string; bytes: Uint8Array };
  'terminal.exited': { terminalId: string; code: number | null };
}
