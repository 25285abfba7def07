import { z } from 'zod';
import { call } from './call';

const path = z.string().min(1).max(4096);

export interface FolderListing {
  path: string;
  parent: string | null;
  folders: { name: string; path: string }[];
}

/** Paths are on the window's own host. Images come as data URLs. */
export const fileCalls = {
  'files.loadWebImage': call(z.url({ protocol: /^https?$/ })).returns<string>(),
  /** Null for a file that is there and is no image. */
  'files.preview': call(path).returns<string | null>(),
  /** Asks where, and gives that place. */
  'files.save': call(path).returns<string | null>(),
  'files.listFolder': call(path).returns<FolderListing>(),
  'files.branch': call(path).returns<string | null>(),
};
