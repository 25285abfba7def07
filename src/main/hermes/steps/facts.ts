import type { StepBlock } from '#shared/transcript/step-view';
import type { JsonObject } from '../json-text';

/** What is known of a call, from its row or from the wire. */
export interface Facts {
  name: string;
  /** Has the main argument of a live call whose arguments Hermes has not sent. */
  title: string;
  args: JsonObject;
  /** The result's main text. Absent while there is no result, and where the call failed with only an error. */
  text?: string | undefined;
  /** The result's fields. Empty where it is no JSON object, as when it was reworded or cut. */
  result: JsonObject;
}

export type View = (facts: Facts) => StepBlock[];

/** No block for a blank text. */
export function textBlock(text: string | undefined, label?: string): StepBlock[] {
  return text?.trim() ? [{ type: 'text', text, ...(label && { label }) }] : [];
}

export function noteBlock(text: string | false): StepBlock[] {
  return text ? [{ type: 'note', text }] : [];
}
