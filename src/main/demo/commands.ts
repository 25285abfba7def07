import { compact } from './compaction.ts';
import type { Conversation } from './conversation.ts';
import type { Habits } from './habits.ts';

/** What the commands use of a session. */
interface Session {
  model: string;
  habits: Habits;
  isRunning: boolean;
  conversation: Conversation;
  agent: { tokens: number; hasCompacted: boolean };
  setModel(modelId: string): void;
}

export function commandsOf({ compactCommand }: Habits): object[] {
  return [
    { name: compactCommand, description: 'Compress conversation context' },
    { name: 'steer', description: 'Guide the running turn', input: { hint: 'guidance for the active turn' } },
    { name: 'version', description: 'Show the version' },
    { name: 'model', description: 'Show or switch the model', input: { hint: 'model name' } },
    { name: 'reset', description: 'Forget the conversation' },
  ];
}

/** Gives the command's reply, which is never stored, or null for text that goes to the model. */
export function runCommand(text: string, session: Session): string | null {
  const [, name, argument = ''] = /^\/(\S+)\s*(.*)/s.exec(text) ?? [];
  if (session.habits.isLater && session.isRunning && name && ['model', 'reset', 'compress'].includes(name))
    return `⏳ Session is busy; /${name} only works while the session is idle. Wait for the current response or cancel first.`;
  switch (name) {
    case 'model':
      if (argument) session.setModel(argument);
      return `${argument ? 'Model switched to' : 'Current model'}: ${session.model}\nProvider: custom`;
    case 'reset':
      return reset(session);
    case session.habits.compactCommand:
      return compress(session);
    case 'version':
      return 'A scripted stand-in for Hermes Agent';
    default:
      return null;
  }
}

function reset({ conversation, agent, habits }: Session): string {
  conversation.messages = [];
  conversation.save();
  if (habits.resetClearsTokens) Object.assign(agent, { tokens: 0, hasCompacted: false });
  return 'Conversation history cleared.';
}

function compress({ conversation, agent, habits }: Session): string {
  const before = conversation.messages;
  if (before.length === 0) return 'Nothing to compress.';
  const compacted = compact(before, !agent.hasCompacted, habits);
  agent.hasCompacted ||= compacted !== null;
  conversation.messages = compacted ?? before;
  conversation.save();
  return `Context compressed: ${before.length} -> ${conversation.messages.length} messages`;
}
