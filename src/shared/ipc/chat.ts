import { z } from 'zod';
import type { Confirmation, Submitted } from '../slash';
import { call } from './call';

export const id = z.string().min(1).max(200);

const lineNumber = z.number().int().min(1);

export const commentSchema = z.object({
  type: z.literal('comment'),
  id,
  setId: z.string(),
  path: z.string(),
  side: z.enum(['before', 'after']),
  from: lineNumber,
  to: lineNumber,
  quote: z.string(),
  text: z.string(),
});

export const attachmentsSchema = z.array(
  z.discriminatedUnion('type', [
    z.object({ type: z.literal('image'), id, name: z.string(), url: z.string().startsWith('data:image/') }),
    z.object({ type: z.literal('file'), id, name: z.string(), path: z.string() }),
    z.object({ type: z.literal('carry-over'), id, text: z.string(), fromChatId: id, fromTitle: z.string() }),
    commentSchema,
    z.object({ type: z.literal('undo-note'), id, text: z.string() }),
  ]),
);

const draftSchema = z.object({ text: z.string(), attachments: attachmentsSchema });

export const promptSchema = z.object({
  text: z.string(),
  attachments: attachmentsSchema.optional(),
  sentAs: z.string().optional(),
});

export const messageSchema = promptSchema.extend({
  id,
  replaces: z.string().optional(),
  removes: z.number().optional(),
});

export const inChat = z.object({ chatId: id });

export const chatCalls = {
  'chat.setFolder': call(inChat.extend({ folder: z.string().min(1) })),
  /** Only what changed, so that a keystroke does not carry the images. */
  'chat.saveDraft': call(inChat.extend({ draft: draftSchema.extend({ comments: z.array(commentSchema) }).partial() })),
  'chat.send': call(inChat.extend({ message: messageSchema, fromDraft: z.boolean() })),
  /** Does what the draft asks: sends it as message `messageId`, or runs the command that it names. */
  'chat.submit': call(inChat.extend({ messageId: id, draft: draftSchema })).returns<Submitted>(),
  /** Whether `chat.submit` would send the draft as a message. It sends and runs nothing. */
  'chat.isMessage': call(inChat.extend({ draft: draftSchema })).returns<boolean>(),
  /** What to ask the user before a compress. */
  'chat.confirmCompress': call(inChat).returns<Confirmation>(),
  /** Removes unsent messages and saves the draft that now holds them, in one step. */
  'chat.takeBack': call(inChat.extend({ messageIds: z.array(id), draft: draftSchema })),
  'chat.removeQueued': call(inChat.extend({ messageId: id })),
  'chat.moveQueued': call(inChat.extend({ messageId: id, by: z.literal([-1, 1]) })),
  /** With `messageId`, that queued message becomes the guidance. */
  'chat.steer': call(inChat.extend({ text: z.string().trim().min(1), messageId: id.optional() })),
  /** Sends the last turn's prompt once more. It does nothing if that is under way, so a double click sends once. */
  'chat.askAgain': call(inChat.extend({ turnId: z.string() })),
  /** The draft is now an edit of that turn's prompt, or with null no longer is. */
  'chat.edit': call(inChat.extend({ turnId: z.string().nullable() })),
  'chat.resumeQueue': call(inChat),
  'chat.stop': call(inChat),
  /** `reason` goes to the model with a denial. */
  'chat.answer': call(inChat.extend({ requestId: id, optionId: z.string(), reason: z.string().min(1).optional() })),
  /** Null skips the question. */
  'chat.reply': call(inChat.extend({ questionId: id, answers: z.record(z.string(), z.array(z.string())).nullable() })),
  'chat.discardLostTurn': call(inChat),
  'chat.dismiss': call(inChat),
  'chat.cancelStart': call(inChat),
  'chat.restart': call(inChat),
  /** Ends whatever else is writing the chat's session. */
  'chat.reclaim': call(inChat),
  'chat.setModel': call(inChat.extend({ modelId: z.string().min(1) })),
  'chat.setMode': call(inChat.extend({ modeId: z.string().min(1) })),
  'chat.setOption': call(inChat.extend({ optionId: z.string().min(1), value: z.string() })),
  'chat.loadEarlier': call(inChat),
  'chat.reload': call(inChat),
  'chat.loadResult': call(inChat.extend({ row: z.number().int() })),
};
