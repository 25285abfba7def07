import type { ChatChanges } from './changes';
import type { ExtensionStatus } from './extension';
import type { Failure } from './failure';
import type { PlanStep } from './plan';
import type { Attachment, FileDiff, LineComment, Prompt, Turn } from './transcript/model';
import type { Subagent, Work } from './work';

export type StartPhase = 'spawning' | 'authenticating' | 'session' | 'history';

/** Something other than this chat's agent that is writing its session. */
export type OtherWriter = 'terminal' | 'server' | 'cli';

/** `attempt` is set while reconnecting after the agent died. */
export type AgentStatus =
  | { type: 'none' }
  | { type: 'starting'; phase: StartPhase; since: number; attempt?: number }
  /** The process is up, and the session will be loaded when there is something to send. */
  | { type: 'parked' }
  | { type: 'ready'; since: number }
  | { type: 'waiting'; attempt: number; failure: Failure }
  | { type: 'failed'; failure: Failure }
  | { type: 'lost'; failure: Failure }
  | { type: 'elsewhere'; writer: OtherWriter };

export const RECONNECT_DELAYS_MS = [1000, 2000, 4000, 8000, 16_000];

export interface Message extends Prompt {
  /** Becomes the id of its turn. */
  id: string;
  /** Written by the app, so it never goes back to the composer. */
  ours?: boolean;
  /** The turn that it takes the place of. That turn and all later ones are rewound before it is sent. */
  replaces?: string;
  /** How many turns that was when the user sent it. With any other count, none is removed. */
  removes?: number;
}

export interface Unsent {
  message: Message;
  /** `held` waits for the user's word. `returned` is on its way back to the composer. */
  state: 'waiting' | 'held' | 'returned';
}

export interface Draft {
  text: string;
  attachments: Attachment[];
  /** The turn whose prompt is being edited. */
  replaces?: string;
}

/** The parts of a draft that have changed. `comments` replaces those among its attachments, and leaves the others. */
export type DraftChange = Partial<Draft> & { comments?: LineComment[] };

/** What sending the draft would do, while that is an edit of an earlier prompt. */
export interface Editing {
  turnId: string;
  /** How many turns would go, counting that one. */
  removes: number;
  /** Set where Hermes cannot go back to it. */
  whyNot: string | null;
}

/** Where a fork ends: just before a turn, or just after it. */
export interface ForkPoint {
  turnId: string;
  side: 'before' | 'after';
}

export const EMPTY_DRAFT: Draft = { text: '', attachments: [] };

/** One MCP server, as Hermes's log tells of it. */
export interface McpStatus {
  name: string;
  state: { type: 'retrying'; attempt: string } | { type: 'failed' } | { type: 'connected'; tools: number };
  error?: string;
  /** When it first failed, and how long Hermes has waited on it since. */
  troubleSince?: number;
  costMs?: number;
}

export interface PermissionOption {
  id: string;
  label: string;
  allows: boolean;
  /** Holds beyond this one request. */
  lasting: boolean;
}

export interface PermissionRequest {
  id: string;
  /** The tool card that it is about. */
  callId: string;
  kind: 'command' | 'edit' | 'other';
  reason: string;
  /** The whole command, or whatever else Hermes said. */
  subject: string;
  diffs: FileDiff[];
  options: PermissionOption[];
  /** The goal of the subagent that asks, if one does. */
  subagent?: string;
  /** That subagent's id, where the agent gives it. */
  subagentId?: string;
  /** Null where it is not known how long Hermes waits. */
  expiresAt: number | null;
  expired: boolean;
}

export interface QuestionField {
  name: string;
  /** Empty where the question's own message says it all. */
  label: string;
  choices: Choice[];
  takesMany: boolean;
  /** Whether an answer may be typed, beside or in place of the choices. */
  takesText: boolean;
  /** A password or a key. Its answer goes to Hermes and nowhere else. */
  isMasked: boolean;
  isRequired: boolean;
}

/** Something that Hermes asks the user, and waits for. */
export interface Question {
  id: string;
  message: string;
  fields: QuestionField[];
  /** The goal of the subagent that asks, if one does. */
  subagent?: string;
}

/** Whether a request or a question of that subagent waits. Where it gives no id, its goal has to tell. */
export function waitsForUser({ id, goal, state }: Subagent, chat: Pick<ChatView, 'requests' | 'questions'>): boolean {
  const asked: Pick<PermissionRequest, 'subagent' | 'subagentId'>[] = [
    ...chat.requests.filter(({ expired }) => !expired),
    ...chat.questions,
  ];
  return (
    state === 'running' &&
    asked.some(({ subagent, subagentId }) => (subagentId ? subagentId === id : subagent === goal))
  );
}

/** By field: the ids of the choices, or what was typed. A field that does not take many has at most one. */
export type Answers = Record<string, string[]>;

export interface Choice {
  id: string;
  name: string;
  description: string;
  /** What it is listed under, such as a model's provider. */
  group?: string;
}

/** A setting of the session, other than its model and mode, that the agent offers a choice of. */
export interface SessionOption {
  id: string;
  name: string;
  /** What the user should know of it just now, such as that this model is sent no effort. */
  description?: string;
  choices: Choice[];
  current: string;
}

export interface AgentCommand {
  name: string;
  description: string;
  hint: string | null;
  /** Unset for a command that Hermes answers itself. A skill or a bundle runs a turn; `terminal` is the CLI's alone. */
  kind?: 'skill' | 'bundle' | 'terminal';
}

/** What the agent has told us about itself and the session. It outlasts the agent. */
export interface SessionFacts {
  version: string | null;
  /** What the user should know that this release does badly. */
  faults: string[];
  takesImages: boolean;
  /** Whether the agent only views a gateway, which holds the session and runs its turns. */
  isViewer: boolean;
  /** Null until an agent has answered. */
  extension: ExtensionStatus | null;
  commands: AgentCommand[];
  models: Choice[];
  modelId: string | null;
  modes: Choice[];
  modeId: string | null;
  options: SessionOption[];
  context: { used: number; size: number } | null;
  plan: PlanStep[];
  mcp: McpStatus[];
}

export const NO_SESSION_FACTS: SessionFacts = {
  version: null,
  faults: [],
  takesImages: false,
  isViewer: false,
  extension: null,
  commands: [],
  models: [],
  modelId: null,
  modes: [],
  modeId: null,
  options: [],
  context: null,
  plan: [],
  mcp: [],
};

export interface HistoryStatus {
  hasEarlier: boolean;
  loading: 'latest' | 'earlier' | 'tools' | null;
  failure: Failure | null;
  /** Set where the server is out of reach, and the turns are those that it had then. */
  cachedAt: number | null;
}

/** A passing remark above the composer. */
export type Notice =
  | { type: 'resynced'; messages: number }
  | { type: 'background' }
  | { type: 'remark'; text: string }
  /** What a quick command printed. */
  | { type: 'output'; command: string; text: string }
  /** What was typed is a command that only Hermes's CLI has. */
  | { type: 'terminal-only'; command: string }
  | { type: 'trouble'; failure: Failure };

/** What a chat is doing. */
export type Activity =
  | 'idle'
  /** A message waits for its agent to be ready. */
  | 'sending'
  /** A message waits for another chat to finish, as too many are working. */
  | 'no-room'
  /** A message waits for a turn that another window runs in the same session. */
  | 'other-window'
  | 'working'
  /** The turn asks for a summary, from which a fresh chat will start. */
  | 'summarising'
  | 'needs-you'
  | 'stopping'
  /** A turn goes on under a server's relay without us. */
  | 'working-on-server'
  /** The gateway runs a turn that this agent did not send. We see it, and cannot stop it. */
  | 'following'
  /** The gateway lost a turn, and takes no other until the user lets it go. */
  | 'turn-lost'
  /** The terminal or Hermes's CLI has the session. */
  | 'handed-over'
  /** Its agent did not start, or was lost. */
  | 'failed';

export const NO_ABILITIES = {
  send: false,
  stop: false,
  steer: false,
  askAgain: false,
  edit: false,
  compact: false,
  compress: false,
  fork: false,
  chooseModel: false,
  continueInTerminal: false,
  attachImages: false,
};

/** What can be done in a chat just now. */
export type Abilities = typeof NO_ABILITIES;

/** All that a window draws of one chat. A field that did not change keeps its identity. */
export interface ChatView {
  id: string;
  sessionId: string | null;
  title: string | null;
  folder: string | null;
  /** Where the chat began, in Hermes's word for it. */
  source: string;
  /** Set where Hermes no longer has its session. What is shown is then our own record. */
  isDeleted: boolean;
  /** Set where Hermes cannot load its session, so that it goes on in a copy, or, for that reason, not at all. */
  copy: { whyNot: string | null } | null;
  editing: Editing | null;
  activity: Activity;
  can: Abilities;
  agent: AgentStatus;
  /** When the user pressed Stop, until the turn has ended. */
  stoppingSince: number | null;
  outbox: Unsent[];
  requests: PermissionRequest[];
  questions: Question[];
  session: SessionFacts;
  history: HistoryStatus;
  work: Work;
  changes: ChatChanges;
  notice: Notice | null;
  turns: Turn[];
  /** The running turn, which comes after `turns`. */
  open: Turn | null;
}
