import { useMemo } from 'react';
import type { Failure } from '#shared/failure';
import { useAnswer } from '../ui/use-answer';
import { asRows, type Listed, listing } from './listing';
import { callSessions, useSessions } from './session-store';

/** This many of the newest chats can be matched by a few letters. An older one is found by the words of its title. */
const NEWEST_CHATS = 1000;

const TYPING_PAUSE_MS = 150;

export interface EveryChat {
  chats: Listed[];
  /** Whether more may yet come for this query. */
  isLoading: boolean;
  failure?: Failure;
}

/** The chats that a typed name may mean, archived and old ones too. Those in the sidebar come first, and at once. */
export function useEveryChat(query: string): EveryChat {
  const sessions = useSessions();
  const words = query.trim().slice(0, 500);
  const isWanted = words !== '' || sessions.archived || sessions.project !== null;
  const newest = useAnswer(String(isWanted), async () =>
    isWanted
      ? callSessions('sessions.list', { limit: NEWEST_CHATS, automated: sessions.automated, archived: 'too' })
      : null,
  );
  const older = useAnswer(words, () => callSessions('sessions.titled', words), TYPING_PAUSE_MS);
  const chats = useMemo(() => {
    const rows = [...listing(sessions), ...asRows([...(newest.value?.chats ?? []), ...(older.value ?? [])], sessions)];
    return [...new Map(rows.map((row) => [row.chatId, row])).values()];
  }, [sessions, newest.value, older.value]);
  return {
    chats,
    isLoading: (isWanted && newest.isStale) || (words !== '' && older.isStale),
    failure: newest.failure ?? older.failure,
  };
}
