import { z } from 'zod';
import type { Failure } from '../failure';
import type { StepBlock } from '../transcript/step-view';
import { call } from './call';
import { inChat } from './chat';

const resultRef = z.object({ row: z.number().int(), callId: z.string(), bytes: z.number() });

/** What the window has of a call. */
const step = z.object({
  kind: z.string(),
  title: z.string(),
  status: z.string(),
  name: z.string().optional(),
  args: z.string().optional(),
  output: z.string().optional(),
  liveOutput: z.string().optional(),
  result: resultRef.optional(),
});

export type Step = z.infer<typeof step>;

export interface OpenedStep {
  blocks: StepBlock[];
  /** Why the stored result could not be read. The blocks then have only what was known without it. */
  failure?: Failure;
}

export const stepCalls = {
  /** A view repeats most of its call's result, so it is made when the step is opened, and is not kept. */
  'steps.open': call(inChat.extend({ step })).returns<OpenedStep>(),
  /** The result as Hermes stored it. Null if Hermes has rewritten its rows, after which the call points to a new one. */
  'steps.rawResult': call(inChat.extend({ ref: resultRef })).returns<string | null>(),
};
