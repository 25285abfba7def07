// The rules for a message that takes the place of an earlier turn.
import { workIdIn } from '#main/hermes/rewind';
import type { ChatView, Editing, Message, SessionFacts } from '#shared/chat';
import { whyMissing } from '#shared/extension';
import { FailureError } from '#shared/failure';
import { keepsWork } from '#shared/transcript/keeps-work';
import { type Prompt, toolCalls, type Turn } from '#shared/transcript/model';
import { isReport } from '#shared/work';
import type { Cut } from './timeline/cut';

const TURN_IS_GONE = 'The turn that you were editing is no longer here.';

/** Null if Hermes can rewind to this cut. `agent` is null while no agent has said what it can do. */
export function whyNoRewind(
  cut: Cut | null,
  agent: Partial<Pick<SessionFacts, 'extension' | 'isViewer'>> | null,
): string | null {
  if (!cut) return TURN_IS_GONE;
  if (!cut.isInContext) return 'Hermes no longer has this turn word for word, so it cannot go back to it.';
  const missing = agent?.extension && !agent.isViewer ? whyMissing(agent.extension, 'rewind') : null;
  return missing && `Hermes cannot take turns back here. ${missing}`;
}

export function editingOf(turnId: string, cut: Cut | null, agent: SessionFacts | null): Editing {
  return { turnId: cut?.turns[0]?.id ?? turnId, removes: cut?.turns.length ?? 0, whyNot: whyNoRewind(cut, agent) };
}

/** The message with the count of turns that the user saw it would remove. Throws if it cannot be sent so. */
export function asEdit(message: Message, cut: Cut | null, { can, agent, session }: ChatView): Message {
  if (can.stop) {
    const cause = 'A prompt cannot be edited while Hermes works.';
    throw new FailureError({ kind: 'refused', cause, remedy: 'Wait for the reply, or stop it.' });
  }
  const whyNot = repeatsLastPrompt(message, cut) ? null : whyNoRewind(cut, agent.type === 'ready' ? session : null);
  if (whyNot !== null)
    throw new FailureError({ kind: 'refused', cause: whyNot, remedy: 'Fork instead, or cancel the edit.' });
  return { ...message, removes: cut?.turns.length };
}

/** The last turn's prompt once more. */
export function askedAgain(id: string, turn: Turn): Message {
  return { text: '', ...turn.prompt, id, ...(!keepsWork(turn) && { replaces: turn.id }) };
}

/** The reports among a cut's later turns whose work began before it. The model still waits for those. */
export function reportsToRepeat({ turns }: Cut): Prompt[] {
  const outputs = turns.flatMap(toolCalls).map(({ output = '' }) => output);
  return turns.slice(1).flatMap(({ prompt }) => {
    const id = prompt && isReport(prompt) && workIdIn(prompt.sentAs ?? '');
    return id && !outputs.some((output) => output.includes(id)) ? prompt : [];
  });
}

/** Such a message still makes sense as one more turn, where the last cannot be taken back. */
export function repeatsLastPrompt({ text }: Message, cut: Cut | null): boolean {
  return cut?.turns.length === 1 && cut.turns[0]?.prompt?.text === text;
}
