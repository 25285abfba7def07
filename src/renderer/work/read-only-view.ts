import { type ChatView, NO_ABILITIES } from '#shared/chat';
import type { Part } from '#shared/transcript/model';

/** A subagent's chat with nothing to be done in it. Its rows do not say that it still works, so its parent does. */
export function readOnlyView(view: ChatView, isRunning: boolean): ChatView {
  const shown = { ...view, source: 'subagent', can: NO_ABILITIES };
  const last = view.turns.at(-1);
  if (!isRunning || !last) return shown;
  const parts = last.parts.map((part): Part =>
    part.type === 'tool' && part.status === 'unreported' ? { ...part, status: 'running' } : part,
  );
  return { ...shown, turns: view.turns.slice(0, -1), open: { ...last, parts, outcome: { type: 'running' } } };
}
