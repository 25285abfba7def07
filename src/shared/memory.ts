import type { Failure } from './failure';

export const STORE_NAMES = ['memory', 'user'] as const;

/** Hermes's own notes, and what it knows of the user. */
export type StoreName = (typeof STORE_NAMES)[number];

export interface MemoryEntry {
  text: string;
  /** Why Hermes keeps it from the model, if it does. */
  whyBlocked: string | null;
}

export interface MemoryStore {
  entries: MemoryEntry[];
  /** In characters, for all entries together. */
  limit: number;
  isOn: boolean;
}

export interface Memory {
  stores: Record<StoreName, MemoryStore>;
  /** The external provider that Hermes uses beside the two stores. */
  provider: string | null;
  /** Hermes cuts a longer SOUL.md. Unless the limit is fixed, a model with a large context gets more. */
  soulLimit: { characters: number; isFixed: boolean } | null;
  whySoulBlocked: string | null;
}

/** An entry is named by its whole text. With no `old` it is added, and with no `text` removed. */
export interface EntryChange {
  store: StoreName;
  old: string | null;
  text: string | null;
}

/** Each part is read by other means, so one can fail alone. */
export interface MemoryView {
  memory: { value?: Memory; failure?: Failure };
  soul: { value?: string; failure?: Failure };
}

/** As Python counts them, where an emoji is one. */
export function countCharacters(text: string): number {
  return Array.from(text).length;
}

/** Hermes counts the line between two entries too. */
export function sizeOfEntries(texts: string[]): number {
  return countCharacters(texts.join('\n§\n'));
}

export function withChange(texts: string[], { old, text }: Omit<EntryChange, 'store'>): string[] {
  const fresh = text?.trim() ? [text.trim()] : [];
  const replaces = old !== null && texts.includes(old);
  return [...new Set(replaces ? texts.flatMap((one) => (one === old ? fresh : one)) : [...texts, ...fresh])];
}
