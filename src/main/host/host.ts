import type { Readable, Writable } from 'node:stream';
import type { Platform } from '#shared/platform';
import type { Occupant, Replacement } from './tree';

/**
 * A place where programs run and files lie. Nothing above this seam knows whether it is this computer.
 *
 * Paths are absolute and in the host's own style. A call rejects with a `FailureError` (`not-found`, `no-access`,
 * `database`, `timeout`, `connection`, ...), or with the signal's reason once that is aborted.
 */
export interface Host {
  facts(signal: AbortSignal): Promise<HostFacts>;
  /** Resolves once the program runs. The signal covers only the start; `end` stops the program. */
  spawn(command: Command, signal: AbortSignal): Promise<HostProcess>;
  openTerminal(command: Command, size: TerminalSize, signal: AbortSignal): Promise<HostTerminal>;
  /** Runs the statements on one snapshot of a SQLite file, read-only, and gives the rows of each. */
  query(database: string, statements: Statement[], signal: AbortSignal, lane?: QueryLane): Promise<Row[][]>;
  /** Follows links. Null stands for a path where nothing is. */
  stat(paths: string[], signal: AbortSignal): Promise<(FileInfo | null)[]>;
  /** Reads at most `maxBytes` from the start of the file. */
  readFile(path: string, maxBytes: number, signal: AbortSignal): Promise<Uint8Array>;
  /** Replaces the file in one step, through links, keeping its mode. New files and folders are owner-only. */
  writeFile(path: string, bytes: Uint8Array, signal: AbortSignal): Promise<void>;
  /** Removes a file. It is no failure if there is none. */
  removeFile(path: string, signal: AbortSignal): Promise<void>;
  /** Removes a folder with all in it, and follows no link. It is no failure if there is none. */
  removeFolder(path: string, signal: AbortSignal): Promise<void>;
  /** A link has the type of its target, or `other` where `mayFollow` forbids a look at that. A server follows all. */
  list(folder: string, signal: AbortSignal, mayFollow?: (link: string) => Promise<boolean>): Promise<FolderEntry[]>;
  /** The target of a link as it is written there, or null for anything else. Only this computer has it. */
  readLink?(path: string): Promise<string | null>;
  /**
   * Tells what is at each key below the folder, or in its way, and follows no link. That is the file itself, or what
   * stands where a folder above it would be, or for a folder the first file in it that is not among the keys.
   */
  examine(folder: string, keys: string[], signal: AbortSignal): Promise<(Occupant | null)[]>;
  /**
   * Makes the replacements in order, each in one step and never through a link, and removes the folders that they
   * leave empty. It stops at a path that is not at `from`, and gives how many are done. `source` runs on the host and
   * answers a line that names a blob with a line that has its size, its bytes and a line end.
   */
  replaceFiles(folder: string, replacements: Replacement[], source: Command, signal: AbortSignal): Promise<number>;
  /**
   * Describes many paths, and a link as itself. Null stands for a path where nothing is.
   * A key is the bytes of a path, one to a character. It starts in `folder` unless it is absolute.
   */
  lstat(folder: string, keys: string[], signal: AbortSignal): Promise<(PathInfo | null)[]>;
  /**
   * Gives up to `max` names in each of many folders, as keys. A folder's name ends in `/`, and a link's never does.
   * Null stands for a folder that cannot be listed or entered.
   */
  listNames(folder: string, keys: string[], max: number, signal: AbortSignal): Promise<(string[] | null)[]>;
  /** Gives the first bytes of many files, one to a character. Null stands for a link, or a file that cannot be read. */
  readStarts(folder: string, keys: string[], maxBytes: number, signal: AbortSignal): Promise<(string | null)[]>;
  /**
   * Names the daemons that outlive whichever program started them, with all below them. A daemon leads a session of
   * its own (except on Windows, which has none) and its command line, with spaces between the words, matches `pattern`.
   * JavaScript, Python and awk all read the pattern, so it keeps to what they share. Call this before the first use.
   */
  spareDaemons(pattern: string): void;
  /** Ends all that this host started. */
  close(): Promise<void>;
}

export interface HostFacts {
  platform: Platform;
  home: string;
  /** What a child process gets. */
  env: Record<string, string>;
}

export interface Command {
  /** The program and its arguments. No shell reads them, and the program is never looked for in `cwd`. */
  argv: string[];
  /** For cmd.exe: the arguments are quoted already, and are only joined by spaces. */
  verbatim?: boolean;
  /** The user says what this program runs, as in a shell. So it may search `cwd` for that, as in any terminal. */
  usersOwn?: boolean;
  cwd?: string;
  /** Added to the host's environment. */
  env?: Record<string, string>;
  /** Names that are taken out of the host's environment before `env` is added. */
  unset?: string[];
  /** Run under a relay where the host has one, so that the program outlives a broken link. */
  lasting?: boolean;
}

export interface Exit {
  code: number | null;
  signal: string | null;
}

export interface HostProcess {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  /** Never rejects. Settles once the program is gone and its output has ended. */
  exited: Promise<Exit>;
  /** Ends the program and its children, by force if they do not go, and resolves when they are gone. */
  end(): Promise<void>;
  /** Present if the program runs under a relay. */
  relay?: ProcessRelay;
}

export interface ProcessRelay {
  /** Names the program in the list of running agents. */
  label(text: string): void;
  /** The program counts as working from this JSON-RPC request until its response. Null once that has been read. */
  awaitAnswer(jsonRpcId: string | number | null): void;
  /** How long ago the server got the output that was read last. 0 if it is live. */
  delayMs(): number;
  /** Leaves a running turn to finish, and ends an idle program. `end` then does nothing. */
  detach(): void;
}

export interface TerminalSize {
  columns: number;
  rows: number;
}

export interface HostTerminal {
  /** Bytes. While nothing reads them, the program is held back. */
  output: Readable;
  write(input: string): void;
  resize(size: TerminalSize): void;
  exited: Promise<Exit>;
  end(): Promise<void>;
}

export type SqlValue = string | number | Uint8Array | null;

export type Row = Record<string, SqlValue>;

export interface Statement {
  sql: string;
  /** Values for the `?` marks. A whole number binds as an integer. */
  params?: SqlValue[];
}

/** Work in the `scan` lane, such as a search, never holds up a `page` read, which is the default. */
export type QueryLane = 'page' | 'scan';

export interface FileInfo {
  type: 'file' | 'folder' | 'other';
  size: number;
  modifiedMs: number;
  executable: boolean;
  /** The path with every link resolved. */
  realPath: string;
}

export interface PathInfo {
  /** The type and the permission bits. 0 if the system refused to tell. */
  mode: number;
  size: number;
  inode: number;
  modifiedMs: number;
  /** The ctime, which any change moves and no program can set. */
  changedMs: number;
  /** How old the ctime was, by the host's clock, when the host answered. */
  ageMs: number;
}

export interface FolderEntry {
  name: string;
  type: FileInfo['type'];
}
