// A project command as Scarf, another Hermes client, keeps it: `key: value` lines between two `---`, then the prompt.
// The head looks like YAML, but Scarf takes the rest of a line as it stands, as in `description: Review: the change`.

import { isUtf8 } from 'node:buffer';
import type { UserCommand } from '#shared/slash';

const NAME = /^[a-z][a-z0-9-]{0,63}$/;

const PARTS = /^\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n(.*))?$/s;

/** A key, the rest of its line, and the lines below it that are indented further or are blank. */
const FIELD = /^([ \t]*)["']?(\w[\w. -]*?)["']?[ \t]*:(.*)((?:\n(?:\1(?:[ \t]|- ).*)?$)*)/gm;

export interface BrokenFile {
  problem: string;
  /** The name that the file gives itself, if that much could be read. */
  name?: string;
}

export async function commandFromBytes(bytes: Uint8Array, path: string): Promise<UserCommand | BrokenFile> {
  const text = new TextDecoder().decode(bytes);
  const isText = isUtf8(bytes) && !bytes.includes(0);
  const read = isText ? await parseCommandFile(text, path) : `${path} is not UTF-8 text. Save it as UTF-8.`;
  if (typeof read === 'string') return { problem: read, name: (await split(text))?.name };
  return read.body === '' ? { problem: `${path} has no prompt after its second --- line.`, name: read.name } : read;
}

/** Gives the command, or what is wrong with its file. */
export async function parseCommandFile(text: string, path: string): Promise<UserCommand | string> {
  const parts = await split(text);
  if (!parts) return `${path} does not start with its name and description between two --- lines.`;
  const { name, fields, body } = parts;
  const description = fields.get('description');
  if (!name || !NAME.test(name)) return `${path} needs a valid name: a letter, then letters, digits or hyphens.`;
  if (!description) return `${path} needs a description.`;
  return { name, type: 'template', description, hint: fields.get('argumenthint') || null, body };
}

async function split(text: string): Promise<{ name?: string; fields: Map<string, string>; body: string } | null> {
  const [, head, rest = ''] = PARTS.exec(text.replace(/\r\n?/g, '\n')) ?? [];
  if (head === undefined) return null;
  const fields = await readFields(head);
  return { name: fields.get('name')?.toLowerCase(), fields, body: rest.trim() };
}

/** By lower-case key. Only a head in braces, quotes, a value of several lines and the name are read as YAML. */
async function readFields(head: string): Promise<Map<string, string>> {
  const { isMap, isScalar, parseDocument } = await import('yaml');
  const fields = new Map<string, string>();
  if (head.trimStart().startsWith('{')) {
    const { contents } = parseDocument(head, { schema: 'failsafe' });
    for (const { key, value } of isMap(contents) ? contents.items : []) {
      if (isScalar(value)) fields.set(String(key).toLowerCase(), String(value).trim());
    }
    return fields;
  }
  for (const [, , given = '', line = '', below = ''] of head.matchAll(FIELD)) {
    const key = given.toLowerCase();
    const written = (line + below).trim();
    const isYaml = key === 'name' || /^["'|>]/.test(written) || below.trim() !== '';
    const document = isYaml ? parseDocument(`value: ${line}${below}`, { schema: 'failsafe' }) : null;
    const value = document?.errors.length === 0 ? document.get('value') : null;
    fields.set(key, typeof value === 'string' ? value.trim() : written.replace(/\s*\n\s*/g, ' '));
  }
  return fields;
}
