// What clicks and keys do on a row of the list.

import type { KeyboardEvent, MouseEvent } from 'react';
import { focusedChat } from '../chat/watched-chats';
import { commandFor, isPressed } from '../commands/keyboard';
import { hasCommandKey } from '../ui/keys';
import { attempt } from '../ui/toast-store';
import { askToDeleteAll, askToRename } from './chat-actions';
import { archiveChats, unarchiveChats } from './filing';
import { type Listed, listing } from './listing';
import { openBeside, openChat } from './navigation';
import { extended, selectOnly, toggleSelected, useSelection } from './selection';
import { useSessions } from './session-store';

/** What an action on this row is for: the whole selection if the row is part of it, else the row alone. */
export function targetsOf(row: Listed): Listed[] {
  const { chatIds } = useSelection.getState();
  if (!chatIds.includes(row.chatId)) return [row];
  return listing(useSessions.getState()).filter(({ chatId }) => chatIds.includes(chatId));
}

export function onRowClick(event: MouseEvent, { chatId }: Listed): void {
  if (event.shiftKey) return extendTo(chatId, focusedChat().getState().id);
  if (hasCommandKey(event.nativeEvent)) return toggleSelected(chatId);
  selectOnly([]);
  openChat(chatId);
}

export function onRowKey(event: KeyboardEvent, row: Listed): void {
  run(event, selectingActionOf(event.nativeEvent, row) ?? actionOf(event.nativeEvent, row));
}

/** Search hits cannot be selected. */
export function onHitKey(event: KeyboardEvent, row: Listed): void {
  run(event, actionOf(event.nativeEvent, row));
}

/** For a control that belongs to these chats. Left to the window, the shortcut would archive the focused chat. */
export function onArchiveKey(event: KeyboardEvent, chats: Listed[]): void {
  run(
    event,
    archiveActionOf(event.nativeEvent, () => chats),
  );
}

type Action = (() => unknown) | null;

function run(event: KeyboardEvent, act: Action): void {
  if (!act) return;
  event.preventDefault();
  act();
}

function selectingActionOf(event: globalThis.KeyboardEvent, { chatId }: Listed): Action {
  const { key, shiftKey } = event;
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (step && shiftKey) return () => extendTo(listedIds()[listedIds().indexOf(chatId) + step] ?? chatId, chatId);
  if (key === ' ' && (hasCommandKey(event) || shiftKey)) return () => toggleSelected(chatId);
  if (isPressed(event, 'CmdOrCtrl+A')) return () => selectOnly(listedIds());
  return null;
}

function actionOf(event: globalThis.KeyboardEvent, row: Listed): Action {
  const { key } = event;
  const { chatId } = row;
  if (key === 'Enter' && hasCommandKey(event)) return () => openBeside(chatId);
  if (key === 'F2') return () => askToRename(chatId, row.title);
  if (key === 'Delete' || (key === 'Backspace' && event.metaKey)) return () => askToDeleteAll(targetsOf(row));
  return archiveActionOf(event, () => targetsOf(row));
}

function archiveActionOf(event: globalThis.KeyboardEvent, targets: () => Listed[]): Action {
  if (commandFor(event) !== 'archive') return null;
  const chats = targets();
  return () =>
    event.repeat || attempt((chats.every(({ isArchived }) => isArchived) ? unarchiveChats : archiveChats)(chats));
}

function listedIds(): string[] {
  return listing(useSessions.getState()).map(({ chatId }) => chatId);
}

function extendTo(chatId: string, start: string): void {
  useSelection.setState((selection) => extended(selection, listedIds(), start, chatId));
}
