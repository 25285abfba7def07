import type { ChatView } from '#shared/chat';
import type { WindowPushes } from '#shared/ipc/window';
import type { OpenWindows } from '../open-windows';
import type { Scope } from '../scope';

const SUMMARY_CHARS = 140;

/** Something that waits for the user's answer in one window. */
export interface Ask {
  key: string;
  /** Null for what a server asks before it lets the app in. */
  chatId: string | null;
  title: string | null;
  text: string;
}

export function firstLine(text: string): string {
  const letters = Array.from(text.trim().split('\n', 1).join(''));
  return letters.length > SUMMARY_CHARS ? `${letters.slice(0, SUMMARY_CHARS - 1).join('')}…` : letters.join('');
}

function asksOfChat({ id: chatId, title, requests, questions }: ChatView): Ask[] {
  return [
    ...requests
      .filter(({ expired }) => !expired)
      .map(({ id, subject, diffs, reason }) => ({
        id,
        text: `Needs your permission: ${subject.trim() || (diffs[0]?.path ?? reason)}`,
      })),
    ...questions.map(({ id, message }) => ({ id, text: `Needs your answer: ${message.trim()}` })),
  ].map(({ id, text }) => ({ key: `${chatId} ${id}`, chatId, title, text }));
}

/** The permission requests and questions of a window's chats, and what its server asks in order to connect. */
export function asksIn({ workspace, backend }: Scope): Ask[] {
  const asks = workspace.chats.flatMap(({ view }) => asksOfChat(view));
  const question = backend.questions.current;
  if (!question) return asks;
  const text = `Needs your answer: ${question.type === 'secret' ? question.prompt : `Trust ${question.host}?`}`;
  return [...asks, { key: question.asking, chatId: null, title: workspace.server.name, text }];
}

/** Brings the window up, at that chat if there is one, with the focus on the answer. */
export function revealRequest(scope: Scope | undefined, chatId: string | null): void {
  if (!scope || scope.signal.aborted) return;
  scope.reveal();
  if (chatId === null) return;
  scope.chats.focus(scope.workspace.open(chatId));
  scope.page.pusher<WindowPushes>()('window.atRequest', null);
}

export function revealFirstRequest({ scopes }: Pick<OpenWindows, 'scopes'>): void {
  const [first] = scopes.flatMap((scope) => asksIn(scope).map(({ chatId }) => ({ scope, chatId })));
  if (first) revealRequest(first.scope, first.chatId);
}
