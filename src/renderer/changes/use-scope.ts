import { useMemo, useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { ChangeList, ListedFile } from '#shared/changes';
import { editsIn } from '#shared/transcript/edits';
import { toolCalls } from '#shared/transcript/model';
import { useChat } from '../chat/chat-store';
import { type Answer, useAnswer } from '../ui/use-answer';
import { callChanges } from './calls';
import { newestTurnId, useReview } from './review';
import {
  includesTurn,
  resolveScope,
  type Scope,
  type ScopeChoice,
  scopeChoices,
  type UncoveredEdit,
  uncoveredEdits,
} from './scopes';

export function useScope(): { scope: Scope; choices: ScopeChoice[] } {
  const id = useReview().scope;
  const sets = useChat(({ changes }) => changes.sets);
  const turns = useChat((chat) => chat.turns);
  const newestId = useChat(newestTurnId);
  return useMemo(
    () => ({ scope: resolveScope(id, sets, turns, newestId), choices: scopeChoices(sets, turns, newestId) }),
    [id, sets, turns, newestId],
  );
}

export function useUncoveredEdits(scope: Scope): UncoveredEdit[] {
  const turns = useChat((chat) => chat.turns);
  const openId = useChat(({ open }) => (open && includesTurn(scope, open.id) ? open.id : null));
  const openEdits = useChat(useShallow(({ open }) => (open && open.id === openId ? editsIn(open) : [])));
  return useMemo(
    () => [
      ...turns.flatMap((turn) =>
        includesTurn(scope, turn.id) ? uncoveredEdits(scope.sets, turn.id, editsIn(turn)) : [],
      ),
      ...(openId === null ? [] : uncoveredEdits(scope.sets, openId, openEdits)),
    ],
    [scope, turns, openId, openEdits],
  );
}

/**
 * Lists again at each revision, and in a running turn whenever a step has ended. One question is out at a time, and
 * the last list stays through the next and through its failure.
 */
export function useChangeList({ listId, sets }: Scope): Answer<ChangeList | undefined> {
  const chatId = useChat(({ id }) => id);
  const isOpen = sets.some((set) => set.isOpen);
  const moment = useChat(({ changes, open }) => {
    const ended =
      isOpen && open ? toolCalls(open).filter(({ status }) => status !== 'running' && status !== 'waiting') : [];
    return `${listId} ${changes.revision} ${isOpen} ${ended.length}`;
  });
  const [asked, setAsked] = useState(moment);
  const [last, setLast] = useState<ChangeList>();
  const answer = useAnswer(asked, async () =>
    listId === null ? undefined : keepUnchanged(await callChanges('changes.list', { chatId, setId: listId }), last),
  );
  if (!answer.isStale && asked !== moment) setAsked(moment);
  if (answer.value && answer.value !== last) setLast(answer.value);
  return { ...answer, value: listId === null ? undefined : last, isStale: answer.isStale || asked !== moment };
}

/** A file that is as it was keeps its identity, and so its rows. */
function keepUnchanged(list: ChangeList, last: ChangeList | undefined): ChangeList {
  if (!last) return list;
  const known = new Map(last.files.map((file): [string, ListedFile] => [JSON.stringify(file), file]));
  return { ...list, files: list.files.map((file) => known.get(JSON.stringify(file)) ?? file) };
}
