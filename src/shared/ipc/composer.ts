import { z } from 'zod';
import type { UserCommands } from '../slash';
import { call } from './call';
import { inChat } from './chat';

const bytes = z.instanceof(Uint8Array);

export interface IndexState {
  /** Changes when the names in the folder have. */
  version: string;
  /** Whether the folder has more names than are searched. */
  isCut: boolean;
}

export interface FoundFiles {
  /** Best first. A folder ends in a slash. */
  paths: string[];
  /** False until the folder has been read once. */
  isIndexed: boolean;
}

export const composerCalls = {
  /** Also has Hermes look for skills again, which come with the chat's session. */
  'composer.commands': call(inChat).returns<UserCommands>(),
  /** Paths in the chat's folder that start so. A folder ends in a slash. */
  'composer.paths': call(inChat.extend({ start: z.string().max(4096) })).returns<string[]>(),
  /** Reads the names in the chat's folder, and all below it, anew. */
  'composer.indexFiles': call(inChat).returns<IndexState>(),
  /** The paths that fit these letters, among those that were last read. */
  'composer.findFiles': call(inChat.extend({ query: z.string().min(1).max(4096) })).returns<FoundFiles>(),
  /** Gives a JPEG as a data URL of at most `maxChars`. */
  'composer.prepareImage': call(
    z.object({ name: z.string(), bytes, maxChars: z.number().min(10_000) }),
  ).returns<string>(),
  /** Puts a copy on Hermes's host, and gives its path there. */
  'composer.upload': call(z.object({ name: z.string(), bytes })).returns<string>(),
  'composer.compact': call(inChat.extend({ focus: z.string().trim() })),
};
