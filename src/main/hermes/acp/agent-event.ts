import type { PermissionRequest, Question, SessionFacts } from '#shared/chat';
import type { Failure } from '#shared/failure';
import type { TurnEvent } from '#shared/transcript/reducer';
import type { Spending } from './cost-reader';

export type AgentEvent =
  | { type: 'turn'; event: TurnEvent }
  | { type: 'permission'; request: PermissionRequest }
  | { type: 'question'; question: Question }
  /** The agent no longer waits on this request or question: it was answered elsewhere, or its time ran out. */
  | { type: 'withdrawn'; id: string }
  /** What a gateway says in its own name, which is no part of a reply. */
  | { type: 'remark'; text: string }
  | { type: 'trouble'; failure: Failure }
  | ({ type: 'spent' } & Spending)
  | { type: 'facts'; facts: Partial<SessionFacts> }
  | { type: 'title'; title: string };
