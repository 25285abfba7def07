/** The keys of the Changes tab, as `pressedKeys` spells them. */
export const REVIEW_KEYS = [
  { action: 'next-file', label: 'next file', keys: ['Shift+N'] },
  { action: 'previous-file', label: 'previous file', keys: ['Shift+P'] },
  { action: 'next-hunk', label: 'next hunk', keys: ['N'] },
  { action: 'previous-hunk', label: 'previous hunk', keys: ['P'] },
  { action: 'next-line', label: 'next line', keys: ['J', 'ArrowDown'] },
  { action: 'previous-line', label: 'previous line', keys: ['K', 'ArrowUp'] },
  { action: 'extend-down', label: 'select lines downwards', keys: ['Shift+J', 'Shift+ArrowDown'] },
  { action: 'extend-up', label: 'select lines upwards', keys: ['Shift+K', 'Shift+ArrowUp'] },
  { action: 'left', label: 'go to the older side', keys: ['H', 'ArrowLeft'] },
  { action: 'right', label: 'go to the newer side', keys: ['L', 'ArrowRight'] },
  { action: 'comment', label: 'comment on the lines', keys: ['C'] },
  { action: 'undo', label: 'undo the hunk or the file', keys: ['U'] },
  { action: 'redo', label: 'redo the hunk or the file', keys: ['Shift+U'] },
  { action: 'fold', label: 'fold or unfold the file', keys: ['X'] },
  { action: 'enter', label: 'show unchanged lines', keys: ['Enter'] },
  { action: 'open', label: 'open the file at this line', keys: ['O'] },
] as const;

export type ReviewAction = (typeof REVIEW_KEYS)[number]['action'];

export function reviewActionFor(pressed: string | null): ReviewAction | undefined {
  return REVIEW_KEYS.find(({ keys }) => keys.some((key) => key === pressed))?.action;
}
