import type { Definition, FootnoteDefinition, Nodes, Root } from 'mdast';
import { normalizeIdentifier } from 'micromark-util-normalize-identifier';
import { SKIP, visit } from 'unist-util-visit';
import { isBeyondLimits } from '#shared/markdown/limits';
import { parseMarkdown } from '#shared/markdown/parse';
import type { Block, Scope } from './block';
import { perBlock } from './per-block';

/** What is known of a block by itself. */
interface Facts {
  /** A key for each pair of brackets. Most are no reference, and the parser will tell. */
  mentions: string[];
  links: Definition[];
  footnotes: FootnoteDefinition[];
  /** It has definitions and nothing else. */
  drawsNothing: boolean;
}

const BRACKETED = /\[((?:[^\\[\]]|\\[^]){1,999})\]/g;
const ADDRESS = /^$|[/\\#]|[.:@]\w/;

/** Leaves out what a quote adds to a label that spans lines. */
const keyOf = (label: string): string => normalizeIdentifier(label).replace(/[\s>]/g, '');
const linkKey = ({ identifier }: Definition): string => keyOf(identifier);
const footnoteKey = ({ identifier }: FootnoteDefinition): string => keyOf(`^${identifier}`);

const knownFacts = new WeakMap<Block, Facts>();
const knownTree = perBlock<Root>();
const knownScoped = perBlock<Block>();
const knownLast = perBlock<Block>();

function factsOf(block: Block): Facts {
  const known = knownFacts.get(block);
  if (known) return known;
  const source = block.code || !block.source.includes('[') || isBeyondLimits(block.source) ? '' : block.source;
  const tree = source.includes(']:') ? parseMarkdown(source) : null;
  const facts: Facts = {
    mentions: Array.from(source.matchAll(BRACKETED), ([, label = '']) => keyOf(label)),
    ...definitionsIn(tree),
    drawsNothing: tree?.children.every(({ type }) => type === 'definition' || type === 'footnoteDefinition') ?? false,
  };
  knownFacts.set(block, facts);
  return facts;
}

function definitionsIn(tree: Nodes | null): Pick<Facts, 'links' | 'footnotes'> {
  const found: Pick<Facts, 'links' | 'footnotes'> = { links: [], footnotes: [] };
  if (!tree) return found;
  visit(tree, (node) => {
    if (node.type === 'definition') found.links.push(node);
    if (node.type === 'footnoteDefinition') found.footnotes.push(node);
  });
  return found;
}

function citationsIn(tree: Root): string[] {
  const cited: string[] = [];
  visit(tree, (node) => {
    if (node.type === 'footnoteReference') cited.push(node.identifier);
    return node.type === 'footnoteDefinition' ? SKIP : undefined;
  });
  return cited;
}

export function parseInScope(
  source: string,
  scope: Pick<Scope, 'links' | 'footnotes'> | undefined,
  open = false,
): Root {
  const defined = scope && {
    links: scope.links.map(({ identifier }) => identifier),
    footnotes: scope.footnotes.map(({ identifier }) => identifier),
  };
  return parseMarkdown(source, { defined, open });
}

/**
 * Each block is parsed alone, but a link or a footnote may be defined anywhere in the text. This gives each block the
 * definitions that it mentions, and leaves out the blocks that draw nothing.
 */
export function withScopes(blocks: Block[]): Block[] {
  const defining = blocks.map(factsOf).filter(({ links, footnotes }) => links.length + footnotes.length > 0);
  if (defining.length === 0) return blocks;
  const linksByKey = Map.groupBy(
    defining.flatMap((facts) => facts.links),
    linkKey,
  );
  const footnotesByKey = Map.groupBy(
    defining.flatMap((facts) => facts.footnotes),
    footnoteKey,
  );
  const mentions = Map.groupBy(
    blocks.flatMap((block) => factsOf(block).mentions),
    (key) => key,
  );
  // `[Note]: important` is a definition by the letter of the spec. With no use and no address, it was meant as words.
  const isSentence = (link: Definition): boolean =>
    !ADDRESS.test(link.url) && mentions.get(linkKey(link))?.length === linksByKey.get(linkKey(link))?.length;

  const footer: Scope = { links: [], footnotes: [], cited: [], sentences: [] };
  const drawn = blocks.flatMap((block) => {
    const facts = factsOf(block);
    const keys = [...new Set(facts.mentions)];
    const links = keys.flatMap((key) => linksByKey.get(key) ?? []);
    const footnotes = keys.flatMap((key) => footnotesByKey.get(key) ?? []);
    if (links.length + footnotes.length === 0 && !facts.drawsNothing) return [block];

    const sentences = facts.links.filter(isSentence).map(({ identifier }) => identifier);
    const scope = { links, footnotes, sentences, cited: footnotes.length > 0 ? [...footer.cited] : [] };
    if (footnotes.length > 0) {
      const names = [...links, ...footnotes].map(({ identifier }) => identifier);
      const tree = knownTree(block, names, () => parseInScope(block.source, scope));
      footer.cited.push(...citationsIn(tree));
      footer.footnotes.push(...definitionsIn(tree).footnotes);
      footer.links.push(...links);
    }
    if (facts.drawsNothing && sentences.length === 0) return [];
    return [knownScoped(block, scope, () => ({ ...block, scope }))];
  });
  const last = drawn.at(-1);
  return last && footer.cited.length > 0
    ? drawn.with(
        -1,
        knownLast(last, footer, () => ({ ...last, footer })),
      )
    : drawn;
}
