import type { Failure } from '../failure';

export const CALL_CHANNEL = 'petasos:call';
export const PUSH_CHANNEL = 'petasos:push';

/** Electron keeps only the message of a thrown error, so a failure crosses as a value. */
export type Reply<Value = unknown> = { value: Value } | { failure: Failure };

/** All that the preload script gives the page. */
export interface Bridge {
  call<Value>(name: string, args: unknown): Promise<Reply<Value>>;
  /** Where a dropped file lies on this computer. Empty for one that is not on disk. */
  pathOf(file: File): string;
  /** The listener's payload type is the caller's to state: only the main process sends these. */
  listen(name: string, listener: (payload: never) => void): () => void;
}
