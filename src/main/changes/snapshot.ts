/** Names a folder's files, with their bytes and modes, at one moment. Equal states have equal names. */
export type Snapshot = string;

export interface Range {
  before: Snapshot;
  after: Snapshot;
}

/** A file or a link in a snapshot. `mode` is as `stat` gives it. */
export interface Entry {
  blob: string;
  mode: number;
}

export interface Difference {
  key: string;
  before: Entry | null;
  after: Entry | null;
}

/** All of a range, some of its files by key, or some edits of one file by index. */
export interface Step {
  range: Range;
  files?: string[];
  edits?: number[];
}
