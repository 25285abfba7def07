import { ChevronRight, CornerRightDown } from 'lucide-react';
import { Fragment, type MouseEvent, type ReactNode, useRef } from 'react';
import { useChat, useChatStore } from '../chat/chat-store';
import { formatElapsed, useNow } from '../ui/clock';
import { IconButton } from '../ui/IconButton';
import { setExpanded } from './expanded';
import { setTarget } from './find-store';
import { showWork } from './folds';
import { callKey } from './part-key';
import { FOLDED, type Tally, type WorkSummary } from './turn-work';

const CHEVRON = <ChevronRight className="chevron" />;

/** The line that a turn's work folds into. A click on one of its counts opens those steps, and goes to the first. */
export function WorkLine({ turnId, summary }: { turnId: string; summary: WorkSummary }): ReactNode {
  const chat = useChatStore();
  const chatId = useChat(({ id }) => id);
  const { since, durationMs, isOpen, earlier } = summary;
  const line = useRef<HTMLButtonElement>(null);
  // A click takes the buttons beside and below the line away, and the focus would go with them.
  const keepFocus = (): void => line.current?.focus({ preventScroll: true });
  const showSteps = (callIds: string[]): void => {
    const keys = callIds.map((id) => callKey(turnId, id));
    for (const key of keys) setExpanded(chatId, key, true);
    setTarget(chat, { turnId, words: '', itemKey: keys[0] });
  };
  return (
    <>
      <div className="work-head" onClickCapture={keepFocus}>
        <button
          ref={line}
          type="button"
          className="work-line"
          aria-expanded={isOpen}
          onClick={() => showWork(chat, turnId, isOpen ? FOLDED : 0)}
        >
          {CHEVRON}
          <span className="figure">
            {since === null ? workedFor(durationMs) : <WorkingFor since={since} />}
            {summary.steps} steps
            <Troubles tally={summary} onPick={showSteps} />
          </span>
        </button>
        {!isOpen && <TroubleButtons tally={summary} onPick={showSteps} />}
      </div>
      {earlier.steps > 0 && (
        <div data-work onClickCapture={keepFocus}>
          <button type="button" className="earlier-steps" onClick={() => showWork(chat, turnId, 0)}>
            {earlier.steps} earlier {earlier.steps === 1 ? 'step' : 'steps'}
            <Troubles tally={earlier} onPick={showSteps} />
          </button>
        </div>
      )}
    </>
  );
}

/** With no time to tell, the count of steps follows at once. */
function workedFor(durationMs: number | null): string {
  return durationMs === null ? 'Worked for ' : `Worked for ${formatElapsed(Math.max(durationMs, 1000))} · `;
}

function WorkingFor({ since }: { since: number }): ReactNode {
  return `Working for ${formatElapsed(useNow() - since)} · `;
}

function Troubles({ tally, onPick }: { tally: Tally; onPick: (callIds: string[]) => void }): ReactNode {
  return tally.troubles.map(({ label, status, callIds }) => {
    const onClick = (event: MouseEvent): void => {
      event.stopPropagation();
      onPick(callIds);
    };
    return (
      <Fragment key={label}>
        {' · '}
        <span className="trouble" data-status={status} title="Show" onClick={onClick}>
          {label}
        </span>
      </Fragment>
    );
  });
}

/** The counts lie inside a button, where the keyboard cannot reach them. These do the same for a folded turn. */
function TroubleButtons({ tally, onPick }: { tally: Tally; onPick: (callIds: string[]) => void }): ReactNode {
  return tally.troubles.map(({ label, status, callIds }) => (
    <IconButton
      key={label}
      className="trouble"
      data-status={status}
      label={`Show ${label}`}
      icon={CornerRightDown}
      onClick={() => onPick(callIds)}
    />
  ));
}
