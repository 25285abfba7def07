import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { Chat } from '#main/chat/chat';
import { Workspace } from '#main/chat/workspace';
import { Hermes } from '#main/hermes/hermes';
import { findInstall, type InstallHints } from '#main/hermes/install';
import { Database } from '#main/store/database';
import { settingsSchema } from '#shared/settings';
import { replyText } from '#shared/transcript/model';
import { type Computer, signal, until } from './computer.ts';

export function hermesOn({ host, log }: Computer, { useExtension = true, ...hints }: Options = {}) {
  const locate = () => findInstall(host, hints, signal);
  return new Hermes({ host, log, appVersion: 'test', locate, usesExtension: () => useExtension });
}

interface Options extends InstallHints {
  useExtension?: boolean;
}

/** The app without its window, with one chat: a new one in the project, or the one that `chatId` names. */
export function openChat(computer: Computer, { chatId, ...options }: Options & { chatId?: string } = {}) {
  const database = new Database(join(computer.home, 'petasos.db'));
  const hermes = hermesOn(computer, options);
  const workspace = new Workspace({
    server: { id: 'local', name: '', kind: 'local' },
    hermes,
    remote: null,
    database,
    log: computer.log,
    settings: () => settingsSchema.parse({}),
  });
  let quitting: Promise<void> | undefined;
  const quit = () => (quitting ??= workspace.close().then(() => database.close()));
  computer.closers.push(quit);
  const chat = chatId ? workspace.open(chatId) : workspace.create(randomUUID(), computer.project);
  workspace.watch(chat, new AbortController().signal);
  return { chat, hermes, quit };
}

/** Sends the text, and gives the reply. */
export async function ask(chat: Chat, text: string) {
  const before = chat.view.turns.length;
  chat.send({ id: randomUUID(), text });
  await until('the turn has ended', () => {
    if ('failure' in chat.view.agent) assert.fail(JSON.stringify(chat.view.agent.failure));
    return chat.view.turns.length > before && chat.view.activity === 'idle';
  });
  return replyText(chat.view.turns.at(-1)!);
}
