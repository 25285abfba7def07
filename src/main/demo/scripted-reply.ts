export interface ScriptedCall {
  name: string;
  args: Record<string, unknown>;
}

/** One answer of the model. A script has one for each round of tool results. */
export interface ScriptedReply {
  reasoning?: string;
  text?: string;
  calls?: ScriptedCall[];
  /** Between pieces of text. */
  pauseMs?: number;
  /** Before the first piece. */
  silenceMs?: number;
  /** The connection drops after the text, with the reply unfinished. */
  breaksOff?: boolean;
  /** Hermes answers this reply with a nudge to verify the edits. The stand-in has to be told so. */
  isNudged?: boolean;
  httpStatus?: number;
  /** The turn fails with these words before it reaches the model. */
  failure?: string;
  /** A later release finds the context full, and compacts it in place before this call. */
  compacts?: boolean;
}
