import type { Outcome, ToolCall, ToolKind, ToolStatus } from './model';

export const KIND_LABELS: Record<ToolKind, string> = {
  read: 'READ',
  edit: 'EDIT',
  execute: 'EXECUTE',
  fetch: 'FETCH',
  browser: 'BROWSER',
  search: 'SEARCH',
  other: 'TOOL',
};

const STATUS_LABELS: Record<ToolStatus, string> = {
  waiting: 'Waiting for you',
  running: 'Running',
  done: 'Done',
  failed: 'Failed',
  denied: 'Denied',
  expired: 'Expired',
  'too-late': 'Your answer came too late',
  stopped: 'Stopped',
  unreported: 'No result reported',
  loading: 'Loading',
};

export function statusLabel({ status, exitCode }: ToolCall): string {
  return status === 'failed' && exitCode ? `Failed, exit ${exitCode}` : STATUS_LABELS[status];
}

const FINISH_LABELS: Record<string, string> = {
  max_tokens: 'Hit the token limit',
  length: 'Hit the token limit',
  max_turn_requests: 'Hit the step limit',
  refusal: 'Refused',
  content_filter: 'Filtered by the provider',
};

/** Null for a turn that is running or ended normally. */
export function outcomeLabel(outcome: Outcome): string | null {
  switch (outcome.type) {
    case 'running':
      return null;
    case 'done':
      return outcome.finishReason ? (FINISH_LABELS[outcome.finishReason] ?? outcome.finishReason) : null;
    case 'stopped':
      return 'Stopped';
    case 'cut':
      return 'Interrupted';
    case 'failed':
      return 'Failed';
  }
}
