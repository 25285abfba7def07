import { flushSync } from 'react-dom';
import { focusedIndex } from '#shared/split';
import { focusedChat, showChat, useWatchedChats } from '../chat/watched-chats';
import { focusComposer } from '../composer/focus';
import { showPane, uncoverChat } from './pane-store';

/** Puts the caret in the focused pane: in its terminal, else in its composer, else on the pane itself. */
export function moveKeysToPane(): void {
  const pane = document.querySelector<HTMLElement>('.chat-column[data-focused=true]');
  const terminal = pane?.querySelector<HTMLElement>('.terminal-screen textarea');
  if (terminal) terminal.focus();
  else focusComposer(focusedChat());
  if (!pane?.contains(document.activeElement)) pane?.focus();
}

/** Tab would pass through the panes on the right, and the inspector would then be of another chat. */
export function moveKeysToInspector(): void {
  flushSync(() => showPane('inspector'));
  document.querySelector<HTMLElement>('aside.side-pane [role=tab][aria-selected=true]')?.focus();
}

/** The change is drawn at once, so that the next key already goes to the pane that then has the focus. */
export function changePanes(change: () => void): void {
  flushSync(() => {
    change();
    uncoverChat();
  });
  moveKeysToPane();
}

/** Goes round at either end. */
export function focusNeighbourPane(step: 1 | -1): void {
  const split = useWatchedChats.getState();
  const next = split.panes.at((focusedIndex(split) + step) % split.panes.length);
  if (next) changePanes(() => showChat(next.chat.getState().id));
}

/** For when something closes that had the focus. It waits a frame, in which that may give the focus back by itself. */
export function recoverKeys(): void {
  const isLost = (): boolean => document.activeElement === document.body && getSelection()?.isCollapsed !== false;
  requestAnimationFrame(() => setTimeout(() => isLost() && moveKeysToPane()));
}
