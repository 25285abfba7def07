import type { Part } from '#shared/transcript/model';

/** Names one part of a reply within its chat, for opening it and scrolling to it. */
export function partKey(turnId: string, part: Part, index: number): string {
  return `${turnId}:${part.type === 'tool' ? `call:${part.id}` : index}`;
}
