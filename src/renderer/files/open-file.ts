import { createContext, use } from 'react';
import { createStore, useStore } from 'zustand';
import { ChatContext, type ChatStore, perChat, useChatStore } from '../chat/chat-store';
import { focusedChat } from '../chat/watched-chats';
import { showSideTab } from '../shell/side-tab';
import { closeDialog } from '../ui/dialog-store';
import type { FileTarget } from './targets';

/** One request to show a file. Each click makes a new one. */
export interface OpenedFile extends FileTarget {
  /** Where its path starts, if that is relative. */
  folder: string | null;
  /** What had the focus before the File tab took it. */
  opener: HTMLElement | null;
}

/** Set inside a Markdown file, whose links start in its own folder. */
export const FolderContext = createContext<string | null>(null);

const openedIn = perChat(() => createStore<OpenedFile | null>(() => null));

export function useOpenedFile(): OpenedFile | null {
  return useStore(openedIn(useChatStore()));
}

/** A subagent has no pane of its own, so its files open beside the chat that started it. */
function ownerOf(chat: ChatStore | null): ChatStore {
  return chat && chat.getState().source !== 'subagent' ? chat : focusedChat();
}

/** The chat beside which the paths drawn here open, and the folder that relative ones start in. */
export function usePathOrigin(): { chat: ChatStore; folder: string | null } {
  const chat = ownerOf(use(ChatContext));
  const chatFolder = useStore(chat, ({ folder }) => folder);
  return { chat, folder: use(FolderContext) ?? chatFolder };
}

/** Shows a file in the File tab. A relative path starts in the chat's folder, unless another is given. */
export function openFile(from: ChatStore | null, target: FileTarget, folder?: string | null): void {
  const chat = ownerOf(from);
  const opened = openedIn(chat);
  const { activeElement } = document;
  const focused = activeElement instanceof HTMLElement ? activeElement : null;
  // A link in the shown file goes away with that file, so the way back stays what it was.
  const opener = focused?.closest('.file-tab') ? (opened.getState()?.opener ?? null) : focused;
  closeDialog();
  opened.setState({ ...target, folder: folder ?? chat.getState().folder, opener }, true);
  showSideTab(chat, 'file');
}

export function closeFile(chat: ChatStore): void {
  openedIn(chat).setState(null, true);
  showSideTab(chat, 'inspector');
}
