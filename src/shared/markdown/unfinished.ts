import type { Nodes, PhrasingContent, Root } from 'mdast';
import type { Extension as TreeExtension } from 'mdast-util-from-markdown';
import type { Extension } from 'micromark-util-types';
import { measureBy, span, startingWith } from './spans';

declare module 'micromark-util-types' {
  interface TokenTypeMap {
    unfinishedCode: 'unfinishedCode';
  }
}

const BACKTICK = 96;
const CODE = /(?<!`)(`+)(?!`)(?:(?!(?<!`)\1(?!`)).){0,1000}$/y;
const LINK_START = /\[(?=[^[\]\n]*\]\([^)\n]*$)/y;
const LINK_END = /\]\([^)\n]{0,2000}$/y;
const IMAGE = /!\[[^[\]\n]*(?:\](?:\([^)\n]*)?)?$/y;

/** Code that is not closed yet is code, and a link that is not closed yet is its words. */
export function unfinishedSpans(source: string): Extension {
  return {
    text: {
      ...startingWith('`', {
        ...span('unfinishedCode', measureBy(CODE, source)),
        previous: (code) => code !== BACKTICK,
      }),
      ...startingWith('[', span('hidden', measureBy(LINK_START, source))),
      ...startingWith(']', span('hidden', measureBy(LINK_END, source))),
      ...startingWith('!', span('hidden', measureBy(IMAGE, source))),
    },
  };
}

export const unfinishedSpansInTree: TreeExtension = {
  enter: {
    unfinishedCode(token) {
      this.enter({ type: 'inlineCode', value: this.sliceSerialize(token).replace(/^`+/, '') }, token);
    },
  },
  exit: {
    unfinishedCode(token) {
      this.exit(token);
    },
  },
};

/** `Steps:` and a dash under it make a heading, until the first word of the item comes. */
const BEGUN_UNDERLINE = /\n[ \t>]*(?:--?|=+) ?$/;

/** Marks that the parser left as text, and that stand where emphasis opens. */
const OPENER = /(?<![\w*~])(?:\*\*|~~)(?=[^\s/]|$)|(?<![\w*])\*(?=\p{L}|$)/u;

/** Draws the end of a text as it will most likely be, so that marks do not flash by. It changes prose only. */
export function closeMarks(tree: Root, source: string): void {
  let parent: Nodes = tree;
  while ('children' in parent) {
    const last: Nodes | undefined = parent.children.at(-1);
    if (last?.type === 'heading' && BEGUN_UNDERLINE.test(source)) Object.assign(last, { type: 'paragraph' });
    if (last?.type === 'paragraph' || last?.type === 'heading' || last?.type === 'tableCell') {
      const written = source.slice(last.position?.start.offset);
      if (!/\\[*~]|\n\s*\n/.test(written)) last.children = closeEmphasis(last.children);
      return;
    }
    if (!last) return;
    parent = last;
  }
}

function closeEmphasis(nodes: PhrasingContent[]): PhrasingContent[] {
  for (const [index, node] of nodes.entries()) {
    const opener = node.type === 'text' ? OPENER.exec(node.value) : null;
    if (!opener) continue;
    const [marks] = opener;
    const later = nodes.slice(index + 1);
    const inside = [...words(opener.input.slice(opener.index + marks.length)), ...later];
    const before = [...nodes.slice(0, index), ...words(opener.input.slice(0, opener.index))];
    const end = inside.at(-1);
    // With half of its closing mark, `**a*` is an asterisk and emphasis.
    if (marks === '*' && inside.length === 1 && end?.type === 'emphasis')
      return [...before, { ...end, type: 'strong' }];
    if (end?.type === 'text') end.value = end.value.replace(/[*~]$/, '');
    const type = marks === '*' ? 'emphasis' : marks === '**' ? 'strong' : 'delete';
    return [...before, { type, children: inside }];
  }
  return nodes;
}

function words(value: string): PhrasingContent[] {
  return value === '' ? [] : [{ type: 'text', value }];
}
