import { randomUUID } from 'node:crypto';
import type { Chat } from '#main/chat/chat';
import { askedAgain } from '#main/chat/editing';
import type { Command } from '#main/chat/machine-terms';
import { confirmationOf, SlashRouter } from '#main/chat/slash-router';
import type { Workspace } from '#main/chat/workspace';
import { chatCalls } from '#shared/ipc/chat';
import type { PageChannel } from '../page-channel';

interface Parts {
  page: PageChannel;
  workspace: Workspace;
  signal: AbortSignal;
}

/** Hermes reads its keys once, and a refusal means that it has lost the session. */
const NEEDS_NEW_AGENT = new Set(['bad-key', 'no-provider', 'refused']);

export function serveChat({ page, workspace, signal }: Parts): void {
  const tell = (chatId: string, command: Command): void => workspace.open(chatId).command(command);

  const restart = (chat: Chat): void => {
    // The user may just have installed Hermes, or changed its path or its config.
    const { hermes, pool } = workspace.context;
    const { thisComputer } = hermes.host;
    if (chat.view.agent.type === 'failed' || thisComputer?.shellTrouble()) thisComputer?.probeAgain();
    hermes.forget();
    pool.discardSpare();
    chat.command({ type: 'restart' });
  };

  page.serve(chatCalls, {
    'chat.setFolder': ({ chatId, folder }) => workspace.open(chatId).setFolder(folder),
    'chat.saveDraft': ({ chatId, draft }) => workspace.open(chatId).saveDraft(draft),
    'chat.send': ({ chatId, message, fromDraft }) => workspace.open(chatId).send(message, fromDraft),
    'chat.submit': ({ chatId, messageId, draft }) =>
      workspace.withChat(chatId, (chat) => {
        const replaces = chat.view.editing?.turnId;
        return new SlashRouter(workspace.context, chat, signal).submit(messageId, { ...draft, replaces });
      }),
    'chat.isMessage': ({ chatId, draft }) =>
      new SlashRouter(workspace.context, workspace.open(chatId), signal).isMessage(draft),
    'chat.edit': ({ chatId, turnId }) => workspace.open(chatId).saveDraft({ replaces: turnId ?? '' }),
    'chat.confirmCompress': ({ chatId }) => confirmationOf('compress', workspace.open(chatId).view.session),
    'chat.takeBack': ({ chatId, messageIds, draft }) => workspace.open(chatId).takeBack(messageIds, draft),
    'chat.removeQueued': ({ chatId, messageId }) => tell(chatId, { type: 'taken-back', messageIds: [messageId] }),
    'chat.moveQueued': ({ chatId, ...move }) => tell(chatId, { type: 'moved', ...move }),
    'chat.steer': ({ chatId, text, messageId }) => {
      const chat = workspace.open(chatId);
      // The queue may have sent it in the meantime.
      if (messageId && !chat.view.outbox.some(({ message }) => message.id === messageId)) return;
      chat.steer(text);
      if (messageId) chat.command({ type: 'taken-back', messageIds: [messageId] });
    },
    'chat.askAgain': ({ chatId, turnId }) => {
      const chat = workspace.open(chatId);
      const { turns, can } = chat.view;
      const last = turns.at(-1);
      if (last?.id !== turnId || !last.prompt || !can.askAgain) return;
      if (last.outcome.type === 'failed' && NEEDS_NEW_AGENT.has(last.outcome.failure.kind)) restart(chat);
      chat.send(askedAgain(randomUUID(), last));
    },
    'chat.resumeQueue': ({ chatId }) => tell(chatId, { type: 'resumed' }),
    'chat.stop': ({ chatId }) => tell(chatId, { type: 'stop' }),
    'chat.answer': ({ chatId, ...answer }) => tell(chatId, { type: 'answered', ...answer }),
    'chat.reply': ({ chatId, questionId, answers }) => workspace.open(chatId).reply(questionId, answers),
    'chat.discardLostTurn': ({ chatId }) => workspace.open(chatId).gateway.discardLost(),
    'chat.dismiss': ({ chatId }) => tell(chatId, { type: 'dismissed' }),
    'chat.cancelStart': ({ chatId }) => tell(chatId, { type: 'start-cancelled' }),
    'chat.restart': ({ chatId }) => restart(workspace.open(chatId)),
    'chat.reclaim': ({ chatId }) => workspace.open(chatId).endOtherWriter(),
    'chat.setModel': ({ chatId, modelId }) => workspace.open(chatId).choose({ modelId }),
    'chat.setMode': ({ chatId, modeId }) => workspace.open(chatId).choose({ modeId }),
    'chat.setOption': ({ chatId, optionId, value }) =>
      workspace.open(chatId).choose({ options: { [optionId]: value } }),
    'chat.loadEarlier': ({ chatId }) => workspace.open(chatId).reader.loadEarlier(),
    'chat.reload': ({ chatId }) => void workspace.open(chatId).reader.refresh(),
    'chat.loadResult': ({ chatId, row }) => workspace.open(chatId).timeline.loadResults((ref) => ref.row === row),
  });
}
