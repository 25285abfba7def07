import { flushSync } from 'react-dom';
import type { ChatView } from '#shared/chat';
import { type Failure, FailureError } from '#shared/failure';
import { useWatchedChats } from '../chat/watched-chats';
import { changePanes } from '../shell/pane-focus';
import { showPane } from '../shell/pane-store';
import { attempt, toast, toastWithUndo } from '../ui/toast-store';
import { describeFailures, forEachChat, type Named, nameChats, type Outcome } from './batch';
import { type Listed, terminalsOnly } from './listing';
import { closeChat, openBeside, openChat } from './navigation';
import { deselect } from './selection';
import { callSessions, noteArchived, noteEdit, setFilter, useSearch, useSessions } from './session-store';

export const LEAVE_ARCHIVE_ID = 'leave-archive';

const NO_MESSAGE: Failure = { kind: 'refused', cause: 'It has no message yet.', remedy: 'Send one first.' };

export function showArchived(): void {
  flushSync(() => {
    showPane('sessions');
    useSearch.setState({ query: '' });
    setFilter({ archived: true });
  });
  document.getElementById(LEAVE_ARCHIVE_ID)?.focus();
}

export function archiveChat({ id, title, sessionId }: ChatView): void {
  const mark = useSessions.getState().marks.find(({ chatId }) => chatId === id);
  if (sessionId === null && !mark) toast('This chat is empty, so there is nothing to archive.');
  else attempt(archiveChats([{ chatId: id, title: title ?? mark?.title ?? 'New chat' }]));
}

export function togglePin({ id, title, sessionId }: ChatView): void {
  if (sessionId === null) return toast('A chat can be pinned once it has a message.');
  const isPinned = useSessions.getState().pinned.some((chat) => chat.sessionId === sessionId && !chat.isArchived);
  const chats = [{ chatId: id, sessionId, title: title ?? 'New chat' }];
  attempt(
    pinChats(chats, !isPinned).then(({ done }) => {
      if (done.length > 0) toast(`${isPinned ? 'Unpinned' : 'Pinned'} ${nameChats(done)}`);
    }),
  );
}

/** They leave the list and their panes. Undo brings them back to both. */
export async function archiveChats(chats: Named[]): Promise<void> {
  const isFromSidebar = Boolean(document.activeElement?.closest('nav, [role=menu]'));
  const { done } = await setArchived(chats, true);
  if (done.length === 0) return;
  const ids = done.map(({ chatId }) => chatId);
  const inView = useWatchedChats.getState().panes.map(({ chat }) => chat.getState().id);
  const closed = inView.filter((id) => ids.includes(id));
  const close = (): void => closed.forEach(closeChat);
  if (isFromSidebar) close();
  else changePanes(close);
  const isWorking = useSessions
    .getState()
    .marks.some(({ chatId, state }) => ids.includes(chatId) && state === 'working');
  const aside = isWorking ? '. A chat that is working goes on, and comes back with its reply.' : '';
  const undo = async (): Promise<void> => {
    await setArchived(done, false);
    closed.forEach((id, place) => (place === 0 && closed.length === inView.length ? openChat(id) : openBeside(id)));
  };
  toastWithUndo(`Archived ${nameChats(done)}${aside}`, () => attempt(undo()));
}

export async function unarchiveChats(chats: Named[]): Promise<void> {
  const { done } = await setArchived(chats, false);
  if (done.length > 0) toastWithUndo(`Unarchived ${nameChats(done)}`, () => attempt(setArchived(done, true)));
}

/** Pinning an archived chat brings it back. */
export async function pinChats(
  chats: Pick<Listed, keyof Named | 'sessionId'>[],
  pinned: boolean,
): Promise<Outcome<Named>> {
  const outcome = await forEachChat(chats, async ({ chatId, sessionId }) => {
    if (sessionId === null) throw new FailureError(NO_MESSAGE);
    if (pinned) await callSessions('sessions.archive', { chatId, archived: false });
    await callSessions('sessions.pin', { sessionId, pinned });
  });
  return finish(pinned ? ['pin', 'pinned'] : ['unpin', 'unpinned'], outcome);
}

export async function markChats(chats: Named[], unread: boolean): Promise<void> {
  const chatIds = chats.map(({ chatId }) => chatId);
  await callSessions('sessions.markUnread', { chatIds, unread });
  deselect(chatIds);
  noteEdit();
}

async function setArchived(chats: Named[], archived: boolean): Promise<Outcome<Named>> {
  const outcome = await forEachChat(chats, async ({ chatId }) => {
    if (terminalsOnly(useSessions.getState()).some((row) => row.chatId === chatId)) throw new FailureError(NO_MESSAGE);
    await callSessions('sessions.archive', { chatId, archived });
  });
  noteArchived(
    outcome.done.map(({ chatId }) => chatId),
    archived,
  );
  return finish(archived ? ['archive', 'archived'] : ['unarchive', 'unarchived'], outcome);
}

/** The chats that failed stay selected. */
function finish(verb: [string, string], outcome: Outcome<Named>): Outcome<Named> {
  const failures = describeFailures(verb, outcome);
  if (failures) toast(failures.text, failures.remedy);
  deselect(outcome.done.map(({ chatId }) => chatId));
  noteEdit();
  return outcome;
}
