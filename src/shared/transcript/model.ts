import type { Cost } from '../cost';
import type { Failure } from '../failure';

export type ToolKind = 'read' | 'edit' | 'execute' | 'fetch' | 'browser' | 'search' | 'other';

export type ToolStatus =
  | 'waiting'
  | 'running'
  | 'done'
  | 'failed'
  | 'denied'
  | 'expired'
  /** The user allowed it, and Hermes had stopped waiting by the time that the answer reached it. */
  | 'too-late'
  | 'stopped'
  /** The call is over as far as we know, and neither the wire nor the database has its result. */
  | 'unreported'
  /** A stored call whose details are still being read. */
  | 'loading';

/** A change to one file: both versions of its text, or a patch in whatever format the tool used. */
export type FileDiff =
  /** A fragment is a piece of the file whose place in it is not known. */
  { path: string; oldText: string; newText: string; isFragment?: boolean } | { path: string; patch: string };

/** Where a tool's result lies in Hermes's database. Good only until Hermes next rewrites the session. */
export interface ResultRef {
  row: number;
  callId: string;
  bytes: number;
}

export interface ToolCall {
  type: 'tool';
  /** Unique within its turn. */
  id: string;
  kind: ToolKind;
  /** What the call acts on: a path, a command, a query. */
  title: string;
  status: ToolStatus;
  /** The tool's own name. The wire leaves it out; the database has it. */
  name?: string;
  exitCode?: number;
  /** A few words on what came of it, such as "3 matches", or why it failed. Commands and edits have one only for an error. */
  outcome?: string;
  /** The arguments, as indented JSON. */
  args?: string;
  output?: string;
  /** The end of what it has printed so far. Its result replaces this, unless it was stopped or this has colours. */
  liveOutput?: string;
  wasAllowed?: boolean;
  /** Set where its request can be answered by another client, and outlasts ours. */
  isAskedOfAll?: boolean;
  diffs?: FileDiff[];
  /** Set where the database holds a result, which can be fetched when `output` is absent or cut. */
  result?: ResultRef;
  /** When it began to run: after its approval, if it needed one. */
  startedAt?: number;
  durationMs?: number;
  /** When Hermes last reported on a live call. */
  heardAt?: number;
}

export type Part =
  | { type: 'text'; text: string }
  | { type: 'reasoning'; text: string }
  /** What the user said with /steer while the turn ran. */
  | { type: 'guidance'; text: string }
  /** What Hermes put in place of older messages when it compacted the chat. */
  | { type: 'summary'; text: string }
  /** A remark in Hermes's own name, neither the user's nor the model's, such as that the model was switched. */
  | { type: 'note'; text: string }
  | ToolCall;

/** What the user says of some lines of a diff. They count from 1 on that side of it, and include `to`. */
export interface LineComment {
  type: 'comment';
  id: string;
  /** The set of changes that it was written on, which has `path` as one of its files. */
  setId: string;
  path: string;
  side: 'before' | 'after';
  from: number;
  to: number;
  /** The lines, or the first of them. */
  quote: string;
  text: string;
}

/** `url` is a data URL, and `path` is on Hermes's host. A carry-over is what a fresh chat is told of an older one. */
export type Attachment =
  | { type: 'image'; id: string; name: string; url: string }
  | { type: 'file'; id: string; name: string; path: string }
  | { type: 'carry-over'; id: string; text: string; fromChatId: string; fromTitle: string }
  | LineComment
  /** Tells the model what the user has undone. It is added as a message goes out, and is never in a draft. */
  | { type: 'undo-note'; id: string; text: string };

export interface Prompt {
  text: string;
  attachments?: Attachment[];
  /** The text that went to Hermes, where that is not what the user typed. */
  sentAs?: string;
}

export type Outcome =
  | { type: 'running' }
  /** `finishReason` is set only when it is not the normal one. */
  | { type: 'done'; finishReason?: string }
  | { type: 'stopped' }
  /** The agent or the app went away before the turn ended. */
  | { type: 'cut' }
  | { type: 'failed'; failure: Failure };

/** One prompt and all that Hermes did in answer. Times are epoch milliseconds. */
export interface Turn {
  id: string;
  /** Null for what Hermes said unasked, such as a compaction summary or a late report. */
  prompt: Prompt | null;
  parts: Part[];
  outcome: Outcome;
  startedAt: number;
  endedAt?: number;
  /** Known only for turns that this app watched. */
  durationMs?: number;
  tokens?: number;
  /** With that of its subagents, which may still add to it after the turn has ended. */
  cost?: Cost;
  /** A quiet remark of ours under the reply, such as what a restart dropped. */
  note?: string;
  /** Set where the model no longer has this turn. It is worked out at each merge, and never stored. */
  isForgotten?: boolean;
}

export function imagesOf({ attachments = [] }: Pick<Prompt, 'attachments'>): Extract<Attachment, { type: 'image' }>[] {
  return attachments.filter((attachment) => attachment.type === 'image');
}

/** What goes back to the composer with a prompt. */
export function draftAttachmentsOf({ attachments = [] }: Pick<Prompt, 'attachments'>): Attachment[] {
  return attachments.filter(({ type }) => type !== 'undo-note');
}

/** The live output of a call that is running, or that ended with no result of its own. */
export function lastPrinted({ liveOutput, status }: ToolCall): string | undefined {
  return status === 'running' || status === 'stopped' || status === 'unreported' ? liveOutput : undefined;
}

export function toolCalls(turn: Turn): ToolCall[] {
  return turn.parts.filter((part) => part.type === 'tool');
}

/** The words of a reply, without its reasoning and tool calls. */
export function replyText(turn: Turn): string {
  return turn.parts
    .flatMap((part) => (part.type === 'text' ? [part.text.trim()] : []))
    .filter((text) => text !== '')
    .join('\n\n');
}
