import type { Root } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { cjkFriendlyExtension } from 'micromark-extension-cjk-friendly';
import { gfmStrikethroughCjkFriendly } from 'micromark-extension-cjk-friendly-gfm-strikethrough';
import { gfmAutolinkLiteral } from 'micromark-extension-gfm-autolink-literal';
import { gfmFootnote } from 'micromark-extension-gfm-footnote';
import { gfmTable } from 'micromark-extension-gfm-table';
import { gfmTaskListItem } from 'micromark-extension-gfm-task-list-item';
import { normalizeIdentifier } from 'micromark-util-normalize-identifier';
import type { Construct, Extension } from 'micromark-util-types';
import { markAlerts } from './alerts';
import { formulas, formulasInTree, unfinishedFormulas } from './formulas';
import { obeyLineBreaks } from './line-breaks';
import { mediaTags, mediaTagsInTree, unfinishedMediaTags } from './media-tags';
import { literal, measureBy, startingWith } from './spans';
import { closeMarks, unfinishedSpans, unfinishedSpansInTree } from './unfinished';
import { windowsPaths } from './windows-paths';

/** The identifiers of the links and footnotes that the whole text defines, where the source is a part of it. */
interface Defined {
  links: string[];
  footnotes: string[];
}

interface Options {
  defined?: Defined;
  /** More text may follow, so what is unfinished at the end is closed for now. */
  open?: boolean;
}

/** The parts of GFM that decide where a block begins. */
export const GFM_BLOCKS = [gfmFootnote(), gfmTable()];

const INLINE = [gfmTaskListItem(), gfmStrikethroughCjkFriendly(), cjkFriendlyExtension()];
const TREE = [...gfmFromMarkdown(), formulasInTree, mediaTagsInTree, unfinishedSpansInTree];

/**
 * Bare addresses are looked for at the start of every word, and again in the finished tree, which is much of the work
 * on plain prose. So that is left out where the text can hold none, not even by an escape or an entity.
 */
const MAY_HOLD_ADDRESS = /[@&\\]|:\/\/|www\./i;
const ADDRESSES = gfmAutolinkLiteral();
const TREE_WITHOUT_ADDRESSES = TREE.filter(({ transforms }) => !transforms);

/** `20~25 or 30~35` has two ranges and `~/a:~/b` two paths, with nothing struck out between them. */
const LONE_TILDE = /(?<=[\p{L}\d%°])~(?=[\p{L}\d])|~(?=[/$]\.?[\p{L}\d])/uy;

/** What CommonMark does first: one kind of line ending, no byte order mark and no NUL. */
export function normalize(text: string): string {
  return text
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .replaceAll('\0', '\uFFFD');
}

/** Reads normalized text as CommonMark and GFM, with formulas, alerts, Hermes's `MEDIA:` tags and Windows paths. */
export function parseMarkdown(text: string, { defined, open = false }: Options = {}): Root {
  // The parser skips this mark without counting it, which would shift every offset.
  const source = text.replace(/^\uFEFF+/, '');
  const mayHoldAddress = MAY_HOLD_ADDRESS.test(source);
  // Of two extensions that start at one character, the later is tried first.
  const extensions = [
    ...GFM_BLOCKS,
    ...(mayHoldAddress ? [ADDRESSES] : []),
    ...INLINE,
    { text: startingWith('~', literal(measureBy(LONE_TILDE, source))) },
    ...(open ? [unfinishedFormulas(source), unfinishedSpans(source)] : []),
    formulas(source),
    windowsPaths(source),
    mediaTags(source),
    ...(open ? [unfinishedMediaTags(source)] : []),
    ...(defined ? [definedElsewhere(defined)] : []),
  ];
  const tree = fromMarkdown(source, { extensions, mdastExtensions: mayHoldAddress ? TREE : TREE_WITHOUT_ADDRESSES });
  markAlerts(tree, source);
  obeyLineBreaks(tree);
  if (open) closeMarks(tree, source);
  return tree;
}

/** The parser has no option for this. It is told at each opening bracket, by a construct that never matches. */
function definedElsewhere(defined: Defined): Extension {
  const links = defined.links.map(normalizeIdentifier);
  const footnotes = defined.footnotes.map(normalizeIdentifier);
  const tell: Construct = {
    tokenize(_effects, _ok, nok) {
      this.parser.defined = links;
      this.parser.gfmFootnotes = footnotes;
      return nok;
    },
  };
  return { text: startingWith('[!', tell) };
}
