import type { Extension } from 'micromark-util-types';
import { literal, matchAt, startingWith } from './spans';

const NAME = String.raw`[^\s\\/:*?"<>|\x60[\]]+`;

/** What goes before the first backslash of a path: a drive, `.`, `..`, `~` or a variable. */
const ROOT = String.raw`(?<![\p{sc=Latin}\d\\.])(?:[A-Za-z]:|\.\.?|~|%\w+%|\$env:\w+|\$[A-Z]{2,})`;

/** No escape is followed by a letter or digit, and nobody escapes the dot that starts a word. */
const NOT_AN_ESCAPE = String.raw`\\\.?[\p{L}\d]`;

const STARTS = [
  // A doubled backslash after the root is somebody's escape, as in `C:\\Users`.
  String.raw`(?<=${ROOT})\\(?=[._$#@!({~&*-]*[\p{L}\d]|\.\.)`,
  String.raw`(?<=\b[A-Z]:)\\(?=[\s).,"']|$)`,
  String.raw`(?<![\w\\])\\\\(?=(?:[\p{L}\d][\p{L}\d_.$-]*|[?.])\\[._$]*[\p{L}\d])`,
  // A relative path shows itself by a backslash that escapes nothing, which `snake\_case\_name` lacks.
  String.raw`(?<=[\p{L}\d])(?=(?:\\[._$][\w.$-]*){0,20}\\[\p{L}\d])(?=[\p{L}\d_.$\\-]{0,260}\\[._$]\w)\\`,
];
const START = new RegExp(STARTS.join('|'), 'uy');

/** A folder's name goes on over spaces only where what follows shows that it is no sentence with an escape in it. */
const FOLDER = [
  NAME,
  String.raw`${NAME} ${NAME}`,
  String.raw`${NAME}(?: (?=[\p{Lu}\d(&-])${NAME}){1,5}`,
  String.raw`${NAME}(?: ${NAME}){1,5}(?=${NOT_AN_ESCAPE})`,
  String.raw`[<[]${NAME}(?: ${NAME}){0,2}[>\]]`,
  String.raw`[?*]|\*\*|[A-Za-z]:`,
].join('|');

/** Marks at the very end close the emphasis around the path, unless they pair up inside it as in `__pycache__`. */
const FILE = String.raw`__\w+__(?:\.\w+)?|\*(?!\*)(?:${NAME})?|${NAME}(?<![_~])`;

const REST = new RegExp(String.raw`(?:(?:${FOLDER})\\(?![\\|]))*(?:${FILE})?`, 'uy');

/** In a Windows or UNC path a backslash is a separator, even before punctuation: `D:\work\.cache\_old`. */
export function windowsPaths(source: string): Extension {
  const path = literal((offset) =>
    matchAt(START, source, offset) && matchAt(REST, source, START.lastIndex) ? REST.lastIndex : undefined,
  );
  return { text: startingWith('\\', path), string: startingWith('\\', path) };
}
