import type { Failure } from './failure';

/** A file or a link at one moment. `mode` is as `stat` gives it: the type and all permission bits. */
export interface FileVersion {
  mode: number;
  size: number;
}

export interface ChangedFile {
  /** The bytes of its path in the folder, one to a character, since a name need not be UTF-8. */
  key: string;
  /** For people, with forward slashes. */
  path: string;
  renamedFrom?: { key: string; path: string };
  /** Null for a file that was added, and `after` for one that was deleted. */
  before: FileVersion | null;
  after: FileVersion | null;
  /** Null for a binary file. */
  lines: { added: number; removed: number } | null;
}

export interface Totals {
  files: number;
  added: number;
  removed: number;
}

/** Lines that give way to others, with no unchanged line among them. Starts count from 0, and a line ends at `\n`. */
export interface Edit {
  oldStart: number;
  oldCount: number;
  newStart: number;
  newCount: number;
}

/** An absent side is empty text, or no image. A link's text is its target. Images are data URLs. */
export type FileContents =
  | { type: 'text'; before: string; after: string; edits: Edit[] }
  | { type: 'image'; before: string | null; after: string | null }
  | { type: 'binary' };

/** A larger file is in no snapshot. */
export const MAX_FILE_MEGABYTES = 10;

/** The bound on all snapshots of one machine. */
export const MAX_DISK_GIGABYTES = 2;

export const OMISSIONS = ['ignored', 'secret', 'too-large', 'nested', 'unreadable', 'outside', 'elsewhere'] as const;

/** Why no snapshot has a path. `elsewhere` is for Hermes's tools running in a container or on another machine. */
export type Omission = (typeof OMISSIONS)[number];

export interface OmittedPath {
  path: string;
  why: Omission;
}

/** Something that makes a set of changes less than the whole story of its turn, or more. */
export type Caveat =
  | { type: 'other-chats'; titles: string[] }
  /** The second snapshot was taken well after the work ended, so it may hold the user's own edits. */
  | { type: 'late' }
  | { type: 'backend'; name: string };

/** What changed in a folder during one turn, or during the background work that went on after it. */
export interface ChangeSet extends Totals {
  id: string;
  kind: 'turn' | 'background';
  turnId: string;
  /** The start of the turn's prompt. */
  title: string;
  folder: string;
  startedAt: number;
  /** Its work is still going on. It can be read as far as it has got. */
  isOpen: boolean;
  /** Its turn has left the transcript. */
  isRewound: boolean;
  undone: 'none' | 'some' | 'all';
  /** Why it has no snapshots, and so no files. */
  failure: Failure | null;
  caveats: Caveat[];
  /** Paths that the snapshots lack and that are known to have changed. An edit tool's are spelt as in its call. */
  omitted: OmittedPath[];
}

/** A set's id, or this for the net effect of all of them. */
export const WHOLE_CHAT = 'whole-chat';

export interface ListedFile extends ChangedFile {
  /** Differs whenever the file's contents in this list do. */
  version: string;
  /** The whole change, or the indexes of the edits, that have been undone and can be redone. */
  undone: 'all' | number[];
  /** No part of the change stands: it was undone whole, or edit by edit. */
  hasNothingLeft?: boolean;
}

export interface ChangeList {
  folder: string;
  files: ListedFile[];
}

/** All of a set, one file of it, or some of that file's edits, by index. */
export interface ChangeTarget {
  setId: string;
  file?: string;
  edits?: number[];
  /** The version of the file whose edits are meant. In another, the same indexes are other lines. */
  version?: string;
}

/** What to do with a file whose later edits overlap the change. */
export type ConflictChoice = 'skip' | 'overwrite';

export interface Conflict {
  key: string;
  path: string;
  /** Words that follow the path, such as "was edited in the same lines since". */
  reason: string;
  /** False where what is there now is in no snapshot, and so could not be brought back. */
  canOverwrite: boolean;
}

export type UndoResult =
  | { type: 'done'; files: number }
  /** Nothing was written. Ask again with a choice for each. */
  | { type: 'conflicts'; conflicts: Conflict[] }
  | { type: 'cancelled' };

/** An undo or a redo that a crash or a broken link cut short. */
export interface UnfinishedUndo {
  id: string;
  action: 'undo' | 'redo';
  paths: string[];
}

export interface ChatChanges {
  /** Oldest first. A closed set with nothing to tell of is left out. */
  sets: ChangeSet[];
  /** Why the chat's next turn will have no snapshots, as far as is known. */
  unavailable: Failure | null;
  /** A snapshot has held the prompt back long enough for the user to be told. */
  isHoldingPrompt: boolean;
  /** `waitsFor` has the titles of the chats that work in the folder. It is empty once files are being written. */
  undoing: { action: 'undo' | 'redo'; target: ChangeTarget | null; waitsFor: string[] } | null;
  unfinished: UnfinishedUndo | null;
  /** Grows whenever a list may have changed. */
  revision: number;
}

export const NO_CHANGES: ChatChanges = {
  sets: [],
  unavailable: null,
  isHoldingPrompt: false,
  undoing: null,
  unfinished: null,
  revision: 0,
};

export function totalsOf(files: Pick<ChangedFile, 'lines'>[]): Totals {
  const sum = (side: 'added' | 'removed'): number => files.reduce((all, { lines }) => all + (lines?.[side] ?? 0), 0);
  return { files: files.length, added: sum('added'), removed: sum('removed') };
}
