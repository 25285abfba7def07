// The slash commands of a gateway.
import { failedTurnRow } from '../../../src/main/demo/failures.ts';
import type { Chat } from './chat.ts';
import { hexId } from './ledger.ts';
import { deferredText, pickModel } from './settings.ts';
import type { Viewer } from './viewers.ts';

/** `ownId` is the viewer's latest prompt, while that is open. */
interface Call {
  chat: Chat;
  viewer: Viewer;
  argument: string;
  ownId: string | undefined;
}

/** Hermes's own reply, or what to send to the model in the command's place. */
type Answer = string | { prompt: string };

const ADVERTISED: Record<string, [description: string, hint?: string]> = {
  help: ['List the commands'],
  model: ['Show or switch the model', 'model name to switch to'],
  tools: ['List the tools'],
  context: ['Show how full the context is'],
  reset: ['Forget the conversation'],
  compress: ['Compress conversation context'],
  steer: ['Guide the running turn', 'guidance for the active turn'],
  queue: ['Send a prompt after this turn', 'prompt to run next'],
  usage: ['Show the tokens used'],
  status: ['Show the session'],
  version: ['Show the version'],
  title: ['Show or set the title', 'new title'],
  undo: ['Take back the last turns', 'number of turns'],
  retry: ['Send the last message again'],
};

export const availableCommands = Object.entries(ADVERTISED).map(([name, [description, hint]]) => ({
  name,
  description,
  ...(hint && { input: { hint } }),
}));

export const usageUpdate = (rows: number) => ({ sessionUpdate: 'usage_update', size: 128_000, used: rows * 100 });

function idleRows(chat: Chat) {
  if (chat.isBusy) throw new Error('session_busy');
  return chat.readRows();
}

/** Takes back the last turns, or as many as there are. Their rows stay, as inactive ones. */
function rewind(chat: Chat, turns: number) {
  const { id } = idleRows(chat);
  const { sqlite } = chat.db;
  const prompts = `SELECT id, content FROM messages WHERE session_id = ? AND active AND role = 'user'
    AND display_kind IS NULL AND content NOT LIKE '[System: %' ORDER BY id DESC LIMIT ?`;
  const first = sqlite.prepare<[string, number], { id: number; content: string }>(prompts).all(id, turns).at(-1);
  if (!first) return null;
  return sqlite
    .transaction(() => {
      sqlite.prepare('UPDATE sessions SET rewind_count = rewind_count + 1 WHERE id = ?').run(id);
      const sql = 'UPDATE messages SET active = 0 WHERE session_id = ? AND active AND id >= ?';
      return { prompt: first.content, rows: sqlite.prepare(sql).run(id, first.id).changes };
    })
    .immediate();
}

function reset({ chat, viewer }: Call) {
  const { db, session } = chat;
  const [parent, child] = [idleRows(chat).id, hexId()];
  db.unlessLocked(() => {
    const cwd = db.sqlite.prepare<[string], string>('SELECT cwd FROM sessions WHERE id = ?').pluck().get(parent);
    db.create(child, cwd ?? '', chat.surface);
    const model_config = JSON.stringify({ _reset_from: parent });
    db.set(child, { parent_session_id: parent, chat_id: chat.id, model: session.model, model_config });
    db.end(parent, 'session_reset');
  });
  session.agent.tokens = 0;
  viewer.editor.update(usageUpdate(0));
  return 'Conversation history cleared.';
}

const COMMANDS: Record<string, (call: Call) => Answer | Promise<Answer>> = {
  reset,
  new: reset,
  clear: reset,
  queue: ({ argument }) => (argument ? { prompt: argument } : 'Usage: /queue <prompt>'),
  steer({ chat, argument, ownId }) {
    if (!argument) return 'Usage: /steer <guidance>';
    return (chat.isRunning(ownId) && chat.session.steer(argument)) || { prompt: argument };
  },
  async model({ chat, viewer, argument }) {
    if (!argument) return `Current model: ${chat.session.model}\nProvider: custom`;
    const { model, status } = await pickModel(chat, viewer, argument);
    if (status === 'cancelled') return 'Model switch cancelled.';
    return status === 'deferred' ? deferredText(model) : `Model switched to: ${model}\nProvider: custom`;
  },
  compress({ chat, viewer }) {
    const conversation = idleRows(chat);
    if (!conversation.compactInPlace(chat.session.habits)) return 'No changes from compression.';
    viewer.editor.update(usageUpdate(conversation.messages.length));
    return 'Context compressed.';
  },
  title({ chat, argument: title }) {
    if (!title) return 'Usage: /title <name>';
    chat.db.set(chat.tip, { title, title_source: 'user' });
    chat.viewers.update({ sessionUpdate: 'session_info_update', title, updatedAt: new Date().toISOString() });
    return `Session title set: ${title}`;
  },
  undo({ chat, argument }) {
    if (!/^([1-9]\d*)?$/.test(argument)) return 'Usage: /undo [N]';
    const turns = Number(argument || 1);
    const undone = rewind(chat, turns);
    if (!undone) return 'No user message found to undo.';
    return `Undid ${turns} turn${turns === 1 ? '' : 's'} (${undone.rows} message(s)).\nRemoved message: ${undone.prompt}`;
  },
  retry: ({ chat }) => rewind(chat, 1) ?? 'No user message found to retry.',
  discard({ chat, argument }) {
    if (!argument) return 'Usage: /discard <lost admission id>';
    if (!chat.lostIds.includes(argument))
      return `No unknown (lost) admission with id ${argument}; refresh the session and try again.`;
    const { id, messages } = chat.readRows();
    const closing = failedTurnRow(messages);
    if (closing) chat.db.append(id, closing);
    chat.ledger.settle(argument, 'interrupted');
    setImmediate(() => void chat.runQueue());
    return 'Discarded the lost turn. Queued messages can continue.';
  },
};

/** Text that names no command is a prompt as it stands. */
export function runCommand(text: string, call: Omit<Call, 'argument'>) {
  const [, name = '', argument = ''] = /^\/(\S+)\s*(.*)/s.exec(text) ?? [];
  if (Object.hasOwn(COMMANDS, name)) return COMMANDS[name]!({ ...call, argument });
  return Object.hasOwn(ADVERTISED, name) ? 'A scripted stand-in for Hermes Agent' : { prompt: text };
}
