import { create } from 'zustand';
import type { Launch } from '#shared/ipc/terminal';
import type { ChatStore } from '../chat/chat-store';
import { draftOf, editDraft } from '../chat/drafts';
import { focusedChat } from '../chat/watched-chats';
import { callWindow } from '../shell/window-store';
import { attempt } from '../ui/toast-store';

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

export interface TerminalTab extends LaunchOptions {
  id: string;
  name: string;
  launch: Launch;
  chatId: string;
  /** Counts its starts. Raising it runs the program again. */
  run: number;
  ended: boolean;
  /** A command from the composer, to be put at the program's prompt once it shows one. */
  toType?: string;
}

interface Terminals {
  mode: 'chat' | 'terminal';
  tabs: TerminalTab[];
  shownId: string | null;
  finding: boolean;
}

export const useTerminals = create<Terminals>(() => ({ mode: 'chat', tabs: [], shownId: null, finding: false }));

/** While the terminal covers the chat, no key may act on it. */
export function useChatIsShown(): boolean {
  return useTerminals(({ mode }) => mode === 'chat');
}

export function setMode(mode: Terminals['mode']): void {
  const state = useTerminals.getState();
  if (mode === 'terminal' && state.tabs.length === 0) return launch('chat');
  if (mode === state.mode) return;
  useTerminals.setState({ mode });
  attempt(callWindow('window.showsChat', mode === 'chat'));
}

/** Shows the terminal that runs this, starting it if need be. */
export function launch(what: Launch, chat: ChatStore = focusedChat(), options: LaunchOptions = {}): void {
  const { id: chatId, title } = chat.getState();
  const { tabs } = useTerminals.getState();
  const known = tabs.find(
    (tab) => tab.launch === what && tab.provider === options.provider && (what !== 'resume' || tab.chatId === chatId),
  );
  const name = (what === 'resume' && title) || LAUNCH_NAMES[what];
  const tab = known ?? { id: crypto.randomUUID(), name, launch: what, chatId, run: 0, ended: false, ...options };
  useTerminals.setState({ tabs: known ? tabs : [...tabs, tab], shownId: tab.id });
  if (tab.ended) changeTab(tab.id, { chatId, run: tab.run + 1, ended: false, ...options });
  setMode('terminal');
}

/** Has the terminal that is shown take a command. Pressing Enter is left to the user. */
export function typeInTerminal(command: string): void {
  const { mode, shownId } = useTerminals.getState();
  if (mode === 'terminal' && shownId !== null) changeTab(shownId, { toType: command });
}

/** The command is at the prompt, so the composer can let go of it. */
export function noteTyped({ id, chatId, toType }: TerminalTab): void {
  changeTab(id, { toType: undefined });
  if (draftOf(chatId).text.trim() === toType) editDraft(chatId, { text: '' });
}

export function changeTab(id: string, change: Partial<TerminalTab>): void {
  useTerminals.setState(({ tabs }) => ({ tabs: tabs.map((tab) => (tab.id === id ? { ...tab, ...change } : tab)) }));
}

export function closeTab(id: string): void {
  const tabs = useTerminals.getState().tabs.filter((tab) => tab.id !== id);
  useTerminals.setState({ tabs, shownId: tabs.at(-1)?.id ?? null });
  if (tabs.length === 0) setMode('chat');
}
