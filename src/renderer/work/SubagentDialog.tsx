import { type ReactNode, useEffect, useState } from 'react';
import { useStore } from 'zustand';
import { waitsForUser } from '#shared/chat';
import type { Subagent } from '#shared/work';
import { ChatContext, type ChatStore, createChatStore } from '../chat/chat-store';
import { LateTranscript } from '../chat/LateTranscript';
import { HistoryFailure } from '../chat/Notices';
import { unwatchChat, useWatchedChats, watchChat } from '../chat/watched-chats';
import { Dialog } from '../ui/Dialog';
import { EndButton, StateIcon, TimeTaken } from './JobParts';
import { firstLine, newsOf } from './labels';
import { readOnlyView } from './read-only-view';

const TITLE_CHARS = 120;

/** A subagent's transcript, which is only ever read. `opened` stands in if its parent no longer lists it. */
export function SubagentDialog({ parent, opened }: { parent: ChatStore; opened: Subagent }): ReactNode {
  const { id } = opened;
  const parentId = useStore(parent, (view) => view.id);
  const listed = useStore(parent, ({ work }) => work.subagents.find((each) => each.id === id));
  const subagent: Subagent = listed ?? { ...opened, state: 'unknown', news: '' };
  const isWaiting = useStore(parent, (view) => waitsForUser(subagent, view));
  const { goal, state } = subagent;
  const shown = isWaiting ? 'waiting' : state;
  const chat = useReadOnlyChat(id, parent);
  const isEmpty = useStore(chat, ({ turns, open, history }) => turns.length === 0 && !open && !history.failure);
  const isLoading = useStore(chat, ({ history }) => history.loading !== null);
  return (
    <Dialog title={`Subagent: ${firstLine(goal).slice(0, TITLE_CHARS)}`} wide>
      <div className="job-line">
        <p className="job-open">
          <StateIcon state={shown} />
          <span className="job-news clipped" dir="auto" data-state={shown}>
            {newsOf(subagent, isWaiting)}
          </span>
          <TimeTaken job={subagent} />
        </p>
        {state === 'running' && <EndButton chatId={parentId} kind="subagent" id={id} name={firstLine(goal)} />}
      </div>
      <ChatContext value={chat}>
        <HistoryFailure />
        <div className="subagent-transcript">
          {isEmpty ? (
            <p className="centred quiet">
              {isLoading || state === 'running' ? 'Loading its transcript…' : 'Hermes kept nothing of this subagent.'}
            </p>
          ) : (
            <LateTranscript />
          )}
        </div>
      </ChatContext>
    </Dialog>
  );
}

function useReadOnlyChat(id: string, parent: ChatStore): ChatStore {
  const [shown] = useState(() => createChatStore(id, 'latest'));
  useEffect(() => {
    const watchId = watchChat(id);
    const watched = useWatchedChats.getState().watches[watchId] ?? shown;
    const isRunning = (): boolean =>
      parent.getState().work.subagents.some((each) => each.id === id && each.state === 'running');
    const update = (): void => shown.setState(readOnlyView(watched.getState(), isRunning()), true);
    const stops = [watched.subscribe(update), parent.subscribe((now, before) => now.work !== before.work && update())];
    return () => {
      for (const stop of stops) stop();
      unwatchChat(watchId);
    };
  }, [id, parent, shown]);
  return shown;
}
