import { create } from 'zustand';
import type { Failure } from '#shared/failure';
import type { SplitPushes } from '#shared/ipc/split';
import type { Launch } from '#shared/ipc/terminal';
import { subscriber } from '../bridge';
import type { ChatStore } from '../chat/chat-store';
import { draftOf, editDraft } from '../chat/drafts';

export const LAUNCH_NAMES: Record<Launch, string> = {
  chat: 'hermes chat',
  resume: 'Continue this chat',
  setup: 'Hermes setup',
  model: 'Choose a model',
  whatsapp: 'Pair WhatsApp',
  signal: 'Link Signal',
  shell: 'Shell',
  install: 'Install Hermes',
  'sign-in': 'Sign in',
};

interface LaunchOptions {
  /** For `sign-in`. */
  provider?: string;
  /** Called each time that the program ends, with null if a signal ended it. */
  onExit?: (code: number | null) => void;
}

/** A program exited, with null for a code if a signal ended it, or it could not start. */
export type Ending = { code: number | null } | { failure: Failure };

export interface TerminalTab extends LaunchOptions {
  id: string;
  name: string;
  launch: Launch;
  chatId: string;
  /** Counts its starts. Raising it runs the program again. */
  run: number;
  ending: Ending | null;
  /** A command from the composer, to be put at the program's prompt once it shows one. */
  toType?: string;
}

interface Terminals {
  mode: 'chat' | 'terminal';
  tabs: TerminalTab[];
  shownId: string | null;
  finding: boolean;
  /** With these, the sidebar can list a chat that has nothing but its terminals. */
  folder: string | null;
  openedAt: number;
}

const NONE: Terminals = { mode: 'chat', tabs: [], shownId: null, finding: false, folder: null, openedAt: 0 };

/** By chat id, for each chat that has a terminal. Its programs run on while the chat is out of view. */
export const useTerminals = create<Record<string, Terminals>>(() => ({}));

export function terminalsOf(chatId: string): Terminals {
  return useTerminals.getState()[chatId] ?? NONE;
}

export function useTerminalsOf<Value>(chatId: string, select: (terminals: Terminals) => Value): Value {
  return useTerminals((all) => select(all[chatId] ?? NONE));
}

export function changeTerminals(chatId: string, change: Partial<Terminals>): void {
  const terminals = { ...terminalsOf(chatId), ...change };
  const { [chatId]: _before, ...others } = useTerminals.getState();
  useTerminals.setState(terminals.tabs.length > 0 ? { ...others, [chatId]: terminals } : others, true);
}

export function closeTerminalsOfDeletedChats(): void {
  subscriber<SplitPushes>()('chat.deleted', ({ chatId }) => changeTerminals(chatId, NONE));
}

export function setMode(mode: Terminals['mode'], chat: ChatStore): void {
  const chatId = chat.getState().id;
  const terminals = terminalsOf(chatId);
  if (mode === 'terminal' && terminals.tabs.length === 0) launch('chat', chat);
  else if (mode !== terminals.mode) changeTerminals(chatId, { mode });
}

/** Shows the chat's terminal that runs this, starting it if need be. */
export function launch(what: Launch, chat: ChatStore, options: LaunchOptions = {}): void {
  const { id: chatId, title, folder } = chat.getState();
  const { tabs } = terminalsOf(chatId);
  const known = tabs.find((tab) => tab.launch === what && tab.provider === options.provider);
  const name = (what === 'resume' && title) || LAUNCH_NAMES[what];
  const tab = known ?? { id: crypto.randomUUID(), name, launch: what, chatId, run: 0, ending: null };
  const opened = { tabs: known ? tabs : [...tabs, tab], folder, openedAt: Date.now() };
  changeTerminals(chatId, { ...opened, mode: 'terminal', shownId: tab.id });
  changeTab(tab, options);
  if (tab.ending) restartTab(tab);
}

export function restartTab(tab: TerminalTab): void {
  changeTab(tab, { run: tab.run + 1, ending: null });
}

export function noteEnded({ id, chatId }: TerminalTab, ending: Ending): void {
  const tab = terminalsOf(chatId).tabs.find((other) => other.id === id);
  if (!tab) return;
  changeTab(tab, { ending });
  if ('code' in ending) tab.onExit?.(ending.code);
}

/** Has the terminal that the chat shows take a command. Pressing Enter is left to the user. */
export function typeInTerminal(command: string, chat: ChatStore): void {
  const { mode, tabs, shownId } = terminalsOf(chat.getState().id);
  const shown = tabs.find(({ id }) => id === shownId);
  if (mode === 'terminal' && shown) changeTab(shown, { toType: command });
}

/** The command is at the prompt, so the composer can let go of it. */
export function noteTyped(tab: TerminalTab): void {
  changeTab(tab, { toType: undefined });
  if (draftOf(tab.chatId).text.trim() === tab.toType) editDraft(tab.chatId, { text: '' });
}

export function closeTab({ id, chatId }: TerminalTab): void {
  const { tabs: before, shownId } = terminalsOf(chatId);
  const tabs = before.filter((tab) => tab.id !== id);
  changeTerminals(chatId, { tabs, shownId: shownId === id ? (tabs.at(-1)?.id ?? null) : shownId });
}

function changeTab({ id, chatId }: TerminalTab, change: Partial<TerminalTab>): void {
  changeTerminals(chatId, {
    tabs: terminalsOf(chatId).tabs.map((tab) => (tab.id === id ? { ...tab, ...change } : tab)),
  });
}
