import { type ReactNode, useMemo, useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { type ChangeSet, type ListedFile, WHOLE_CHAT } from '#shared/changes';
import { counted } from '#shared/counted';
import { editsIn } from '#shared/transcript/edits';
import { callChanges } from '../changes/calls';
import { LineCounts } from '../changes/LineCounts';
import { review } from '../changes/review';
import { useChat, useChatStore } from '../chat/chat-store';
import { VisibleText } from '../output/VisibleText';
import { hostPlatform } from '../shell/window-store';
import { Sentence } from '../ui/Sentence';
import { type Answer, useAnswer } from '../ui/use-answer';
import { changedFiles } from './changed-files';
import { Section } from './Section';

const MAX_FILES = 12;

/** Mount it anew for each chat. */
export function ChangedFiles(): ReactNode {
  const chat = useChatStore();
  const turns = useChat((view) => view.turns);
  const folder = useChat((view) => view.folder);
  const openId = useChat(({ open }) => open?.id);
  const openEdits = useChat(useShallow(({ open }) => (open ? editsIn(open) : [])));
  const { value: known, failure } = useWholeChat();
  const files = useMemo(() => {
    if (!known && !failure) return [];
    const edits = turns.map((turn) => ({ turnId: turn.id, diffs: editsIn(turn) }));
    if (openId) edits.push({ turnId: openId, diffs: openEdits });
    return changedFiles({ listed: [], sets: [], ...known, edits, folder, platform: hostPlatform() });
  }, [known, failure, turns, openId, openEdits, folder]);
  if (files.length === 0 && !failure) return null;
  return (
    <Section name="Changed files">
      {failure && (
        <p className="usage-note">
          {failure.cause} <Sentence text={failure.remedy} />
        </p>
      )}
      {files.slice(0, MAX_FILES).map(({ name, lines, isUndone, scope, path }) => (
        <button key={name} type="button" className="disclosure" title={name} onClick={() => review(chat, scope, path)}>
          <code className="clipped grow">
            <VisibleText text={name} showsBreaks />
          </code>{' '}
          {isUndone ? <span className="quiet">undone</span> : lines && <LineCounts {...lines} />}
        </button>
      ))}
      {files.length > MAX_FILES && (
        <button type="button" className="link-button" onClick={() => review(chat, WHOLE_CHAT)}>
          and {counted(files.length - MAX_FILES, 'more file')}
        </button>
      )}
    </Section>
  );
}

/** It is not asked for again while a turn runs, when each list would cost a snapshot. */
function useWholeChat(): Answer<{ listed: ListedFile[]; sets: ChangeSet[] }> {
  const chatId = useChat(({ id }) => id);
  const { sets, revision } = useChat(({ changes }) => changes);
  const [settled, setSettled] = useState(revision);
  if (settled !== revision && !sets.some(({ kind, isOpen }) => kind === 'turn' && isOpen)) setSettled(revision);
  const hasFiles = sets.some(({ files }) => files > 0);
  return useAnswer(`${settled} ${hasFiles}`, async () => {
    const list = hasFiles ? await callChanges('changes.list', { chatId, setId: WHOLE_CHAT }) : null;
    return { listed: list?.files ?? [], sets };
  });
}
