const CODE =
  /(?<code>^[ \t>]*(?<fence>`{3,}|~{3,})[^]*?(?:^[ \t>]*\k<fence>|(?![^]))|(?<ticks>`+)[^]*?\k<ticks>|https?:\/\/\S+)/;
const DISPLAY = /^(?<indent>[ \t]*)(?:\$\$(?<dollars>[^$]+)\$\$|\\\[(?<brackets>[^]+?)\\\])[ \t]*$/;

/** Pandoc's rule, which leaves `$5 and $10` and `$HOME/$USER` alone: no space inside the marks, no word beside them. */
const INLINE =
  /\\\((?<parens>.+?)\\\)|(?<![\w$\\])(?<marks>\$\$?)(?<inline>[^\s$,.;:)](?:[^$\n]*[^\s$\\/(-])?)\k<marks>(?![\w$({])/;

const MEDIA = /\bMEDIA:[ \t]?(?:"(?<quoted>[^"\n]+)"|(?<bare>(?:[~/]|[A-Z]:\\)\S*[^\s.,;:)]))/;

/** A line such as `[Note]: important` would be taken for a link's definition, and vanish. */
const LOOKS_DEFINED = /^(?<defined> {0,3})(?=\[[^\]\n]+\]:(?!\s*<?https?:))|(?=\[\^)(?<footnote>)/;

const SPANS = new RegExp(
  [CODE, DISPLAY, INLINE, MEDIA, LOOKS_DEFINED, /\\[^]|(?<dollar>\$)/].map(({ source }) => source).join('|'),
  'gm',
);

export interface Prepared {
  markdown: string;
  hasMath: boolean;
}

/** Rewrites what models write into what the parser reads: math as `$$`, any other dollar as text, files as images. */
export function prepare(source: string): Prepared {
  let hasMath = false;
  let markdown = '';
  let done = 0;
  for (const found of source.matchAll(SPANS)) {
    const {
      indent = '',
      dollars,
      brackets,
      parens,
      inline,
      quoted,
      bare,
      defined,
      footnote,
      dollar,
    } = found.groups ?? {};
    const [display, math, path] = [dollars ?? brackets, parens ?? inline, quoted ?? bare];
    hasMath ||= display !== undefined || math !== undefined;
    markdown += source.slice(done, found.index);
    done = found.index + found[0].length;
    if (display !== undefined) markdown += `${indent}$$\n${indent}${display.trim()}\n${indent}$$`;
    else if (math !== undefined) markdown += `$$${math}$$`;
    else if (path !== undefined) markdown += `![](<file:${encodeURIComponent(path)}>)`;
    else if (defined !== undefined || footnote !== undefined) markdown += `${found[0]}\\`;
    else markdown += dollar ? '\\$' : found[0];
  }
  return { markdown: markdown + source.slice(done), hasMath };
}
