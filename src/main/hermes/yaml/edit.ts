import { isDeepStrictEqual } from 'node:util';
import {
  type Document,
  isAlias,
  isCollection,
  isMap,
  isScalar,
  isSeq,
  type ParsedNode,
  visit,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import { asObject } from '../json-text';
import { readYaml } from './read';

export type YamlValue = string | boolean | string[];

type Section = YAMLMap.Parsed;
type Entry = Section['items'][number];

/** Text that replaces the range from `start` to `end`. */
interface Splice {
  start: number;
  end: number;
  text: string;
}

const INDENT = '  ';
const BOM = '\ufeff';

/**
 * Sets one value by changing its own characters, or by adding lines, and leaves the rest of the text as it is.
 * Null removes the entry. A key may be the number of an item in a list.
 * A list keeps the items that stay, and gets the new ones at its end.
 * Throws with the reason if the result would not read as the old settings with just that one change.
 */
export function setInYaml(text: string, keys: string[], value: YamlValue | null): string {
  if (text.startsWith(BOM)) return BOM + setInYaml(text.slice(1), keys, value);
  const { document, values } = readYaml(text);
  const editor = new Editor(text, document);
  const edited = (value === null ? editor.removal(keys) : editor.splices(keys, value))
    .sort((a, b) => b.start - a.start)
    .reduce((whole, splice) => whole.slice(0, splice.start) + splice.text + whole.slice(splice.end), text);
  const [changed] = differences(withValue(values, keys, value), readYaml(edited).values);
  if (changed) throw new Error(`${changed.join('.')} would change too`);
  return edited;
}

class Editor {
  readonly #lineEnd: string;

  constructor(
    private readonly text: string,
    private readonly document: Document.Parsed,
  ) {
    this.#lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
  }

  splices(keys: string[], value: YamlValue): Splice[] {
    const root = this.document.contents;
    if (isMap(root)) return this.#set(root, keys, value);
    return [this.#linesAfter(this.text.length, blockLines(keys, inline(value), ''))];
  }

  removal([name, ...inner]: string[], section: ParsedNode | null = this.document.contents): Splice[] {
    if (!isMap(section)) return [];
    const entry = entryOf(section, name);
    if (!entry) return [];
    if (inner.length > 0) return this.removal(inner, entry.value);
    const [start, end] = [entry.key.range[0], this.#endOfEntry(entry)];
    if (!section.flow) return [{ start: start - indentOf(section).length, end: this.#endOfLine(end), text: '' }];
    const index = section.items.indexOf(entry);
    const [previous, next] = [section.items[index - 1], section.items[index + 1]];
    if (next) return [{ start, end: next.key.range[0], text: '' }];
    return [{ start: previous ? this.#endOfEntry(previous) : start, end, text: '' }];
  }

  #set(section: Section, keys: string[], value: YamlValue): Splice[] {
    const [name, ...inner] = keys;
    const entry = entryOf(section, name);
    if (!entry) return [this.#add(section, keys, inline(value))];
    if (isMap(entry.value) && inner.length > 0) return this.#set(entry.value, inner, value);
    const item = isSeq(entry.value) && entry.value.items[Number(inner[0])];
    if (isMap(item) && inner.length > 1) return this.#set(item, inner.slice(1), value);
    if (isSeq(entry.value) && inner.length === 0 && Array.isArray(value))
      return this.#setList(entry, entry.value, value);
    if (isCollection(entry.value)) throw new Error(`${name} holds a list or a section, which would be lost`);
    return [...this.#replace(section, entry, inner, inline(value)), ...this.#keepForAliases(section, entry)];
  }

  #add(section: Section, keys: string[], value: string): Splice {
    if (!section.flow) return this.#linesAfter(this.#endOf(section), blockLines(keys, value, indentOf(section)));
    const afterBrace = section.range[0] + 1;
    return {
      start: afterBrace,
      end: afterBrace,
      text: flowEntry(keys, value) + (section.items.length > 0 ? ', ' : ''),
    };
  }

  #setList(entry: Entry, list: YAMLSeq.Parsed, wanted: string[]): Splice[] {
    const old = list.items.map((item) => String(item.toJS(this.document)));
    const stays = old.map((name) => wanted.includes(name));
    const added = wanted.filter((name) => !old.includes(name)).map(scalar);
    const removals = list.items.flatMap((item, index) => {
      if (stays[index]) return [];
      return list.flow ? this.#removeFromFlow(item, stays[index - 1] === true) : this.#removeLine(item);
    });
    if (list.flow) {
      const lastKept = list.items[stays.lastIndexOf(true)];
      const end = lastKept?.range[1] ?? list.range[0] + 1;
      return [...removals, { start: end, end, text: (lastKept ? ['', ...added] : added).join(', ') }];
    }
    const lines = added.map((item) => `${indentOf(list)}- ${item}`);
    if (lines.length > 0) return [...removals, this.#linesAfter(this.#endOf(list), lines)];
    // With no item left, the key would read as null.
    const end = endOfMarks(entry);
    return wanted.length > 0 ? removals : [...removals, { start: end, end, text: ' []' }];
  }

  /** Takes out the item with the comma after it, or else with the one before it. */
  #removeFromFlow({ range: [start, end] }: ParsedNode, followsKept: boolean): Splice {
    const after = /^\s*,[ \t]*/.exec(this.text.slice(end))?.[0] ?? '';
    const before = after === '' && followsKept ? (/,[ \t]*$/.exec(this.text.slice(0, start))?.[0] ?? '') : '';
    return { start: start - before.length, end: end + after.length, text: '' };
  }

  /** Takes out an item of a block list. A comment on its line stays. */
  #removeLine(item: ParsedNode): Splice {
    const head = this.text.slice(0, item.range[0]);
    const [lead = '', indent = ''] = /( *)-\s+$/.exec(head) ?? [];
    const end = this.#endOf(item);
    const [rest = '', lineEnd] = /^[ \t]*(\r\n?|\n)?/.exec(this.text.slice(end)) ?? [];
    return {
      start: head.length - lead.length,
      end: end + rest.length,
      text: this.text[end + rest.length] === '#' && !lineEnd ? indent : '',
    };
  }

  /** Replaces a scalar or an alias, with its anchor and tag. With `inner` keys, it becomes a section that has them. */
  #replace(section: Section, entry: Entry, inner: string[], value: string): Splice[] {
    const [start, end] = [entry.key.range[1], this.#endOfEntry(entry)];
    const old = entry.value;
    if (inner.length === 0) {
      const isPlain = old && !old.anchor && !old.tag && old.range[1] > old.range[0];
      return [isPlain ? { start: old.range[0], end, text: value } : { start, end, text: `: ${value}` }];
    }
    const merged = isAlias(old) && isMap(old.resolve(this.document)) ? [`<<: *${old.source}`] : [];
    if (section.flow) return [{ start, end, text: `: {${[...merged, flowEntry(inner, value)].join(', ')}}` }];
    const indent = indentOf(section) + INDENT;
    const lines = [...merged.map((line) => indent + line), ...blockLines(inner, value, indent)];
    return [{ start, end, text: ':' }, this.#linesAfter(end, lines)];
  }

  /**
   * Aliases of the old value must go on reading it, and their lines must not change. So the old entry stays, with its
   * anchor, under a merge key, where the new entry overrides it:
   *
   *     provider: &p edge   →   <<: # Keeps the old value for its aliases.
   *                               provider: &p edge
   *                             provider: openai
   */
  #keepForAliases(section: Section, entry: Entry): Splice[] {
    if (!entry.value?.anchor || !this.#hasAlias(entry.value)) return [];
    // Hermes also reads the file with ruamel.yaml, which refuses a second merge key.
    if (section.items.some(({ key }) => this.text.slice(key.range[0], key.range[1]) === '<<'))
      throw new Error(`other settings share its value as *${entry.value.anchor}`);
    const [start] = entry.key.range;
    const old = this.text.slice(start, this.#endOfEntry(entry));
    const newLine = this.#lineEnd + indentOf(section);
    const text = section.flow
      ? `<<: {${old}}, `
      : `<<: # Keeps the old value for its aliases.${newLine}${old.replace(/^|\r\n?|\n/g, `$&${INDENT}`)}${newLine}`;
    return [{ start, end: start, text }];
  }

  #hasAlias(node: ParsedNode): boolean {
    let found = false;
    visit(this.document, { Alias: (_key, alias) => void (found ||= alias.resolve(this.document) === node) });
    return found;
  }

  /** PyYAML counts a block's last line end as part of its text. The library reads the same with and without it. */
  #endsInTextBlock(): boolean {
    let found = false;
    visit(this.document, {
      Scalar: (_key, { type, range }) =>
        void (found ||=
          type?.startsWith('BLOCK') === true &&
          /^.(?!\d?-)/.test(this.text.slice(range?.[0])) &&
          range?.[1] === this.text.length),
    });
    return found;
  }

  /** Where a node's own characters end: before any comment or line end that follows. */
  #endOf(node: ParsedNode): number {
    if (isCollection(node) && !node.flow) {
      const last = node.items.at(-1);
      if (last) return 'key' in last ? this.#endOfEntry(last) : this.#endOf(last);
    }
    const [start, end] = node.range;
    return start + this.text.slice(start, end).replace(/(?:\r\n?|\n)$/, '').length;
  }

  #endOfEntry(entry: Entry): number {
    const { value } = entry;
    return value && value.range[1] > value.range[0] ? this.#endOf(value) : endOfMarks(entry);
  }

  /** Where the line that `position` is on ends, after its line end. */
  #endOfLine(position: number): number {
    const rest = this.text.slice(position);
    return position + (/^.*?(?:\r\n?|\n)/s.exec(rest)?.[0] ?? rest).length;
  }

  /** Adds lines after the one that `position` is on. */
  #linesAfter(position: number, lines: string[]): Splice {
    const start = this.#endOfLine(position);
    const opening = /[^\r\n]$/.test(this.text.slice(0, start).slice(-1)) ? this.#lineEnd : '';
    if (opening && this.#endsInTextBlock())
      throw new Error('its last line needs a line end, which would change that text');
    return { start, end: start, text: opening + lines.map((line) => line + this.#lineEnd).join('') };
  }
}

function entryOf(section: Section, name: string | undefined): Entry | undefined {
  return section.items.findLast(({ key }) => isScalar(key) && String(key.value) === name);
}

/** Where the colon ends, or the anchor or tag that follows it. */
function endOfMarks({ key, srcToken }: Entry): number {
  const lastMark = srcToken?.sep?.findLast(({ type }) => ['map-value-ind', 'anchor', 'tag'].includes(type));
  return lastMark ? lastMark.offset + lastMark.source.length : key.range[1];
}

function indentOf({ srcToken }: Section | YAMLSeq.Parsed): string {
  return ' '.repeat(srcToken?.indent ?? 0);
}

function blockLines(keys: string[], value: string, indent: string): string[] {
  return keys.map(
    (key, depth) => `${indent}${INDENT.repeat(depth)}${scalar(key)}:${depth === keys.length - 1 ? ` ${value}` : ''}`,
  );
}

function flowEntry([key = '', ...inner]: string[], value: string): string {
  return `${scalar(key)}: ${inner.length > 0 ? `{${flowEntry(inner, value)}}` : value}`;
}

function inline(value: YamlValue): string {
  return Array.isArray(value) ? `[${value.map(scalar).join(', ')}]` : scalar(value);
}

/** Only a word that no YAML reader takes for anything but text goes without quotes. */
function scalar(value: string | boolean): string {
  if (typeof value === 'boolean') return String(value);
  if (/^(?!(?:y|n|yes|no|true|false|on|off|null)$)[a-z][\w./-]*$/i.test(value)) return value;
  // JSON leaves these bare, and to PyYAML they are line ends or forbidden.
  const unsafe = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g;
  return JSON.stringify(value).replace(unsafe, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

function withValue(values: unknown, [key, ...inner]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  if (Array.isArray(values))
    return values.map((item: unknown, index) => (String(index) === key ? withValue(item, inner, value) : item));
  const { [key]: old, ...others } = asObject(values) ?? {};
  if (value === null && old === undefined) return values;
  return value === null && inner.length === 0 ? others : { ...others, [key]: withValue(old, inner, value) };
}

/** The keys that lead to each value that differs. */
function differences(a: unknown, b: unknown): string[][] {
  if (isDeepStrictEqual(a, b)) return [];
  const [left, right] = [asObject(a), asObject(b)];
  if (!left || !right) return [[]];
  return Object.keys({ ...left, ...right }).flatMap((key) =>
    differences(left[key], right[key]).map((inner) => [key, ...inner]),
  );
}
