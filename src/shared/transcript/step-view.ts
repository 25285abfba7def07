import type { PlanStep } from '../plan';

export interface Field {
  name: string;
  value: string | Field[];
}

export interface FileMatches {
  path: string;
  lines: { number: number; text: string }[];
  /** Set where the search gave a count and no lines. */
  count?: number;
}

/** Its address comes from the web, and may be anything. */
export interface WebPage {
  url: string;
  title: string;
  text: string;
  error?: string;
}

/** A step opens to a list of these. Every text in them is to be shown as it is. */
export type StepBlock =
  | { type: 'command'; text: string }
  /** What a program printed, with its colour codes. */
  | { type: 'output'; text: string }
  | { type: 'code'; text: string; language?: string; path?: string; firstLine?: number }
  | { type: 'matches'; files: FileMatches[] }
  | { type: 'pages'; pages: WebPage[] }
  /** `source` is a path on Hermes's host, a web address or a data URL. */
  | { type: 'picture'; source: string }
  | { type: 'entries'; label: string; entries: { change: 'added' | 'removed'; text: string }[] }
  | { type: 'plan'; steps: PlanStep[] }
  | { type: 'fields'; label?: string; fields: Field[] }
  | { type: 'text'; label?: string; text: string }
  | { type: 'error'; text: string }
  /** A quiet remark on the block above it. */
  | { type: 'note'; text: string };
