import { type Document, parseDocument, type ScalarTag } from 'yaml';
import { asObject, type JsonObject } from '../json-text';

/** PyYAML's booleans. YAML 1.1 itself, and so the library, would also take `y` and `n`. */
const BOOLEAN: ScalarTag = {
  tag: 'tag:yaml.org,2002:bool',
  default: true,
  test: /^(?:[Yy]es|YES|[Nn]o|NO|[Tt]rue|TRUE|[Ff]alse|FALSE|[Oo]n|ON|[Oo]ff|OFF)$/,
  resolve: (word) => /^(?:yes|true|on)$/i.test(word),
};

/**
 * Reads settings as Hermes's PyYAML does: with merge keys, and the last of two equal keys wins. Numbers and dates stay
 * text, because the library would read `.`, `0891` and long ids as other values than PyYAML. Throws with the reason.
 */
export function readYaml(text: string): { document: Document.Parsed; values: JsonObject } {
  // A lone CR becomes LF, which keeps every offset valid for `text`.
  const document = parseDocument(text.replace(/\r(?!\n)/g, '\n'), {
    schema: 'failsafe',
    customTags: ['null', BOOLEAN],
    merge: true,
    uniqueKeys: false,
    keepSourceTokens: true,
    logLevel: 'error',
  });
  const [error] = document.errors;
  if (error) throw new Error(error.message.replace(/:?\n.*/s, ''));
  const values = asObject(document.toJS() ?? {});
  if (!values) throw new Error('it is not a list of settings');
  return { document, values };
}
