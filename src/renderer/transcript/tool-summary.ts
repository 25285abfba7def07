import type { ToolCall, ToolKind, ToolStatus } from '#shared/transcript/model';

const NOUNS: Record<ToolKind, [one: string, many: string]> = {
  read: ['read', 'reads'],
  edit: ['edit', 'edits'],
  execute: ['command', 'commands'],
  fetch: ['fetch', 'fetches'],
  browser: ['browser step', 'browser steps'],
  search: ['search', 'searches'],
  other: ['other', 'others'],
};

const WORTH_COUNTING: ToolStatus[] = ['failed', 'denied'];

/** `3 tool calls · 1 read, 2 commands · 1 failed` */
export function summarizeCalls(calls: ToolCall[]): string {
  const total = `${calls.length} tool ${calls.length === 1 ? 'call' : 'calls'}`;
  if (calls.length === 1 || calls.some(({ status }) => status === 'loading')) return total;
  const kinds = [...Map.groupBy(calls, ({ kind }) => kind)].map(
    ([kind, { length }]) => `${length} ${NOUNS[kind][length === 1 ? 0 : 1]}`,
  );
  const troubles = WORTH_COUNTING.flatMap((status) => {
    const { length } = calls.filter((call) => call.status === status);
    return length > 0 ? [`${length} ${status}`] : [];
  });
  return [total, kinds.join(', '), ...troubles].join(' · ');
}
