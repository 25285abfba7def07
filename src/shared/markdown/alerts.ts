import type { Root } from 'mdast';
import { visit } from 'unist-util-visit';

declare module 'mdast' {
  interface BlockquoteData {
    /** The kind of alert that the quote is, in lower case. */
    alert?: string;
  }
}

const MARKER = /^\[!(note|tip|important|warning|caution)\](?:\s+|$)/i;

/** GitHub's alerts: a quote that starts with `[!WARNING]` gets that word as its first paragraph. */
export function markAlerts(tree: Root, source: string): void {
  visit(tree, 'blockquote', (quote) => {
    const [paragraph] = quote.children;
    if (paragraph?.type !== 'paragraph') return;
    const [text, next] = paragraph.children;
    const isEscaped = !source.startsWith('[!', paragraph.position?.start.offset);
    if (text?.type !== 'text' || isEscaped) return;
    const [marker, word] = MARKER.exec(text.value) ?? [];
    if (marker === undefined || word === undefined) return;

    text.value = text.value.slice(marker.length);
    if (text.value === '') paragraph.children.splice(0, next?.type === 'break' ? 2 : 1);
    if (paragraph.children.length === 0) quote.children.shift();
    const alert = word.toLowerCase();
    const title = alert.charAt(0).toUpperCase() + alert.slice(1);
    quote.children.unshift({ type: 'paragraph', children: [{ type: 'text', value: title }] });
    quote.data = { alert };
  });
}
