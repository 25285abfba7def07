import type { Literal, Root } from 'mdast';
import { findAndReplace } from 'mdast-util-find-and-replace';

export interface Path extends Literal {
  type: 'path';
}

declare module 'mdast' {
  interface PhrasingContentMap {
    path: Path;
  }
  interface RootContentMap {
    path: Path;
  }
}

/** Whatever may be a path; it becomes a link only where the file exists. A colon and digits at its end are a line. */
const PATH =
  /(?<![\p{sc=Latin}\d_/\\.:~-])(?:(?:\/|\\\\|(?:~|[A-Za-z]:|[\w.-]+)[/\\])[^\s<>"'`()[\]{}*|，。、；：（）「」]+(?<![.,;:!?])|[\w-]+(?:\.[\w-]+)*\.[A-Za-z]\w*:\d+(?::\d+)?)/gu;

export function markPaths(tree: Root): void {
  findAndReplace(tree, [PATH, (value: string) => ({ type: 'path', value })], { ignore: ['link', 'linkReference'] });
}
