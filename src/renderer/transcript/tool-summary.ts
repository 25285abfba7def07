import type { ToolCall, ToolKind } from '#shared/transcript/model';
import { tally } from './turn-work';

const NOUNS: Record<ToolKind, [one: string, many: string]> = {
  read: ['read', 'reads'],
  edit: ['edit', 'edits'],
  execute: ['command', 'commands'],
  fetch: ['fetch', 'fetches'],
  browser: ['browser step', 'browser steps'],
  search: ['search', 'searches'],
  other: ['other', 'others'],
};

/** `3 tool calls · 1 read, 2 commands · 1 failed` */
export function summarizeCalls(calls: ToolCall[]): string {
  const total = `${calls.length} tool ${calls.length === 1 ? 'call' : 'calls'}`;
  const troubles = tally(calls).troubles.map(({ label }) => label);
  const kinds = [...Map.groupBy(calls, ({ kind }) => kind)].map(
    ([kind, { length }]) => `${length} ${NOUNS[kind][length === 1 ? 0 : 1]}`,
  );
  const hasKinds = calls.length > 1 && calls.every(({ status }) => status !== 'loading');
  return [total, ...(hasKinds ? [kinds.join(', ')] : []), ...troubles].join(' · ');
}
