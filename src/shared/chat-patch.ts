import type { ChatView } from './chat';
import type { Part, Turn } from './transcript/model';

type Fields = Omit<ChatView, 'turns' | 'open'>;

type PartPatch = { index: number; part: Part } | { index: number; append: string };

/** The change between two views of one chat. While a reply streams it holds just the new text. */
export interface ChatPatch {
  fields: Partial<Fields>;
  /** The first `keep` turns stay. After them, an id stands for a turn that the window has. */
  turns?: { keep: number; rest: (Turn | string)[] };
  open?: { whole: Turn | null } | ({ parts: PartPatch[] } & Pick<Turn, 'cost'>);
}

export function diffChat(before: ChatView, after: ChatView): ChatPatch {
  const { turns, open, ...fields } = after;
  const changed = Object.entries(fields).filter(([name, value]) => value !== Reflect.get(before, name));
  return {
    fields: Object.fromEntries(changed),
    ...(turns !== before.turns && { turns: diffTurns(before.turns, turns) }),
    ...(open !== before.open && { open: diffOpen(before.open, open) }),
  };
}

export function isEmptyPatch({ fields, turns, open }: ChatPatch): boolean {
  return !turns && !open && Object.keys(fields).length === 0;
}

export function patchChat(view: ChatView, patch: ChatPatch): ChatView {
  return {
    ...view,
    ...patch.fields,
    turns: patch.turns ? patchTurns(view.turns, patch.turns) : view.turns,
    open: patch.open ? patchOpen(view.open, patch.open) : view.open,
  };
}

function diffTurns(before: Turn[], after: Turn[]): NonNullable<ChatPatch['turns']> {
  let keep = 0;
  while (keep < after.length && after[keep] === before[keep]) keep++;
  const known = new Set(before.slice(keep));
  return { keep, rest: after.slice(keep).map((turn) => (known.has(turn) ? turn.id : turn)) };
}

function patchTurns(turns: Turn[], { keep, rest }: NonNullable<ChatPatch['turns']>): Turn[] {
  const known = new Map(turns.slice(keep).map((turn) => [turn.id, turn]));
  return [
    ...turns.slice(0, keep),
    ...rest.flatMap((turn) => (typeof turn === 'string' ? (known.get(turn) ?? []) : turn)),
  ];
}

function diffOpen(before: Turn | null, after: Turn | null): NonNullable<ChatPatch['open']> {
  if (!before || !after || before.id !== after.id || after.parts.length < before.parts.length) return { whole: after };
  const parts: PartPatch[] = [];
  after.parts.forEach((part, index) => {
    const old = before.parts[index];
    if (part === old) return;
    const grew = part.type !== 'tool' && old?.type === part.type && part.text.startsWith(old.text);
    parts.push(grew ? { index, append: part.text.slice(old.text.length) } : { index, part });
  });
  return { parts, ...(after.cost !== before.cost && { cost: after.cost }) };
}

function patchOpen(turn: Turn | null, patch: NonNullable<ChatPatch['open']>): Turn | null {
  if ('whole' in patch) return patch.whole;
  if (!turn) return null;
  const parts = [...turn.parts];
  for (const change of patch.parts) {
    const old = parts[change.index];
    if ('part' in change) parts[change.index] = change.part;
    else if (old && old.type !== 'tool') parts[change.index] = { type: old.type, text: old.text + change.append };
  }
  return { ...turn, ...patch, parts };
}
