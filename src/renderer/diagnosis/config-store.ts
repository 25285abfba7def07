import { create } from 'zustand';
import type { ConfigFacts } from '#shared/diagnosis';
import { type Failure, toFailure } from '#shared/failure';
import type { diagnosisCalls, DiagnosisPushes } from '#shared/ipc/diagnosis';
import { caller, subscriber } from '../bridge';
import { callChat } from '../chat/calls';
import type { ChatStore } from '../chat/chat-store';
import { toast } from '../ui/toast-store';

export const callDiagnosis = caller<typeof diagnosisCalls>();

export const useConfig = create<{ config: ConfigFacts | null; failure: Failure | null }>(() => ({
  config: null,
  failure: null,
}));

export function mirrorConfig(): void {
  const read = (): void => {
    callDiagnosis('diagnosis.config', undefined).then(
      (config) => useConfig.setState({ config, failure: null }),
      (error: unknown) => useConfig.setState({ config: null, failure: toFailure(error) }),
    );
  };
  subscriber<DiagnosisPushes>()('diagnosis.configChanged', read);
  read();
}

/** Hermes reads its config once, so a change needs a new agent. A running turn is left to finish. */
export async function applyToAgent(chat: ChatStore, change: Promise<void>): Promise<void> {
  const { id: chatId } = chat.getState();
  await change;
  if (chat.getState().can.stop) toast('Saved. It applies when Hermes next starts for this chat.');
  else await callChat('chat.restart', { chatId });
}
