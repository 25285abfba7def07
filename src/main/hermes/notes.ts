// Hermes talks to the model in the user's name: it stores such a note as a user row, and a load joins neighbouring user
// rows with a blank line. So a note can fill a row, or stand before, behind or between the user's own words.

interface Note {
  /** Its first words. They are specific enough that a person's "[System: …" is not taken for one. */
  start: string;
  /** A pattern for the rest, which a blank line or the end of the row must follow. */
  rest: string;
  /** It asks the model for the rest of a reply that broke off. */
  resumesReply?: true;
}

const TO_BRACKET = String.raw`.*?\]`;
const ONE_LINE = String.raw`[^\n]*`;

export const TODO_NOTE = '[Your active task list was preserved across context compression]';
export const NO_PROMPT_NOTE = 'Continue from the compressed conversation context above. This marker';

const NOTES: Note[] = [
  { start: '[System: The previous response was cut off', rest: TO_BRACKET, resumesReply: true },
  { start: '[System: Your previous response was truncated', rest: TO_BRACKET, resumesReply: true },
  { start: '[System: Your previous tool call', rest: TO_BRACKET, resumesReply: true },
  { start: '[System: Your previous response contained only', rest: TO_BRACKET },
  { start: '[System: Continue now.', rest: TO_BRACKET },
  // It quotes the output of a test run, in which a paragraph may end with a bracket.
  { start: '[System: You edited ', rest: String.raw`(?:.*?fully verified\.)?${TO_BRACKET}` },
  { start: '[System: You are a Hermes kanban worker', rest: TO_BRACKET },
  { start: '[System: The active model for this chat has changed', rest: TO_BRACKET },
  { start: "[System: The user has changed the assistant's personality", rest: TO_BRACKET },
  { start: '[System: The user has cleared the personality', rest: TO_BRACKET },
  { start: '[System note: ', rest: TO_BRACKET },
  { start: '[Note: model was just switched', rest: TO_BRACKET },
  { start: '[Note: the user interrupted your previous spoken reply', rest: TO_BRACKET },
  { start: '[IMPORTANT: MCP servers have been reloaded', rest: TO_BRACKET },
  { start: '[USER INITIATED SKILLS RELOAD:', rest: TO_BRACKET },
  { start: 'You just executed tool calls but returned an empty response.', rest: ONE_LINE },
  { start: 'Your previous turn indicated a tool call but none was included.', rest: ONE_LINE },
  { start: "You've reached the maximum number of tool-calling iterations allowed.", rest: ONE_LINE },
  { start: NO_PROMPT_NOTE, rest: ONE_LINE },
  // A task ends with its status, and may have blank lines of its own.
  { start: TODO_NOTE, rest: String.raw`(?:.*?\((?:pending|in_progress)\)|.*?)` },
];

export const NOTE_STARTS = NOTES.map(({ start }) => start);

const ANY_NOTE = new RegExp(
  String.raw`(?:^|\n\n)(?:${NOTES.map(({ start, rest }) => literal(start) + rest).join('|')})(?=\n\n|\s*$)`,
  'gs',
);

/** A user row without Hermes's notes. Null if it holds nothing else. */
export function withoutNotes(row: string): string | null {
  const words = row.replace(ANY_NOTE, '');
  if (words === row) return row;
  return words.trim() || (NOTE_STARTS.some((start) => row.startsWith(start)) ? null : '');
}

/** Whether the reply after this note is the rest of the reply before it. */
export function resumesReply(note: string): boolean {
  return NOTES.some(({ start, resumesReply: resumes }) => resumes && note.startsWith(start));
}

function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
