import { counted } from '#shared/counted';
import type { FileDiff, ToolKind } from '#shared/transcript/model';
import { proposedDiffs, splitPatch } from './call-diffs';
import { asObject, asText, indented, parseJson, type JsonObject } from './json-text';

export interface CallDescription {
  kind: ToolKind;
  title: string;
  diffs?: FileDiff[];
}

/** What ACP's `tool_call` says of a call. It has no field for the tool's name. */
export interface LiveCall {
  kind?: string | null | undefined;
  title: string;
  /** The text of its content. */
  text?: string | undefined;
  rawInput?: unknown;
}

export interface LiveCallDescription extends CallDescription {
  name?: string;
  /** Indented JSON. */
  args?: string;
}

interface Tool {
  kind: ToolKind;
  /** Hermes's title for a live call, up to 0.20. Named groups are arguments. */
  wire: RegExp;
  /** The same for what follows `<tool>: ` in a later title. */
  preview?: RegExp;
  /** Where the call's content has arguments that the title cuts short. */
  content?: RegExp;
  /** Where the content has no whole argument, but enough for the title. */
  subject?: RegExp;
  title(args: JsonObject): string;
}

function words(...values: unknown[]): string {
  return values.map(asText).filter(Boolean).join(' ');
}

function firstLine(value: unknown): string {
  return asText(value).trim().split('\n', 1).join('').trim();
}

const MEMORY_VERBS = new Map<unknown, string>([
  ['add', 'Remember'],
  ['remove', 'Forget'],
]);

/** Less than Hermes sends of a live call's text, so that its stored call has the same title. */
const SUBJECT_CHARS = 120;

function memoryTitle({ action, content, old_text }: JsonObject): string {
  const verb = MEMORY_VERBS.get(action);
  const subject = firstLine(content ?? old_text).slice(0, SUBJECT_CHARS);
  return subject ? `${verb ?? 'Update memory'}: ${subject}` : 'Update memory';
}

function planTitle({ todos, current }: JsonObject): string {
  const begun = [todos]
    .flat()
    .map(asObject)
    .find((todo) => todo?.status === 'in_progress');
  const subject = firstLine(current ?? begun?.content);
  return subject ? `Plan: ${subject}` : 'Plan';
}

function delegationTitle({ tasks, count, goal }: JsonObject): string {
  const list = typeof tasks === 'string' ? parseJson(tasks) : tasks;
  const size = Array.isArray(list) ? list.length : Number(count ?? 0);
  return size === 0 ? firstLine(goal) : counted(size, 'subagent');
}

const TOOLS = new Map<string, Tool>(
  Object.entries({
    terminal: {
      kind: 'execute',
      wire: /^terminal: (?<command>.*)/s,
      content: /^\$ (?<command>.*)/s,
      title: (args) => asText(args.command),
    },
    execute_code: {
      kind: 'execute',
      wire: /^python(?:: (?<code>.*)| code$)/s,
      preview: /(?<code>.*)/s,
      content: /```python\n(?<code>.*)\n```$/s,
      title: (args) => firstLine(args.code),
    },
    process: {
      kind: 'execute',
      wire: /^process (?<action>\w+)(?:: (?<session_id>.*))?$/s,
      preview: /^(?<action>\w+)(?: (?<session_id>[^\s"]+))?/,
      title: (args) => words('process', args.action, args.session_id),
    },
    delegate_task: {
      kind: 'execute',
      wire: /^delegate(?:: (?<goal>.*)| task$| batch \((?<count>\d+))/s,
      preview: /^(?:(?<count>\d+) (?:parallel )?tasks\b|(?<goal>.*))/s,
      content: /^Delegating task:\n(?<goal>.*)/s,
      title: delegationTitle,
    },
    read_file: {
      kind: 'read',
      wire: /^read: (?<path>.*)/s,
      preview: /^(?<path>.*?)(?: L\d+(?:-\d+)?)?$/s,
      title: (args) => asText(args.path),
    },
    write_file: {
      kind: 'edit',
      wire: /^write: (?<path>.*)/s,
      preview: /(?<path>.*)/s,
      title: (args) => asText(args.path),
    },
    patch: {
      kind: 'edit',
      wire: /^patch \((?<mode>\w+)\): (?:\?$|(?<path>.*))/s,
      preview: /(?<path>.*)/s,
      title: (args) =>
        asText(args.path) ||
        splitPatch(asText(args.patch))
          .map((diff) => diff.path)
          .join(', '),
    },
    search_files: {
      kind: 'search',
      wire: /^search: (?<pattern>.*)/s,
      preview: /(?<pattern>.*)/s,
      title: (args) => asText(args.pattern),
    },
    session_search: {
      kind: 'search',
      wire: /^(?:session search: (?<query>.*)|recent sessions$)/s,
      preview: /"(?<query>.*)"$/s,
      title: (args) => asText(args.query).trim(),
    },
    web_search: {
      kind: 'fetch',
      wire: /^web search: (?<query>.*)/s,
      preview: /(?<query>.*)/s,
      title: (args) => asText(args.query),
    },
    web_extract: {
      kind: 'fetch',
      wire: /^(?:extract: (?<urls>.*)|web extract$)/s,
      preview: /(?<urls>.*)/s,
      title: ({ urls }) =>
        Array.isArray(urls) ? words(urls[0], urls.length > 1 && `(+${urls.length - 1})`) : asText(urls),
    },
    browser_navigate: {
      kind: 'browser',
      wire: /^navigate: (?<url>.*)/s,
      preview: /(?<url>.*)/s,
      title: (args) => asText(args.url),
    },
    browser_snapshot: { kind: 'browser', wire: /^browser snapshot$/, title: () => '' },
    browser_get_images: { kind: 'browser', wire: /^browser images$/, title: () => '' },
    browser_vision: { kind: 'browser', wire: /^browser vision: /, title: ({ question }) => firstLine(question) },
    vision_analyze: { kind: 'read', wire: /^analyze image: /, title: () => 'analyze image' },
    image_generate: { kind: 'other', wire: /^generate image\b/, title: () => 'generate image' },
    todo: { kind: 'other', wire: /^todo \(/, subject: /^- in_progress: (?<current>.*)/m, title: planTitle },
    memory: {
      kind: 'other',
      wire: /^memory (?<action>\w+): /,
      content:
        /^Memory (?<action>\w+) \((?<target>\w+)\)\nPreview: (?:(?<=^Memory remove.*)(?<old_text>.*)|(?<content>.*))/s,
      title: memoryTitle,
    },
    cronjob: {
      kind: 'other',
      wire: /^cron (?<action>\w+)/,
      preview: /^(?<action>\w+)/,
      title: (args) => words('cron', args.action ?? 'manage'),
    },
    skills_list: { kind: 'read', wire: /^skills list\b/, title: () => '' },
    skill_view: {
      kind: 'read',
      wire: /^skill view \((?<name>[^/]*).*\)$/s,
      preview: /^(?<name>\S+)/,
      title: skillTitle,
    },
    skill_manage: { kind: 'edit', wire: /^skill \w+: (?<name>[^/]*)/, preview: /^(?<name>\S+)/, title: skillTitle },
  } satisfies Record<string, Tool>),
);

/** The later name of a tool, and its name in `TOOLS`. */
const RENAMED = new Map([
  ['todo_list', 'todo'],
  ['process_manage', 'process'],
  ['cronjob_manage', 'cronjob'],
]);

export function usualName(name: string): string {
  return RENAMED.get(name) ?? name;
}

function toolNamed(name: string): Tool | undefined {
  return TOOLS.get(usualName(name));
}

/** Earlier releases join the two with one underscore, which does not tell where the server's name ends. */
export function mcpToolOf(name: string): { server: string; tool: string } | undefined {
  const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(name) ?? [];
  return server && tool ? { server, tool } : undefined;
}

/** From 0.20 the model reaches MCP tools through `tool_call`, and the row has that name. The wire has the tool's own. */
export function unwrapCall(name: string, args: unknown): { name: string; args: unknown } {
  const inner = name === 'tool_call' ? asObject(args) : undefined;
  return typeof inner?.name === 'string' ? { name: inner.name, args: inner.arguments } : { name, args };
}

/** Ends the arguments of a stored call that are too long to be read whole. */
export const CUT_ARGUMENTS = '\n\n[Cut: ';

/** The arguments that a call's tool got, from the call's `args`. */
export function argumentsOf(name: string, text = ''): JsonObject {
  const given = parseJson(text.split(CUT_ARGUMENTS, 1).join(''));
  const inner = unwrapCall('tool_call', given);
  return toObject(inner.name === name ? inner.args : given);
}

function toObject(args: unknown): JsonObject {
  return asObject(typeof args === 'string' ? parseJson(args) : args) ?? {};
}

/** For a tool that has no title of its own. */
function plainTitle(name: string, { ref, key, direction }: JsonObject): string {
  const mcp = mcpToolOf(name);
  if (mcp) return `${mcp.server}: ${mcp.tool}`;
  const action = name.replace(/^browser_/, '').replaceAll('_', ' ');
  return name.startsWith('browser_') ? words(action, ref, key, direction) : action;
}

function skillTitle(args: JsonObject): string {
  return words('skill', asText(args.name).split('/', 1)[0]);
}

/** `args` is the arguments as an object, or as the JSON text that the model wrote. */
export function describeCall(name: string, args: unknown): CallDescription {
  const values = toObject(args);
  const tool = toolNamed(name);
  const diffs = proposedDiffs(name, values);
  return {
    kind: tool?.kind ?? (name.startsWith('browser_') ? 'browser' : 'other'),
    title: tool?.title(values) || plainTitle(name, values),
    ...(diffs.length > 0 && { diffs }),
  };
}

export function describeLiveCall({ kind, title, text = '', rawInput }: LiveCall): LiveCallDescription {
  const { name, inTitle, preview } = readTitle(title);
  const wireKind = WIRE_KINDS.find((candidate) => candidate === kind) ?? 'other';
  if (name === undefined) return { kind: wireKind, title };

  const tool = toolNamed(name);
  const whole = asObject(rawInput) ?? asObject(parseJson(text));
  const fromContent = tool?.content?.exec(text)?.groups;
  const args = whole ?? (fromContent && { ...fromContent });
  const described = describeCall(name, args ?? { ...inTitle, ...tool?.subject?.exec(text)?.groups });
  // With no arguments to show, only the preview says what an unknown tool acts on.
  const isPreviewAll = preview !== undefined && !tool && !args;
  return {
    ...described,
    ...(isPreviewAll && { title: `${described.title}: ${preview}` }),
    ...(isPreviewAll && described.kind === 'other' && { kind: wireKind }),
    name,
    ...(args && { args: indented(args) }),
  };
}

/** A title is a tool's own wording, its bare name, or `<tool>: <preview>`. `inTitle` has the arguments that it gives. */
function readTitle(title: string): { name?: string; inTitle: JsonObject; preview?: string } {
  const worded = [...TOOLS].find(([, tool]) => tool.wire.test(title));
  if (worded) return { name: worded[0], inTitle: { ...worded[1].wire.exec(title)?.groups } };
  if (/^[\w.-]+$/.test(title)) return { name: title, inTitle: {} };
  const [, name, preview] = /^([a-z][\w.-]*): (.+)/s.exec(title) ?? [];
  if (name === undefined || preview === undefined) return { inTitle: {} };
  return { name, preview, inTitle: { ...toolNamed(name)?.preview?.exec(preview)?.groups } };
}

const WIRE_KINDS: ToolKind[] = ['read', 'edit', 'execute', 'fetch', 'search'];
