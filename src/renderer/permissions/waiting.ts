import { flushSync } from 'react-dom';
import { create } from 'zustand';
import type { WaitingRequest, WindowPushes } from '#shared/ipc/window';
import { subscriber } from '../bridge';
import { focusedChat } from '../chat/watched-chats';
import { focusComposer } from '../composer/focus';
import { useChatsInView } from '../shell/in-view';
import { uncoverChat } from '../shell/pane-store';
import { callWindow, windowNow } from '../shell/window-store';
import { setMode } from '../terminal/terminal-store';
import { useDialog } from '../ui/dialog-store';
import { attempt, toast } from '../ui/toast-store';
import { answerWanted } from './answer-keys';
import { outOfView } from './waiting-order';

/** The requests and questions that wait, in every chat on every server. */
export const useWaiting = create<{ waiting: WaitingRequest[] }>(() => ({ waiting: [] }));

/** Gives the way to stop. */
export function mirrorWaiting(): () => void {
  const on = subscriber<WindowPushes>();
  const take = (waiting: WaitingRequest[]): void => useWaiting.setState({ waiting });
  const stops = [on('window.waitingChanged', take), on('window.atRequest', focusAnswer)];
  attempt(callWindow('window.waiting', undefined).then(take));
  return () => stops.forEach((stop) => stop());
}

export function goToRequest({ server, chatId }: WaitingRequest): void {
  attempt(callWindow('window.goToRequest', { serverId: server.id, chatId }));
}

/** With none in another chat, it goes to the one in the focused chat. */
export function goToNextRequest(): void {
  const { waiting } = useWaiting.getState();
  const chatId = focusedChat().getState().id;
  const here = { serverId: windowNow().server.id, chatId, isCovered: !useChatsInView.getState().includes(chatId) };
  const next = outOfView(waiting, here)[0] ?? waiting[0];
  if (next) goToRequest(next);
  else toast('No chat is waiting for you.');
}

function focusAnswer(): void {
  // A click on a notification can come over a half-filled form.
  if (useDialog.getState().dialog !== null) return toast('Close the open dialog to answer.');
  flushSync(() => {
    setMode('chat', focusedChat());
    uncoverChat();
  });
  // For a request that has ended in the meantime.
  focusComposer(focusedChat());
  answerWanted.emit();
}
