// Words for what `can` refuses. Whether a thing can be done is the projection's to say, and only the reason is ours.
import type { Activity, ChatView } from '#shared/chat';
import { effortIn } from '#shared/choices';
import type { CommandId } from '#shared/commands';
import { whyMissing } from '#shared/extension';
import { replyText } from '#shared/transcript/model';
import { useWatchedChats } from '../chat/watched-chats';
import { whyNoRedo, whyNoUndo } from '../undo/last-turn';

const WAIT = 'Wait for the reply, or stop it.';
const EMPTY = 'This chat has no messages yet.';

const BUSY: Partial<Record<Activity, string>> = {
  sending: 'A message is still on its way.',
  'no-room': 'A message still waits for another chat to finish.',
  'other-window': 'Another window is working in this chat.',
  summarising: 'Hermes is writing a summary.',
  'needs-you': 'Hermes is waiting for your answer.',
  'working-on-server': 'Hermes is still working on this chat on the server.',
  following: 'Hermes is working on a turn begun elsewhere.',
  'turn-lost': 'Discard the lost turn first.',
  'handed-over': 'This chat is open in the terminal.',
};

function whyBusy({ activity, can }: ChatView): string | null {
  return BUSY[activity] ?? (can.stop ? WAIT : null);
}

function whyClosed({ can, isDeleted }: ChatView): string | null {
  if (isDeleted) return 'This chat was deleted in Hermes.';
  return can.send ? null : 'Hermes cannot continue this chat here.';
}

function whyEmpty({ turns, open, history }: ChatView): string | null {
  if (turns.length > 0 || open) return null;
  return history.loading ? 'This chat is still loading.' : EMPTY;
}

function whyNoTurn(view: ChatView): string | null {
  return whyClosed(view) ?? whyBusy(view) ?? whyEmpty(view);
}

function whyUnlisted({ session }: ChatView, what: string): string {
  return session.version === null
    ? `Hermes has not started yet, so its ${what} are not known.`
    : `This Hermes offers no ${what}.`;
}

function whyNoEffort(view: ChatView): string | null {
  const { options, extension } = view.session;
  if (effortIn(options)) return null;
  const reason = extension && whyMissing(extension, 'effort');
  return reason
    ? `Choosing the effort needs Petasos's extension inside Hermes. ${reason}`
    : whyUnlisted(view, 'levels of effort');
}

const BACKGROUND = 'Wait for the work in the background, or end it.';

const whyNotSplit = (): string | null =>
  useWatchedChats.getState().panes.length > 1 ? null : 'Only one chat is open.';

const REASONS: Partial<Record<CommandId, (view: ChatView) => string | null>> = {
  stop: ({ can }) => (can.stop ? null : 'Hermes is not working in this chat.'),
  'copy-reply': ({ turns, open }) =>
    [...turns, open].some((turn) => turn && replyText(turn)) ? null : 'This chat has no reply yet.',
  export: whyEmpty,
  'next-pane': whyNotSplit,
  'previous-pane': whyNotSplit,
  'close-pane': whyNotSplit,
  'edit-last': (view) => (view.can.edit ? null : whyNoTurn(view)),
  'ask-again': (view) => (view.can.askAgain ? null : (whyNoTurn(view) ?? 'The last turn cannot be asked again.')),
  'undo-last': whyNoUndo,
  'redo-last': whyNoRedo,
  fork: (view) => (view.can.fork ? null : (whyNoTurn(view) ?? 'Hermes has not stored this chat yet.')),
  compact: (view) => (view.can.compact ? null : (whyBusy(view) ?? whyEmpty(view) ?? WAIT)),
  compress: (view) => {
    if (view.can.compress) return null;
    const isListed = view.session.commands.length > 0;
    return whyNoTurn(view) ?? (isListed ? 'This Hermes cannot compress a chat.' : 'Hermes has not started yet.');
  },
  'continue-in-terminal': (view) => {
    if (view.can.continueInTerminal) return null;
    return view.isDeleted ? whyClosed(view) : (whyBusy(view) ?? BACKGROUND);
  },
  attach: whyClosed,
  dictate: whyClosed,
  'choose-model': (view) =>
    whyClosed(view) ??
    (view.can.chooseModel ? null : whyBusy(view)) ??
    (view.session.modelId === null ? whyUnlisted(view, 'models') : null),
  'choose-effort': (view) => whyClosed(view) ?? whyNoEffort(view),
  'choose-mode': (view) => whyClosed(view) ?? (view.session.modes.length > 0 ? null : whyUnlisted(view, 'modes')),
  // Another folder restarts Hermes, which would end its turn and its background work.
  'choose-folder': (view) => whyClosed(view) ?? (view.can.stop ? WAIT : view.work.isRunning ? BACKGROUND : null),
};

/** Why the command cannot run in this chat just now, or null if it can. */
export function whyNot(command: CommandId, view: ChatView): string | null {
  return REASONS[command]?.(view) ?? null;
}
