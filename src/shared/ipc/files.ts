import { z } from 'zod';
import { call } from './call';

const path = z.string().min(1).max(4096);

/** Where a relative path starts. Null stands for the home folder. */
const folder = path.nullable();

const place = z.object({ folder, path });

export type FilePlace = z.infer<typeof place>;

export interface FolderListing {
  path: string;
  parent: string | null;
  folders: { name: string; path: string }[];
}

export type FileContent =
  | { type: 'text'; text: string; isUtf8: boolean }
  /** An SVG also has its text. */
  | { type: 'image'; url: string; text?: string }
  | { type: 'too-large'; limit: number }
  /** On another computer, which has not been contacted. */
  | { type: 'share'; machine: string; root: string }
  /** `special` is a pipe, a socket or a device. */
  | { type: 'binary' | 'missing' | 'folder' | 'special' };

export interface FileView {
  /** Absolute. */
  path: string;
  /** The folder that it lies in. */
  folder: string;
  size: number;
  /** Changes when the file does. */
  version: string;
  content: FileContent;
}

/** Paths are on the window's own host. Images come as data URLs. */
export const fileCalls = {
  'files.loadWebImage': call(z.url({ protocol: /^https?$/ })).returns<string>(),
  /** For each path, a value that changes when its file does, or null where there is no file. */
  'files.versions': call(z.object({ folder, paths: z.array(path) })).returns<(string | null)[]>(),
  /** Null where the file still has the version that the page has. */
  'files.read': call(place.extend({ unless: z.string().optional() })).returns<FileView | null>(),
  /** The user has agreed to contact the computer that has this share. It holds for the window. */
  'files.allowShare': call(path),
  /** Null for a file that is there and is no image. For one on another computer, that computer's name. */
  'files.preview': call(place).returns<string | { machine: string } | null>(),
  /** Asks where, and gives that place. */
  'files.save': call(place).returns<string | null>(),
  'files.openInEditor': call(place.extend({ line: z.int().positive().optional() })),
  'files.showInFolder': call(place),
  'files.listFolder': call(path).returns<FolderListing>(),
  'files.branch': call(path).returns<string | null>(),
};
