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

export async function parseCommandFile(bytes: Uint8Array, path: string): Promise<UserCommand | BrokenFile> {
  const [, head, rest = ''] = PARTS.exec(new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n')) ?? [];
  const fields = await readFields(head ?? '');
  const name = fields.get('name')?.toLowerCase();
  const description = fields.get('description');
  const body = rest.trim();
  const broken = (trouble: string): BrokenFile => ({ name, problem: `${path} ${trouble}` });

  if (!isUtf8(bytes) || bytes.includes(0)) return broken('is not UTF-8 text. Save it as UTF-8.');
  if (head === undefined) return broken('does not start with its name and description between two --- lines.');
  if (!name || !NAME.test(name)) return broken('needs a valid name: a letter, then letters, digits or hyphens.');
  if (!description) return broken('needs a description.');
  if (body === '') return broken('has no prompt after its second --- line.');
  return { name, type: 'template', description, hint: fields.get('argumenthint') || null, body };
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
