import type { Platform } from '#shared/platform';

/** A file, and the lines of it that are meant. */
export interface FileTarget {
  path: string;
  line?: number;
  lastLine?: number;
}

/** `:2`, `:2:5`, `:2-5`, `#L2`, `#L2C5` or `#L2-L5`. */
const LINES = /(?::|#L)(?<line>\d{1,9})(?:[:C]\d+)?(?:[-–]L?(?<last>\d{1,9})(?:[:C]\d+)?)?:?$/;

/** Models do not escape the `#` of `C#/Program.cs` or `draft#2.md`, and a heading's id has no dot or slash. */
const HEADING = /#[^./\\]*$/;

/** Two letters or more, since one is a drive. */
const SCHEME = /^[a-z][a-z\d+.-]+:/i;

/** A number after these is no line. */
const PHONE = /^(?:tel|sms):/i;

/** A file URL of a share: `file://host/share` or `file:////host/share`. */
const SHARE_URL = /^file:(?:\/{2}(?!localhost\/|[a-z]:)|\/{4,5})(?=[^/])/i;

const MAX_PATH_CHARS = 1024;

function withLines(text: string): FileTarget {
  const found = LINES.exec(text);
  if (!found) return { path: text };
  const path = text.slice(0, found.index);
  const [line, lastLine] = [Number(found.groups?.line), Number(found.groups?.last)];
  if (line === 0) return { path };
  return lastLine > line ? { path, line, lastLine } : { path, line };
}

/** Unlike decodeURIComponent, this does not throw on a stray percent sign. */
function unescaped(text: string): string {
  return new URLSearchParams(`text=${text.replace(/[+&]/g, encodeURIComponent)}`).get('text') ?? text;
}

function couldBePath(path: string): boolean {
  return path !== '' && path.length <= MAX_PATH_CHARS && !/\p{Cc}/u.test(path);
}

/** The file that plain words such as `src/a.ts:10` would name, or null if they can name none. */
export function targetOfText(text: string, platform: Platform = 'linux'): FileTarget | null {
  if (/^file:\//i.test(text)) return targetOfHref(text, platform);
  const target = withLines(text);
  return couldBePath(target.path) && !target.path.includes('://') ? target : null;
}

/** The file that a link or an image points to, or null for any other address. */
export function targetOfHref(href: string, platform: Platform = 'linux'): FileTarget | null {
  const address = platform === 'win32' ? href.replace(SHARE_URL, '\\\\') : href;
  const local = address.replace(
    /^(?:file:(?:\/\/(?:localhost)?(?=\/|[a-z]:))?|sandbox:|media:)(?:\/(?=[a-z]:[/\\%]))?/i,
    '',
  );
  const target = withLines(LINES.test(local) ? local : local.replace(HEADING, ''));
  if (SCHEME.test(target.path) || PHONE.test(href) || target.path.startsWith('//')) return null;
  const path = unescaped(target.path.replace(/\?\w+=[^/]*$/, ''));
  return couldBePath(path) ? { ...target, path } : null;
}
