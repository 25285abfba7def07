import type { LineComment } from '../../src/shared/transcript/model.ts';

export function comment(text: string, rest: Partial<LineComment> = {}): LineComment {
  const place = { setId: 'set', path: 'notes.txt', side: 'after', from: 2, to: 2, quote: 'BETA' } as const;
  return { type: 'comment', id: crypto.randomUUID(), text, ...place, ...rest };
}
