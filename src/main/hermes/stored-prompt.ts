import type { Prompt } from '#shared/transcript/model';
import { UNDO_NOTE_END, UNDO_NOTE_START } from '#shared/wording';
import { withoutNotes } from './notes';
import { withoutImageMarks } from './quirks';
import { SKILL_REQUEST, SKILL_START, withSkillsAsTyped } from './skill-messages';

/** After a Stop, Hermes stores the stopped prompt, this, and the next prompt as one message. */
export const AFTER_STOP = '\n\nUser correction/guidance after interrupt: ';

export { SKILL_REQUEST };

const CRON_PREAMBLE = '[IMPORTANT: You are running as a scheduled cron job.';

/** A message that a program built around the user's words, or sent with none. */
interface Expansion {
  start: string;
  /** What the user typed, from the message as it reads from `start` on. */
  words(message: string): string;
}

const noWords = (): string => '';

const EXPANSIONS: Expansion[] = [
  { start: UNDO_NOTE_START, words: afterUndoNote },
  { start: SKILL_START, words: skillWords },
  { start: '[IMPORTANT: The following skill(s) were listed for this job', words: cronWords },
  { start: CRON_PREAMBLE, words: cronWords },
  // A chat platform's skill, as in `[IMPORTANT: The "notes" skill is auto-loaded.` Nothing marks where its text ends.
  { start: '[IMPORTANT: The "', words: (message) => message.split('\n\n').slice(1).at(-1) ?? '' },
  // The argument is filled into the template, and cannot be told from it.
  { start: '<!-- scarf-slash:', words: (message) => `/${capture(/:([\w-]+)/, message)}` },
  { start: '[/learn] The user wants', words: learnWords },
  {
    start: '[/init] The user wants',
    words: (message) => `/init ${capture(/\nUSER NOTES — [^\n]*\n(.*)/s, message)}`,
  },
  {
    start: '[Heartbeat — recurring instruction',
    words: (message) => capture(/\n(.*)\n\nIf there is nothing meaningful/s, message),
  },
  { start: '[The user attached an image', words: afterDescriptions },
  { start: '[The user sent a', words: afterDescriptions },
  { start: '[IMPORTANT: Background process ', words: afterReport },
  { start: '[IMPORTANT: Watch patterns disabled', words: afterReport },
  { start: '[IMPORTANT: Watch-pattern ', words: afterReport },
  { start: '[Session was just handed off from CLI', words: afterReport },
  { start: '[ASYNC DELEGATION ', words: noWords },
  { start: '[Cron delivery: ', words: noWords },
  { start: '[Continuing toward your standing goal', words: noWords },
  { start: '[Continuing toward this kanban task', words: noWords },
  { start: '[The work looks complete, but the task is still open]', words: noWords },
];

export const EXPANSION_STARTS = EXPANSIONS.map(({ start }) => start);

/**
 * What the user said in a message that Hermes stores or replays in their name. Null for a note of Hermes's own, which
 * begins no turn. `sentAs` is set for a skill, a cron run, a command template and a report of background work; a
 * report's `text` is empty. Prompts that a load joined stay joined by their blank line.
 */
export function readStoredPrompt(stored: string): Prompt | null {
  const said = withoutNotes(stored);
  if (said === null) return null;
  const message = withoutRepeatedPrompt(said);
  const [first] = EXPANSIONS.map((expansion) => ({ expansion, at: `\n\n${message}`.indexOf(`\n\n${expansion.start}`) }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at);
  if (!first) return { text: message };
  const texts = [message.slice(0, first.at), first.expansion.words(message.slice(first.at))];
  return {
    text: texts
      .map((text) => text.trim())
      .filter(Boolean)
      .join('\n\n'),
    sentAs: message,
  };
}

/**
 * Takes out the stopped prompt that Hermes repeats. With `→` for `AFTER_STOP` and `¶` for a blank line:
 *
 *     A → B              B           A has its own row
 *     A → B → C          C           B was stopped too
 *     A ¶ A → B          A ¶ B       A got no reply, so a load joined its row to this one
 *     A → B ¶ A → B → C  B ¶ C
 */
function withoutRepeatedPrompt(message: string): string {
  const mark = message.lastIndexOf(AFTER_STOP);
  if (mark < 0) return message;
  const before = message.slice(0, mark);
  const next = message.slice(mark + AFTER_STOP.length);
  for (let gap = before.indexOf('\n\n'); gap >= 0; gap = before.indexOf('\n\n', gap + 1)) {
    const joinedRows = before.slice(0, gap);
    const repeated = before.slice(gap + 2);
    if (repeated.length > joinedRows.length) continue;
    const endsWithRepeated = (rows: string): boolean => `\n\n${rows}`.endsWith(`\n\n${repeated}`);
    const hadImages = joinedRows.endsWith(']') && endsWithRepeated(withoutImageMarks(joinedRows));
    if (hadImages || endsWithRepeated(joinedRows)) return `${withoutRepeatedPrompt(joinedRows)}\n\n${next}`;
  }
  return next;
}

/** What follows may be an expansion itself, such as a skill. */
function afterUndoNote(message: string): string {
  const end = message.indexOf(UNDO_NOTE_END);
  return end < 0 ? '' : (readStoredPrompt(message.slice(end + UNDO_NOTE_END.length).trimStart())?.text ?? '');
}

function skillWords(message: string): string {
  return isCronRun(message) ? cronWords(message) : withSkillsAsTyped(message);
}

/** A job's skills are put before its prompt just as a typed one is. */
export function isCronRun(message: string): boolean {
  return message.includes(SKILL_REQUEST + CRON_PREAMBLE);
}

/** The job's own prompt comes last, after the preamble and the data that Hermes gathered for this run. */
function cronWords(message: string): string {
  return capture(/\]\n\n(.*)/s, message.slice(message.indexOf(CRON_PREAMBLE)))
    .replace(/^## Job notepad \(.*?\n\n- .*?\n\n/s, '')
    .replace(/^(?:## (?:Script Output|Script Error|Output from job '\w+')\n.*?\n```\n\n)+/s, '');
}

function learnWords(message: string): string {
  const request = capture(/\nTHE REQUEST:\n(.*?)\n\nThe request is open-ended/s, message);
  // Hermes supplies this request where the user gave none.
  return request.startsWith('the workflow we just went through in this') ? '/learn' : `/learn ${request}`;
}

/** For a model that cannot see or hear, Hermes describes each attachment in brackets before the user's words. */
function afterDescriptions(message: string): string {
  return message.replace(/^(?:\[The user (?:attached|sent) .*?\](?:\n\n|$))+/s, '');
}

/** A report ends with its bracket. What follows is a prompt that a load joined to it. */
function afterReport(message: string): string {
  return message.trimEnd().endsWith(']') ? '' : capture(/^.*\]\n\n(.*)/s, message);
}

function capture(pattern: RegExp, text: string): string {
  return pattern.exec(text)?.[1] ?? '';
}
