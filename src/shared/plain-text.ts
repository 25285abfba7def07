import type { Nodes } from 'mdast';
import { folderName } from './folder-name';
import { isBeyondLimits } from './markdown/limits';
import { normalize, parseMarkdown } from './markdown/parse';

/** Enough for some minutes of speech, and it bounds the parser's work. */
const MAX_CHARS = 20_000;

/** The words of some Markdown, a block a line, for speech and notifications. Code blocks are named and not read. */
export function plainText(markdown: string): string {
  const source = normalize(markdown.slice(0, MAX_CHARS));
  return isBeyondLimits(source) ? source : wordsIn(parseMarkdown(source)).replace(/\n+/g, '\n').trim();
}

function wordsIn(node: Nodes): string {
  switch (node.type) {
    case 'code':
      return 'Code block.';
    case 'formula':
      return node.tex ?? node.value;
    case 'media':
      return folderName(node.value);
    case 'image':
    case 'imageReference':
      return node.alt ?? '';
    case 'break':
      return '\n';
    case 'tableRow':
      return node.children.map(wordsIn).join(', ');
    case 'root':
    case 'blockquote':
    case 'list':
    case 'listItem':
    case 'table':
    case 'footnoteDefinition':
      return node.children.map(wordsIn).join('\n');
    default:
      return 'children' in node ? node.children.map(wordsIn).join('') : 'value' in node ? node.value : '';
  }
}
