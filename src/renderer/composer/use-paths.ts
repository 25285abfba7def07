import { useState } from 'react';
import { MAX_INDEXED_PATHS } from '#shared/limits';
import { useChat } from '../chat/chat-store';
import { useAnswer } from '../ui/use-answer';
import { callComposer } from './attaching';
import { type PathOption, pathOptions, searchFor } from './path-options';

export interface Paths {
  options: PathOption[];
  /** Whether a better answer for this word may be on its way. */
  isPending: boolean;
  /** Whether the folder is being read for the first time. */
  isIndexing: boolean;
  /** Why the list may lack something. */
  note: string | null;
}

const CUT = `This folder is very large, so only the ${MAX_INDEXED_PATHS.toLocaleString('en')} names nearest its top are searched. Type a deeper path folder by folder.`;

/** The folder is walked once for each word, and again for a query that finds nothing, as its file may be new. */
interface Walks {
  count: number;
  typed: string | null;
  /** Whether this very query has asked for a walk. */
  isAsked: boolean;
}

function isSameWord(before: string | null, now: string | null): boolean {
  return before !== null && now !== null && (now.startsWith(before) || before.startsWith(now));
}

/** `typed` is what follows the @, or null while no path is being typed. */
export function usePaths(chatId: string, typed: string | null): Paths {
  const folder = useChat((chat) => chat.folder);
  const query = typed === null ? null : searchFor(typed);
  const place = `${chatId} ${folder}`;
  const key = JSON.stringify([place, typed]);
  // A bare @ already starts the walk, which is then often done by the first letter.
  const isSearched = typed === '' || query !== null;
  const listed = useAnswer(key, async () =>
    typed === null ? [] : callComposer('composer.paths', { chatId, start: typed }),
  );
  const [walks, setWalks] = useState<Walks>({ count: 0, typed, isAsked: true });
  const index = useAnswer(`${place} ${isSearched} ${walks.count}`, async () =>
    isSearched ? callComposer('composer.indexFiles', { chatId }) : null,
  );
  const found = useAnswer(`${key} ${index.value?.version}`, async () =>
    query === null ? { paths: [], isIndexed: true } : callComposer('composer.findFiles', { chatId, query }),
  );
  const findsNothing = query !== null && !found.isStale && found.value?.isIndexed && found.value.paths.length === 0;
  if (typed !== walks.typed) {
    const isNew = !isSameWord(walks.typed, typed);
    setWalks({ count: walks.count + Number(isNew), typed, isAsked: isNew });
  } else if (findsNothing && !walks.isAsked) setWalks({ count: walks.count + 1, typed, isAsked: true });
  if (typed === null) return { options: [], isPending: false, isIndexing: false, note: null };

  const options = pathOptions(typed, listed.value ?? [], found.value?.paths ?? []);
  const failure = query === null ? undefined : (found.failure ?? index.failure);
  const isIndexing = query !== null && !failure && found.value?.isIndexed === false;
  const notes = [
    failure && `The folder could not be searched. ${failure.cause}`,
    isIndexing && 'Reading the folder…',
    query !== null && index.value?.isCut && CUT,
  ];
  return {
    options,
    isIndexing,
    isPending: isIndexing || listed.isStale || (query !== null && found.isStale),
    note: notes.find((note) => typeof note === 'string') ?? null,
  };
}
