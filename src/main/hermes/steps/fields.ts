// The view of any tool that has none of its own, and of MCP tools.
import type { Field, StepBlock } from '#shared/transcript/step-view';
import { asObject, asText, type JsonObject, parseJson } from '../json-text';
import { mcpToolOf } from '../tool-call';
import { type Facts, noteBlock, textBlock } from './facts';

const MAX_FIELDS = 300;
const MAX_DEPTH = 4;

/** What Hermes's own tools add to a result for the model's sake. */
const FOR_THE_MODEL = /^(?:success|note|\w*hint|_\w+)$/;

/** Hermes saves an MCP tool's picture or sound, and leaves such a line in its place. */
const MEDIA_LINE = /^MEDIA:(\S.*)$/m;

export function fieldsBlock(value: object, label?: string): StepBlock[] {
  let room = MAX_FIELDS;
  const fieldsOf = (parent: object, depth: number): Field[] =>
    Object.entries(parent).flatMap(([key, child]: [string, unknown]) => {
      if (isBlank(child) || --room < 0) return [];
      const name = Array.isArray(parent) ? String(Number(key) + 1) : key;
      if (typeof child === 'string') return { name, value: child };
      if (typeof child !== 'object' || !child || JSON.isRawJSON(child) || depth === MAX_DEPTH)
        return { name, value: JSON.stringify(child) };
      return { name, value: isWordList(child) ? child.join(', ') : fieldsOf(child, depth + 1) };
    });
  const fields = fieldsOf(value, 1);
  if (fields.length === 0) return [];
  return [
    { type: 'fields', fields, ...(label && { label }) },
    ...noteBlock(room < 0 && `These are the first ${MAX_FIELDS} fields. Raw has them all.`),
  ];
}

function isBlank(value: unknown): boolean {
  return value === undefined || value === null || value === '' || (Array.isArray(value) && value.length === 0);
}

function isWordList(value: object): value is (string | number)[] {
  return Array.isArray(value) && value.every((item) => typeof item === 'number' || /^[^,\n]{1,40}$/.test(asText(item)));
}

export function resultBlocks({ result, text }: Pick<Facts, 'result' | 'text'>): StepBlock[] {
  const entries = Object.entries(result);
  if (entries.length === 0) return valueBlocks(text);
  return fieldsBlock(Object.fromEntries(entries.filter(([key]) => !FOR_THE_MODEL.test(key))), 'Result');
}

/** A text that holds JSON is shown as its fields. */
function valueBlocks(value: unknown): StepBlock[] {
  const parsed = typeof value === 'string' ? parseJson(value) : value;
  const fields = typeof parsed === 'object' && parsed ? fieldsBlock(parsed, 'Result') : [];
  if (fields.length > 0) return fields;
  return textBlock(typeof value === 'string' ? value : JSON.stringify(value), 'Result');
}

export function anyToolView(facts: Facts): StepBlock[] {
  const mcp = mcpToolOf(facts.name);
  return [
    ...(mcp ? fieldsBlock({ Server: mcp.server, Tool: mcp.tool }) : []),
    ...fieldsBlock(facts.args, 'Input'),
    ...(facts.name.startsWith('mcp_') && 'result' in facts.result ? mcpBlocks(facts.result) : resultBlocks(facts)),
  ];
}

function mcpBlocks({ result, structuredContent }: JsonObject): StepBlock[] {
  if (typeof result !== 'string') return valueBlocks(result);
  const pieces = result.split(MEDIA_LINE);
  const words = pieces.flatMap((piece, index) => (index % 2 === 0 && piece.trim()) || []).join('\n');
  // A server that gives fields usually repeats them as its text.
  const structured = parseJson(words) === undefined ? asObject(structuredContent) : undefined;
  return [
    ...valueBlocks(words),
    ...pieces.filter((_piece, index) => index % 2 === 1).map((source) => ({ type: 'picture' as const, source })),
    ...(structured && structured.result !== words ? fieldsBlock(structured, 'Fields') : []),
  ];
}
