import { useEffect, useRef, useState } from 'react';
import { type Failure, toFailure } from '#shared/failure';
import type { FilePlace, FileView } from '#shared/ipc/files';
import { callFiles } from '../chat/calls';

/** A shell command or a background process can change a file at any time, and nothing reports that. */
const LOOK_MS = 1000;

/** A large file that keeps growing takes at most a fifth of a slow link's time. */
const REST_FACTOR = 4;

export interface FileState {
  /** What was last read stays while a later read fails. */
  file?: FileView;
  failure?: Failure;
}

/** Reads a file at each new request for it, and again whenever it changes while it is shown. */
export function useFile(request: FilePlace, isShown: boolean): FileState {
  const [state, setState] = useState<FileState>({});
  const version = useRef<string>(undefined);
  useEffect(() => {
    if (!isShown) return undefined;
    let wanted = true;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const read = async (): Promise<void> => {
      try {
        const { folder, path } = request;
        const file = await callFiles('files.read', { folder, path, unless: version.current });
        if (!wanted) return;
        if (file) version.current = file.version;
        setState((before) => (file || before.failure ? { file: file ?? before.file } : before));
      } catch (error) {
        if (wanted) setState(({ file }) => ({ file, failure: toFailure(error) }));
      }
    };
    const follow = async (): Promise<void> => {
      const began = performance.now();
      await read();
      const rest = Math.min(Math.max(LOOK_MS, (performance.now() - began) * REST_FACTOR), 10 * LOOK_MS);
      if (wanted) timer = setTimeout(() => void follow(), rest);
    };
    void follow();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [request, isShown]);
  return state;
}
