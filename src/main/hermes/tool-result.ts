import { z } from 'zod';
import type { FileDiff } from '#shared/transcript/model';
import { asObject, asText, indented, parseJson, type JsonObject } from './json-text';

export interface ToolResult {
  /** Absent where the text does not tell. */
  status?: 'done' | 'failed' | 'denied' | 'expired' | 'stopped';
  exitCode?: number;
  output: string;
  diffs?: FileDiff[];
  /** What the user said with /steer, which Hermes appends to a result. */
  guidance?: string[];
  /** The call started a subagent or a process that goes on after it. */
  background?: boolean;
}

export interface StoredResult extends ToolResult {
  /** The text of its row. */
  raw: string;
}

/** How a steer begins: up to 0.16, and from 0.17. */
export const GUIDANCE_MARKERS = ['\n\nUser guidance: ', '\n\n[OUT-OF-BAND USER MESSAGE'] as const;

const GUIDANCE_START = /\n\n(?:User guidance: |\[OUT-OF-BAND USER MESSAGE[^\]\n]*\]\n)/;
const GUIDANCE_END = /\n\[\/OUT-OF-BAND USER MESSAGE\]\s*$/;
const DENIED = /^(?:BLOCKED: (?:User denied|(?:Command|Action|execute_code script) denied)|Edit approval denied by)/;
const UNANSWERED = /^BLOCKED: [\w ]+ timed out without user response/;
const CANCELLED = /^\[?Tool execution (?:cancelled|skipped)/;
const INTERRUPTED_EXIT = 130;

/** Hermes wraps what web, browser and MCP tools return in a tag and a warning to the model, each text part by itself. */
const WRAPPER_START = /^<untrusted_tool_result source="[^"\n]*">\n[^\n]*\n\n/;
const WRAPPER_TAGS = new RegExp(`${WRAPPER_START.source}|\\n</untrusted_tool_result>`, 'gm');

const failedPages = z
  .array(z.object({ url: z.string(), error: z.string().min(1), content: z.literal('').nullish() }))
  .min(1);

/** Reads a result as Hermes stores it, or as any release words it on the wire. */
export function readResult(text: string): ToolResult {
  const { body, guidance } = splitGuidance(text);
  return { ...readBody(body), ...(guidance.length > 0 && { guidance }) };
}

/** The lines that Hermes puts where it shortens a text, a list, an object, a search or a skill for the wire. */
const CUT_MARKS = [
  /^\.\.\. \(\d+ chars total, truncated\)$/m,
  /^ *(?:- )?\.\.\. (?:\d+ more (?:items|fields|process\(es\))|more fields truncated)$/m,
  /^Results truncated\. Narrow the search/m,
  /^_Full skill content is available to the agent but hidden here/m,
];

/** Lists that Hermes cuts with no mark, after this many entries. Their first line has the full count. */
const SILENTLY_CUT_LISTS = [
  { count: /^Web results: (\d+)\n/, shown: 10 },
  { count: /^Images found: (\d+)\n/, shown: 12 },
];

/**
 * Whether Hermes shortened a live call's `output` for ACP, so that its row has more. A command that prints one of the
 * marks itself costs only a needless read.
 */
export function isCutOnWire(output: string): boolean {
  return (
    CUT_MARKS.some((mark) => mark.test(output)) ||
    SILENTLY_CUT_LISTS.some(({ count, shown }) => Number(count.exec(output)?.[1]) > shown)
  );
}

export function splitGuidance(text: string): { body: string; guidance: string[] } {
  const [body = '', ...steers] = text.split(GUIDANCE_START);
  return { body, guidance: steers.map((steer) => steer.replace(GUIDANCE_END, '')) };
}

/**
 * Reads a result of which only the two ends are at hand; its output is the head. Within a JSON string every quote is
 * escaped, so what a command printed cannot pass for a field.
 */
export function readResultEnds(head: string, tail: string): ToolResult {
  if (!head.startsWith('{"')) return readBody(head);
  const closing = /[^\\]("(?:exit_code|error)": (?:"(?:[^"\\]|\\.)*"|[^{}"]|\{[^{}]*\})*\})(?:\n\n.*)?$/s;
  const last = closing.exec(splitGuidance(tail).body)?.[1];
  return readFields({ ...leadingFields(head), ...(last && asObject(parseJson(`{${last}`))) }, head);
}

/** The plain fields that a cut JSON object starts with, the last of them as far as it goes. */
function leadingFields(head: string): JsonObject {
  const field = /[{,]\s*"(\w+)": ?(?:"([^"\\]*(?:\\(?:u\w{4}|[^u])[^"\\]*)*)"?|([\w.-]+))/gy;
  return Object.fromEntries(
    [...head.matchAll(field)].map(([, key = '', text, scalar]) => [key, parseJson(scalar ?? `"${text}"`)]),
  );
}

function readBody(body: string): ToolResult {
  if (!WRAPPER_START.test(body)) return readUnwrapped(body);
  const inner = body.replace(WRAPPER_TAGS, '');
  const result = readUnwrapped(inner);
  if (result.status || !inner.startsWith('{')) return result;
  // A long result is cut in the middle of its JSON, whose first fields still tell whether it failed.
  const { success, error } = leadingFields(inner);
  return success === false || error ? { status: 'failed', output: inner } : result;
}

/** The fields of a result, or none where it is no whole JSON object. */
export function resultFields(text: string): JsonObject {
  const { body } = splitGuidance(text);
  return asObject(leadingJson(WRAPPER_START.test(body) ? body.replace(WRAPPER_TAGS, '') : body)) ?? {};
}

/** Hermes may put a hint for the model behind the JSON, after an empty line. */
function leadingJson(body: string): unknown {
  return parseJson(body) ?? (body.startsWith('{') ? parseJson(body.split('\n\n', 1).join('')) : undefined);
}

function readUnwrapped(body: string): ToolResult {
  const value = leadingJson(body);
  const fields = asObject(value);
  if (fields) return readFields({ ...pageErrors(fields), ...fields });
  if (Array.isArray(value)) return { status: 'done', output: indented(value) };
  return readWording(body);
}

/** `web_extract` reports an error for each page and none for the call, also when it could fetch no page at all. */
function pageErrors({ results }: JsonObject): { error?: string } {
  const pages = failedPages.safeParse(results).data;
  return pages ? { error: pages.map(({ url, error }) => `${url}: ${error}`).join('\n') } : {};
}

function readFields(fields: JsonObject, raw?: string): ToolResult {
  const error = asText(fields.error);
  const printed = [fields.output, fields.content, fields.diff].find((value) => typeof value === 'string');
  // A script's output ends with its traceback, which is also its error.
  const texts = printed?.trimEnd().endsWith(error.trim()) ? [printed] : [printed, error];
  const output = printed === undefined && !error ? (raw ?? indented(fields)) : texts.filter(Boolean).join('\n');
  if (DENIED.test(error)) return { status: 'denied', output };
  if (UNANSWERED.test(error)) return { status: 'expired', output };

  const code = fields.exit_code ?? fields.returncode;
  // -1 stands for a command that never ran.
  const exitCode = typeof code === 'number' && code !== -1 ? code : undefined;
  const interrupted = exitCode === INTERRUPTED_EXIT && /\[Command interrupted[^\]]*\]\s*$/.test(output);
  if (interrupted || CANCELLED.test(error) || fields.status === 'interrupted') return { status: 'stopped', output };

  const failed =
    fields.success === false ||
    fields.ok === false ||
    (typeof code === 'number' && code !== 0) ||
    (Boolean(fields.error) && !fields.content);
  const diffs = splitUnifiedDiff(asText(fields.diff));
  const background = fields.status === 'dispatched' || fields.output === 'Background process started';
  return {
    status: failed ? 'failed' : 'done',
    ...(exitCode !== undefined && { exitCode }),
    output,
    ...(diffs.length > 0 && { diffs }),
    ...(background && { background }),
  };
}

/** From 0.13, Hermes rewords a result for the wire. This recovers the fields that it was made from. */
function readWording(text: string): ToolResult {
  if (CANCELLED.test(text)) return { status: 'stopped', output: text };
  if (/^(?:Error executing tool|Tool '[^'\n]*' does not exist\.)/.test(text)) return { status: 'failed', output: text };

  const fields =
    /^(?:\w+|(?:Web|Skill|Session) \w+) failed(?: for [^\n]*?)?: (?<error>.*)/s.exec(text) ??
    /^Read [^\n]*\n\n(?<fence>`{3,})\n(?<content>.*?)(?:\n\k<fence>)?$/s.exec(text) ??
    /^(?:Exit code: (?<code>-?\d+)|Execution complete)(?:\n\nOutput:\n(?<output>.*?))?(?:\n\nError:\n(?<error>.*))?$/s.exec(
      text,
    );
  if (fields?.groups) {
    const { code, ...rest } = fields.groups;
    return readFields({ output: rest.content ?? '', ...definedOnly(rest), ...(code && { exit_code: Number(code) }) });
  }
  if (text.startsWith('terminal result\n')) return readTerminalWording(text);
  return { output: text, ...(/^(?:delegate_task result\n.*)?- \*\*status:\*\* dispatched/s.test(text) && DISPATCHED) };
}

const DISPATCHED = { status: 'done', background: true } as const;

function definedOnly(groups: Record<string, string | undefined>): JsonObject {
  return Object.fromEntries(Object.entries(groups).filter(([, value]) => value !== undefined));
}

function readTerminalWording(text: string): ToolResult {
  // The exit code follows the output, so the last such line is Hermes's and any before it are the command's.
  const exit = [...text.matchAll(/\n- \*\*exit_code:\*\* (-?\d+)/g)].at(-1);
  const printed = /\n- \*\*output:\*\* (.*)/s.exec(text.slice(0, exit?.index))?.[1] ?? '';
  const output = printed.replace(/(?<=^Background process started)\n- \*\*.*/s, '');
  return exit ? readFields({ output, exit_code: Number(exit[1]) }) : { output };
}

function splitUnifiedDiff(diff: string): FileDiff[] {
  return diff.split(/^(?=--- .*\n\+\+\+ )/m).flatMap((patch) => {
    const [, before, after] = /^--- (?:a\/)?(.*)\n\+\+\+ (?:b\/)?(.*)/.exec(patch) ?? [];
    const path = after === '/dev/null' ? before : after;
    return path ? [{ path, patch: before === '/dev/null' ? withHunkStart(patch) : patch }] : [];
  });
}

/** Hermes leaves the `@@` line out of the diff of a file that a patch adds. */
function withHunkStart(patch: string): string {
  const added = (patch.match(/^\+/gm)?.length ?? 1) - 1;
  return patch.replace(/^(--- .*\n\+\+\+ .*\n)(?=\+)/, `$1@@ -0,0 +1,${added} @@\n`);
}
