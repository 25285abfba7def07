import { Lexer, type MarkedToken, type Token } from 'marked';

/** Enough for some minutes of speech, and it bounds the lexer's work. */
const MAX_CHARS = 20_000;

const isKnown = (token: Token): token is MarkedToken => token.type !== 'generic';

/** The words of some Markdown, a block a line, for speech and notifications. Code blocks are named and not read. */
export function plainText(markdown: string): string {
  try {
    return wordsOf(Lexer.lex(markdown.slice(0, MAX_CHARS)))
      .replace(/\n+/g, '\n')
      .trim();
  } catch {
    // Nested too deeply to parse.
    return markdown.slice(0, MAX_CHARS);
  }
}

function wordsOf(tokens: Token[] = []): string {
  return tokens.filter(isKnown).map(wordsIn).join('');
}

function wordsIn(token: MarkedToken): string {
  switch (token.type) {
    case 'code':
      return 'Code block.\n';
    case 'list':
      return token.items.map((item) => `${wordsOf(item.tokens)}\n`).join('');
    case 'table':
      return [token.header, ...token.rows]
        .map((row) => `${row.map((cell) => wordsOf(cell.tokens)).join(', ')}\n`)
        .join('');
    case 'heading':
    case 'paragraph':
      return `${wordsOf(token.tokens)}\n`;
    default:
      return 'tokens' in token && token.tokens ? wordsOf(token.tokens) : 'text' in token ? token.text : '\n';
  }
}
