import type { Literal } from 'mdast';
import type { Extension as TreeExtension } from 'mdast-util-from-markdown';
import type { Construct, Extension } from 'micromark-util-types';
import { matchAt, measureBy, span, startingWith } from './spans';

/** Its value is the path of the file. */
export interface Media extends Literal {
  type: 'media';
}

declare module 'mdast' {
  interface PhrasingContentMap {
    media: Media;
  }
  interface RootContentMap {
    media: Media;
  }
}

declare module 'micromark-util-types' {
  interface TokenTypeMap {
    mediaTag: 'mediaTag';
  }
}

/** The endings that Hermes 0.18 to 0.20 know. Only a path with one of them may have spaces and no quotes. */
const ENDINGS = `3gp 7z apk avi bmp bz2 csv doc docx epub flac geojson gif gpx gz htm html ipa jpeg jpg json key kml kmz
  m2a m4a md mkv mov mp3 mp4 odp ods odt ogg opus pdf png ppt pptx rar rtf svg tar tgz tiff tsv txt wav webm webp xls
  xlsx xml xz yaml yml zip`.split(/\s+/);

const KEYWORD = String.raw`MEDIA:[ \t]*(?:\n[ \t]*)?`;
const ROOT = String.raw`(?:~?/|[a-z]:[/\\])`;
const QUOTED = String.raw`(?<quote>["'\x60])(?<quoted>(?:(?!\k<quote>).){1,1000})\k<quote>`;
const WIDE_STOPS = '，。；、）';
const AFTER_ENDING = String.raw`[\s"'\x60*,;:)[\]}|<${WIDE_STOPS}]|_(?![a-z\d])|[.!?](?:\s|$)|MEDIA:|$`;
const KNOWN = String.raw`(?<known>${ROOT}(?!\s)(?:(?!MEDIA:)[^\n|]){1,1000}?\.(?:${ENDINGS.join('|')}))(?=${AFTER_ENDING})`;
const OTHER = String.raw`(?<other>${ROOT}(?:(?!MEDIA:)[^\s"'\x60*,;:)\]}|]){1,1000}(?<!\.))`;

/** The full stop of the sentence goes with the tag, or it would stand alone under the picture. */
const TAG = new RegExp(String.raw`${KEYWORD}(?:${QUOTED}|${KNOWN}|${OTHER})(?:\.(?=\s|$))?`, 'iy');

/** Hermes takes a tag in a quote or in a JSON string for an example. */
const AS_EXAMPLE = new RegExp(
  String.raw`(?<=^>.{0,1000})|(?<=[:,{[]\s?"[^"\n]{0,1000})(?=${KEYWORD}${ROOT}.*")`,
  'imy',
);

/** These tell a messaging app how to send the files, and Hermes never shows them. */
const DIRECTIVE = /\[\[(?:audio_as_voice|as_document)\]\](?:\n(?=MEDIA:|\[\[))?/y;

const BEGUN = new RegExp(String.raw`${KEYWORD}(?:["'\x60].*|${ROOT}.*|~|[A-Z]:?)?$`, 'iy');

function tagAt(source: string, offset: number): { path: string; end: number; mayGrow: boolean } | undefined {
  const found = matchAt(TAG, source, offset);
  const { quoted, known, other } = found?.groups ?? {};
  const path = (quoted ?? known ?? other)?.trim();
  if (!found || !path) return undefined;
  // Hermes ignores the case of the keyword, and then finds no file for `social media: "a fad"`.
  const isProse = !found[0].startsWith('MEDIA') && (other !== undefined || !/^(?:~?\/|\w:[/\\])/.test(path));
  const end = offset + found[0].length;
  return isProse ? undefined : { path, end, mayGrow: other !== undefined || (!quoted && end === source.length) };
}

/** The file that a text names, if all of it is one tag. */
export function mediaPath(text: string): string | undefined {
  const tag = tagAt(text, 0);
  return tag?.end === text.length ? tag.path : undefined;
}

/** Without this the parser would stop to try the construct at each `m`. */
function atKeyword(source: string, construct: Construct): Extension['text'] {
  const previous: Construct['previous'] = function () {
    return matchAt(/MEDIA:/iy, source, this.now().offset) !== null;
  };
  return /MEDIA:/i.test(source) ? startingWith('Mm', { ...construct, previous }) : {};
}

/** `MEDIA:/path` is how Hermes's model hands over a file. */
export function mediaTags(source: string): Extension {
  const tag = span('mediaTag', (offset) => {
    const end = tagAt(source, offset)?.end;
    return end === undefined || matchAt(AS_EXAMPLE, source, offset) ? undefined : end;
  });
  return { text: { ...atKeyword(source, tag), ...startingWith('[', span('hidden', measureBy(DIRECTIVE, source))) } };
}

/** A path that is still being written would be read from the host at each letter, and reported missing. */
export function unfinishedMediaTags(source: string): Extension {
  const begun = span('hidden', (offset) => {
    const found = matchAt(BEGUN, source, offset)?.[0];
    if (found === undefined || matchAt(AS_EXAMPLE, source, offset)) return undefined;
    return (tagAt(source, offset)?.mayGrow ?? found.startsWith('MEDIA')) ? source.length : undefined;
  });
  return { text: atKeyword(source, begun) };
}

export const mediaTagsInTree: TreeExtension = {
  enter: {
    mediaTag(token) {
      this.enter({ type: 'media', value: tagAt(this.sliceSerialize(token), 0)?.path ?? '' }, token);
    },
  },
  exit: {
    mediaTag(token) {
      this.exit(token);
    },
  },
};
