import type { Root } from 'hast';
import type { Block } from './blocks';
import { elementsOf } from './elements';

/** About the replies in view in the chats that are kept. */
const MAX_TEXTS = 24;

/** A longer reply has its blocks kept by its row. */
const MAX_CHARS = 4000;

/** Least recently drawn first. */
const recent = new Map<string, readonly Block[]>();

/** Has each block of those texts, with its elements once they have been made. */
const elements = new WeakMap<Block, Root | null>();

/** The blocks of a text. One that was drawn a moment ago, as before going back to its chat, is not parsed again. */
export function blocksOfText(text: string, split: (text: string) => readonly Block[]): readonly Block[] {
  if (text.length > MAX_CHARS) return split(text);
  const blocks = recent.get(text) ?? split(text);
  recent.delete(text);
  recent.set(text, blocks);
  for (const oldest of [...recent.keys()].slice(0, -MAX_TEXTS)) recent.delete(oldest);
  for (const block of blocks) if (!elements.has(block)) elements.set(block, null);
  return blocks;
}

export function elementsOfBlock(block: Block, open: boolean): Root {
  if (open || !elements.has(block)) return elementsOf(block, open);
  const tree = elements.get(block) ?? elementsOf(block, open);
  elements.set(block, tree);
  return tree;
}
