// The daemon's end of one viewer's link. It answers ACP as Hermes's viewer does.
import { z } from 'zod';
import { chunk, Editor } from '../../../src/main/demo/editor.ts';
import { type Peer, UnknownMethod } from '../../../src/main/demo/peer.ts';
import { request } from '../../../src/main/demo/stand-in.ts';
import { byPrompt, readFaults } from '../faults.ts';
import type { Chat } from './chat.ts';
import type { Chats } from './chats.ts';
import { availableCommands, runCommand, usageUpdate } from './commands.ts';
import { setMode, setModel, setOption } from './settings.ts';
import type { Viewer } from './viewers.ts';

const call = request.extend({
  configId: z.string().default(''),
  value: z.coerce.string().default(''),
  /** These two are the viewer's own, after a lost link: its sessions, and whether this call found the link lost. */
  sessionIds: z.array(z.string()).default([]),
  hasReconnected: z.boolean().default(false),
});

const offering = (capability: z.ZodRawShape) => z.object({ clientCapabilities: z.object(capability) });
const FORMS = offering({ elicitation: z.object({ form: z.object({}) }) });
const MASKED_PROMPTS = offering({ _meta: z.object({ hermes: z.object({ maskedPrompts: z.literal(true) }) }) });

/** `ownId` is this viewer's latest prompt while that is open. Stop and guidance reach no other. */
interface Attachment {
  chat: Chat;
  viewer: Viewer;
  ownId?: string;
}

export class Connection {
  readonly #peer: Peer;
  readonly #chats: Chats;
  readonly #attached = new Map<Chat, Attachment>();
  #initialize: unknown;

  constructor(peer: Peer, chats: Chats) {
    this.#peer = peer;
    this.#chats = chats;
  }

  async handle(method: string, params: unknown): Promise<object> {
    const { sessionId, cwd, modelId, modeId, configId, value, prompt, sessionIds, hasReconnected } = call.parse(params);
    switch (method) {
      case 'initialize':
        this.#initialize = params;
        for (const id of sessionIds) {
          const chat = this.#chats.find(id);
          if (chat) this.#catchUp(this.#attach(chat, id));
        }
        return {};
      case 'session/new':
      case 'session/fork': {
        const chat = method === 'session/new' ? this.#chats.create(cwd) : this.#chats.fork(this.#find(sessionId), cwd);
        return { sessionId: chat.id, ...this.#opened(this.#attach(chat, chat.id)) };
      }
      case 'session/load':
      case 'session/resume':
        return this.#load(sessionId, cwd);
    }
    if (!/^session\/(prompt|cancel|set_model|set_mode|set_config_option)$/.test(method)) throw new UnknownMethod();
    const attachment = this.#attached.get(this.#find(sessionId));
    if (!attachment) throw new Error('not_found');
    const { chat, viewer, ownId } = attachment;
    if (method === 'session/prompt')
      return this.#prompt(
        attachment,
        prompt
          .map(({ text }) => text)
          .join('\n')
          .trim(),
        hasReconnected,
      );
    if (method === 'session/set_config_option') return setOption(chat, viewer, configId, value);
    if (method === 'session/set_model') await setModel(chat, viewer, modelId);
    if (method === 'session/set_mode') setMode(chat, viewer, modeId);
    if (method === 'session/cancel' && ownId) chat.cancel(ownId);
    return {};
  }

  close() {
    for (const { chat, viewer } of this.#attached.values()) chat.leave(viewer);
  }

  #find(sessionId: string) {
    const chat = this.#chats.find(sessionId);
    if (!chat) throw new Error('not_found');
    return chat;
  }

  /** Updates go out under the id that the client last used for the chat. */
  #attach(chat: Chat, sessionId: string) {
    const editor = new Editor(this.#peer, sessionId, chat.session.habits);
    const takesForms = FORMS.safeParse(this.#initialize).success;
    const takesMaskedPrompts = MASKED_PROMPTS.safeParse(this.#initialize).success;
    const attachment = this.#attached.get(chat) ?? { chat, viewer: { editor, takesForms, takesMaskedPrompts } };
    if (attachment.viewer.editor.sessionId !== sessionId) attachment.viewer.editor = editor;
    this.#attached.set(chat, attachment);
    chat.viewers.all.add(attachment.viewer);
    chat.db.reopen(chat.tip);
    return attachment;
  }

  #catchUp({ chat, viewer }: Attachment) {
    chat.viewers.askAgain(viewer);
    if (chat.lostIds.length > 0) viewer.editor.update(chunk(`${chat.lostTurnAdvice()}\n`));
    void chat.runQueue();
  }

  #load(sessionId: string, cwd: string) {
    const chat = this.#find(sessionId);
    const { db, session, tip } = chat;
    if (db.sqlite.prepare('SELECT 1 FROM sessions WHERE id = ? AND cwd <> ?').get(tip, cwd)) {
      if (chat.isBusy) throw new Error('session_busy');
      db.set(tip, { cwd });
    }
    const attachment = this.#attach(chat, sessionId);
    const replay = () => session.replay(attachment.viewer.editor, db.messages(tip));
    const { replay: when = 'before' } = readFaults();
    if (when === 'before') replay();
    if (when === 'after') setTimeout(replay, 5);
    this.#catchUp(attachment);
    return this.#opened(attachment);
  }

  #opened({ chat, viewer: { editor } }: Attachment) {
    setImmediate(() => {
      editor.update({ sessionUpdate: 'available_commands_update', availableCommands });
      if (chat.session.agent.tokens > 0) editor.update(usageUpdate(chat.db.messages(chat.tip).length));
    });
    const sessionProvenance = { acpSessionId: editor.sessionId, currentHermesSessionId: chat.tip };
    return { ...chat.options.fields, _meta: { hermes: { sessionProvenance } } };
  }

  /** A viewer learns of a lost turn only as it connects again, so the prompt that makes it do so is still admitted. */
  async #prompt(attachment: Attachment, text: string, hasReconnected: boolean) {
    const { chat, viewer, ownId } = attachment;
    if (chat.lostIds.length > 0 && !hasReconnected && !/^\/discard(\s|$)/.test(text))
      throw new Error(`unknown_execution: ${chat.lostTurnAdvice()}`);
    const steps = text.startsWith('/') && byPrompt(readFaults().turns, text);
    if (steps) return chat.playSteps(steps, text);
    const command = runCommand(text, { chat, viewer, ownId });
    // A prompt is admitted before the next line is read, which may be its Stop.
    const reply = command instanceof Promise ? await command : command;
    if (typeof reply === 'string') {
      viewer.editor.update(chunk(`${reply}\n`));
      return { stopReason: 'end_turn' };
    }
    const { id, result } = chat.admit(reply.prompt);
    if (chat.lostIds.length > 0)
      throw new Error(`unknown_execution: ${chat.lostTurnAdvice('your input is accepted and kept')}`);
    attachment.ownId = id;
    const { outcome, answer } = await result;
    if (attachment.ownId === id) attachment.ownId = undefined;
    if (outcome === 'failed') throw new Error('admitted_turn_failed');
    return answer;
  }
}
