import { useEffect, useEffectEvent } from 'react';
import type { Failure } from '#shared/failure';
import type { SessionPushes } from '#shared/ipc/sessions';
import type { ChatFigures } from '#shared/sessions';
import type { Turn } from '#shared/transcript/model';
import { subscriber } from '../bridge';
import { useChat } from '../chat/chat-store';
import { callDiagnosis } from '../diagnosis/config-store';
import { useAnswer } from '../ui/use-answer';

export interface Figures {
  figures: ChatFigures;
  /** The chat's turns when they were read. Null if one was running, of which they may have a part. */
  countedTurns: Turn[] | null;
  failure?: Failure;
}

const NONE: ChatFigures = {};

/** What Hermes's database has counted for the chat. It is read again whenever Hermes writes. */
export function useFigures(): Figures {
  const sessionId = useChat((chat) => chat.sessionId);
  const lastTurn = useChat(({ turns }) => turns.at(-1)?.id);
  const countedTurns = useChat(({ turns, open }) => (open ? null : turns));
  const { value, failure, retry } = useAnswer(`${sessionId} ${lastTurn}`, async () => ({
    sessionId,
    countedTurns,
    figures: sessionId === null ? NONE : await callDiagnosis('diagnosis.figures', sessionId),
  }));
  const onStored = useEffectEvent(retry);
  useEffect(() => subscriber<SessionPushes>()('sessions.changed', () => onStored()), []);
  return value?.sessionId === sessionId ? value : { figures: NONE, countedTurns: null, failure };
}
