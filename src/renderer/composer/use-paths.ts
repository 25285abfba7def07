import { MAX_INDEXED_PATHS } from '#shared/limits';
import { useChat } from '../chat/chat-store';
import { useAnswer } from '../ui/use-answer';
import { callComposer } from './attaching';
import { type PathOption, pathOptions, searchFor } from './path-options';

export interface Paths {
  options: PathOption[];
  /** Whether a better answer for this word may be on its way. */
  isPending: boolean;
  /** Why the list may lack something. */
  note: string | null;
}

const CUT = `This folder is very large, so only the ${MAX_INDEXED_PATHS.toLocaleString('en')} names nearest its top are searched. Type a deeper path folder by folder.`;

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
  const index = useAnswer(key, async () => (isSearched ? callComposer('composer.indexFiles', { chatId }) : null));
  const found = useAnswer(`${key} ${index.value?.version}`, async () =>
    query === null ? { paths: [], isIndexed: true } : callComposer('composer.findFiles', { chatId, query }),
  );
  if (typed === null) return { options: [], isPending: false, note: null };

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
    isPending: listed.isStale || (query !== null && found.isStale),
    note: notes.find((note) => typeof note === 'string') ?? null,
  };
}
