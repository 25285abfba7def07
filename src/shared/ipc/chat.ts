import { z } from 'zod';
import type { ChatView, Draft } from '../chat';
import type { ChatPatch } from '../chat-patch';
import { call } from './call';

export const id = z.string().min(1).max(200);

const image = z.string().startsWith('data:image/');

export const draftSchema = z.object({ text: z.string(), images: z.array(image) });

export const messageSchema = z.object({
  id,
  text: z.string(),
  images: z.array(image).optional(),
  sentAs: z.string().optional(),
});

export const inChat = z.object({ chatId: id });

export const chatCalls = {
  'chat.current': call(z.void()).returns<{ view: ChatView; draft: Draft }>(),
  /** The window names a new chat itself, so that typing never waits for an answer. */
  'chat.create': call(inChat.extend({ folder: z.string().nullable() })),
  'chat.show': call(inChat),
  'chat.setFolder': call(inChat.extend({ folder: z.string().min(1) })),
  'chat.saveDraft': call(inChat.extend({ draft: draftSchema })),
  'chat.send': call(inChat.extend({ message: messageSchema, fromDraft: z.boolean() })),
  /** Removes unsent messages and saves the draft that now holds them, in one step. */
  'chat.takeBack': call(inChat.extend({ messageIds: z.array(id), draft: draftSchema })),
  'chat.resumeQueue': call(inChat),
  'chat.stop': call(inChat),
  'chat.answer': call(inChat.extend({ requestId: id, optionId: z.string() })),
  'chat.dismiss': call(inChat),
  'chat.cancelStart': call(inChat),
  'chat.restart': call(inChat),
  'chat.setModel': call(inChat.extend({ modelId: z.string().min(1) })),
  'chat.setMode': call(inChat.extend({ modeId: z.string().min(1) })),
  'chat.loadEarlier': call(inChat),
  'chat.reload': call(inChat),
  'chat.loadResult': call(inChat.extend({ row: z.number().int() })),
};

export interface ChatPushes {
  /** The window shows another chat now. `asked` is false where that was not the window's own request. */
  'chat.shown': { view: ChatView; draft: Draft; asked: boolean };
  'chat.changed': { chatId: string; patch: ChatPatch };
}
