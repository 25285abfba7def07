import type { Part } from '#shared/transcript/model';

/** Names one part of a reply within its chat, for opening it and scrolling to it. */
export function partKey(turnId: string, part: Part, index: number): string {
  return part.type === 'tool' ? callKey(turnId, part.id) : `${turnId}:${index}`;
}

export function callKey(turnId: string, callId: string): string {
  return `${turnId}:call:${callId}`;
}
