import type { ReactNode } from 'react';
import { create } from 'zustand';
import type { ChatView } from '#shared/chat';
import type { Failure } from '#shared/failure';
import { needsProvider } from '#shared/setup';
import { type ChatStore, useChat } from '../chat/chat-store';
import { uncoverChat } from '../shell/pane-store';
import { setMode } from '../terminal/terminal-store';
import { late } from '../ui/late';

const ProviderForm = late(() => import('./ProviderForm'));

/** By chat id, the number of the user's last request for the form, or 0 once it is closed. Each takes the focus. */
export const useAsked = create<Record<string, number>>(() => ({}));

let requests = 0;

/** Opens the provider form above the chat's composer. */
export function askForProvider(chat: ChatStore): void {
  const { id } = chat.getState();
  useAsked.setState({ [id]: ++requests });
  uncoverChat();
  setMode('chat', chat);
}

export function stopAsking(chat: ChatStore): void {
  useAsked.setState({ [chat.getState().id]: 0 });
}

/** What keeps the chat from going on until a provider is set up. A gateway finds that out only in the first turn. */
export function lackOfProvider({ agent, turns, can }: ChatView): Failure | null {
  if (agent.type === 'failed') return needsProvider(agent.failure) ? agent.failure : null;
  const outcome = can.askAgain ? turns.at(-1)?.outcome : undefined;
  return outcome?.type === 'failed' && outcome.failure.kind === 'no-provider' ? outcome.failure : null;
}

export function useShowsProviderForm(): boolean {
  const chatId = useChat(({ id }) => id);
  const isAsked = useAsked((asked) => Boolean(asked[chatId]));
  return useChat((view) => isAsked || lackOfProvider(view) !== null);
}

export function ProviderSetup(): ReactNode {
  return useShowsProviderForm() && <ProviderForm />;
}
