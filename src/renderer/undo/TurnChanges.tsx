import './TurnChanges.css';
import { FileDiff } from 'lucide-react';
import { type KeyboardEvent, memo, type ReactNode, useId, useState } from 'react';
import type { ChangeSet } from '#shared/changes';
import type { Turn } from '#shared/transcript/model';
import { LineCounts } from '../changes/LineCounts';
import { review } from '../changes/review';
import { useChat, useChatStore } from '../chat/chat-store';
import { type Strip, stripsOf } from './strips';
import { redo, undo } from './undoing';

const UNDONE = { none: null, some: 'Partly undone', all: 'Undone' };

const ACTIONS = { Undo: undo, Redo: redo };

type Action = keyof typeof ACTIONS;

const OFFERS: Record<ChangeSet['undone'], Action[]> = { none: ['Undo'], some: ['Undo', 'Redo'], all: ['Redo'] };

/** What a turn that has ended changed on disk, and what the work that it left running did. */
export const TurnChanges = memo(function TurnChanges({ turn }: { turn: Turn }): ReactNode {
  const sets = useChat(({ changes }) => changes.sets);
  return stripsOf(turn, sets).map((strip) => <ChangeStrip key={strip.id} strip={strip} />);
});

function ChangeStrip({ strip: { id, label, lines, undone, hints } }: { strip: Strip }): ReactNode {
  const chat = useChatStore();
  const wordsId = useId();
  return (
    <div className="change-strip" data-undone={undone}>
      <FileDiff />
      <div id={wordsId} className="change-strip-words">
        <p>
          <span className="change-strip-label">{label}</span> {lines && <LineCounts {...lines} />}{' '}
          {undone && UNDONE[undone] && <span className="pill">{UNDONE[undone]}</span>}
        </p>
        {hints.length > 0 && <p className="change-strip-hints">{hints.join(' · ')}</p>}
      </div>
      <div className="actions">
        {undone && <UndoButtons setId={id} offers={OFFERS[undone]} wordsId={wordsId} />}
        <button type="button" className="button" aria-describedby={wordsId} onClick={() => review(chat, id)}>
          Review
        </button>
      </div>
    </div>
  );
}

/** Where one button is left it is the one that was pressed, under a new name if need be, so that it keeps the focus. */
function UndoButtons({ setId, offers, wordsId }: { setId: string; offers: Action[]; wordsId: string }): ReactNode {
  const chat = useChatStore();
  const [pressed, setPressed] = useState(0);
  const busyWith = useChat(({ changes: { undoing } }) => (undoing?.target?.setId === setId ? undoing.action : null));
  return offers.map((action, index) => {
    const key = offers.length === 1 ? pressed : index;
    const onClick = (): void => {
      setPressed(key);
      ACTIONS[action](chat, { setId });
    };
    const isBusy = busyWith === action.toLowerCase();
    return (
      <button
        key={key}
        type="button"
        className="button"
        aria-describedby={wordsId}
        aria-busy={isBusy}
        onClick={onClick}
        onKeyDown={pressOnce}
      >
        {action}
      </button>
    );
  });
}

/** Enter, held down, would undo and redo by turns. */
function pressOnce(event: KeyboardEvent): void {
  if (event.key === 'Enter' && event.repeat) event.preventDefault();
}
