import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { readConfig, setInConfig } from '#main/hermes/config';
import { saveModel } from '#main/hermes/model-config';
import { setInYaml } from '#main/hermes/yaml/edit';
import { signal, test } from '../../support/unit';

const CONFIG = '.hermes/config.yaml';

/** Every value as Hermes's own parser reads it, by dotted key, in Python's notation so that no type or digit is lost. */
function readByPyYaml(text: string): Record<string, string> {
  const script = `
import json, sys, yaml
def leaves(value, keys):
    if not isinstance(value, dict):
        return {'.'.join(keys): repr(value)}
    return {name: leaf for key, inner in value.items() for name, leaf in leaves(inner, [*keys, str(key)]).items()}
print(json.dumps(leaves(yaml.safe_load(sys.stdin.buffer) or {}, [])))`;
  return JSON.parse(execFileSync('/usr/bin/python3', ['-c', script], { input: text, encoding: 'utf8' }));
}

const TRICKY = `# Mine
terminal:
    cwd: .
mcp_servers:
  srv:
    args: [-y,   srv, .]
    env: {PIN: 0891, MODE: 0755, AT: 12:30, BIG: 1e3, ANSWER: n}
discord: {id: 1234567890123456789, since: 2026-01-02}

tts:
  provider: &speaker edge # free
  speed: 1.50
notes:
  speaker: *speaker
  prompt: >-
    Folded
    text
`;

const AS_SAVED: Record<string, (text: string) => string> = {
  clean: (text) => text,
  'with a BOM': (text) => `\ufeff${text}`,
  'with CRLF': (text) => text.replaceAll('\n', '\r\n'),
  'with CR': (text) => text.replaceAll('\n', '\r'),
  'with no last line end': (text) => text.trimEnd(),
};

test.for(Object.keys(AS_SAVED))('a save changes one value and no other line, %s', async (way, { world, hermes }) => {
  const before = AS_SAVED[way]!(TRICKY);
  world.write(CONFIG, before);
  await setInConfig(hermes, [[['tts', 'provider'], 'openai']], signal);
  const edited = TRICKY.replace(
    'provider: &speaker edge',
    '<<: # Keeps the old value for its aliases.\n    provider: &speaker edge\n  provider: openai',
  );
  expect(world.read(CONFIG)).toBe(AS_SAVED[way]!(edited));
  expect(readByPyYaml(world.read(CONFIG))).toEqual({ ...readByPyYaml(before), 'tts.provider': "'openai'" });
  expect(world.read(`${CONFIG}.petasos-backup`)).toBe(before);
});

test.for([
  ['an empty file', '', 'a:\n  b: new\n'],
  ['only comments', '# c', '# c\na:\n  b: new\n'],
  ['a start mark', '---\nz: 1\n...\n', '---\nz: 1\na:\n  b: new\n...\n'],
  ['a quoted, aligned value', 'a:\n  "b":   \'old\'  # c\n', 'a:\n  "b":   new  # c\n'],
  ['an empty value', 'a:\n  b: # c\n  z: 1\n', 'a:\n  b: new # c\n  z: 1\n'],
  ['a value on its own line', 'a:\n  b:\n    # c\n    old\n  z: 1\n', 'a:\n  b:\n    # c\n    new\n  z: 1\n'],
  ['a block of text', 'a:\n  b: |\n    old\n  z: 1\n', 'a:\n  b: new\n  z: 1\n'],
  ['a tag and an unused anchor', 'a:\n  b: !!int &x 1\n', 'a:\n  b: new\n'],
  ['an alias', 'z: &x old\na:\n  b: *x\n', 'z: &x old\na:\n  b: new\n'],
  ['a repeated key', 'a: {b: 1}\na: {b: 2}\n', 'a: {b: 1}\na: {b: new}\n'],
  ['an empty section', 'a: # c\nz: 1\n', 'a: # c\n  b: new\nz: 1\n'],
  ['a null section at the end', 'a: ~', 'a:\n  b: new\n'],
  ['a deeper indent', 'a:\n    z: 1 # c\n\n# d\nq: 2\n', 'a:\n    z: 1 # c\n    b: new\n\n# d\nq: 2\n'],
  ['a list before', 'a:\n  z:\n  - k: 1\n  # c\nq: 2\n', 'a:\n  z:\n  - k: 1\n  b: new\n  # c\nq: 2\n'],
  ['kept blank lines before', 'a:\n  z: |+\n    t\n\nq: 2\n', 'a:\n  z: |+\n    t\n\n  b: new\nq: 2\n'],
  ['an empty value before', 'a:\n  z:\n# c\nq: 2\n', 'a:\n  z:\n  b: new\n# c\nq: 2\n'],
  ['a trimmed block at the very end', 'z: |-\n  t', 'z: |-\n  t\na:\n  b: new\n'],
  ['empty braces', 'a: {}\n', 'a: {b: new}\n'],
  ['JSON', '{"z": 1.0}', '{a: {b: new}, "z": 1.0}'],
  ['a null section in braces', '{a: null, z: 1}', '{a: {b: new}, z: 1}'],
  ['a merged value', 'z: &x {b: old}\na:\n  <<: *x\n', 'z: &x {b: old}\na:\n  <<: *x\n  b: new\n'],
  ['a section that is an alias', 'z: &x {k: 1}\na: *x\n', 'z: &x {k: 1}\na:\n  <<: *x\n  b: new\n'],
  ['an aliased value in braces', 'a: {b: &x old}\nz: *x\n', 'a: {<<: {b: &x old}, b: new}\nz: *x\n'],
])('a.b is set in place with %s', ([, before, after]) => {
  expect(setInYaml(before!, ['a', 'b'], 'new')).toBe(after);
  const { a: _emptySection, ...others } = readByPyYaml(before!);
  expect(readByPyYaml(after!)).toEqual({ ...others, 'a.b': "'new'" });
});

test('what is typed reaches Hermes as that very text', () => {
  const typed = [
    'no',
    'y',
    'Null',
    '0891',
    '1.5',
    '.',
    '',
    '=',
    '<<',
    '*x',
    'a: b # c',
    '{a, b}',
    'a\nb',
    '\u2028\u0085é',
  ];
  const text = typed.reduce((yaml, word, index) => setInYaml(yaml, [`k${index}`], word), '');
  const script = 'import json, sys, yaml; print(json.dumps(list(yaml.safe_load(sys.stdin.buffer).values())))';
  expect(JSON.parse(execFileSync('/usr/bin/python3', ['-c', script], { input: text, encoding: 'utf8' }))).toEqual(
    typed,
  );
});

test('values are read as they were written', async ({ world, hermes }) => {
  world.write(CONFIG, `${TRICKY}approvals: {mode: off}\n`);
  expect((await readConfig(hermes, signal)).values).toMatchObject({
    mcp_servers: { srv: { args: ['-y', 'srv', '.'], env: { PIN: '0891', ANSWER: 'n' } } },
    discord: { id: '1234567890123456789' },
    approvals: { mode: false },
  });
});

test.for([
  ['a section that another one merges', 'a: &x\n  k: 1\nz:\n  <<: *x\n', 'z.b would change too'],
  ['a section that came by a merge', 'z: &x {a: {k: 1}}\n<<: *x\n', 'a.k would change too'],
  ['a second merge key', 'z: &z {}\na:\n  <<: *z\n  b: &x old\nq: *x\n', 'share its value as *x'],
  ['a list in its place', 'a: [1]\n', 'a holds a list'],
  ['a block of text with no last line end', 'z: |\n  text', 'needs a line end'],
  ['broken YAML', 'a: [oops\n', 'config.yaml could not be read'],
  ['an alias of nothing', 'a: *x\n', 'config.yaml could not be read'],
  ['Latin-1', Buffer.from('z: café\n', 'latin1'), 'not UTF-8'],
  ['UTF-16', Buffer.from('z: 1\n', 'utf16le'), 'not UTF-8'],
  ['more than can be read', `z: 1\n#${'x'.repeat(5e6)}\nq: 2\n`, 'larger than 4 MB'],
] as const)('nothing is written where the file has %s', async ([, before, reason], { world, hermes }) => {
  const path = world.write(CONFIG, before);
  const entries: [string[], string][] = [
    [['first'], 'fine'],
    [['a', 'b'], 'new'],
  ];
  await expect(setInConfig(hermes, entries, signal)).rejects.toThrow(reason);
  expect(readFileSync(path).equals(Buffer.from(before))).toBe(true);
});

test('a file that a package manager owns is left alone', async ({ world, hermes }) => {
  world.write('.hermes/.managed', '');
  await expect(saveModel(hermes, { provider: 'p', model: 'm' }, signal)).rejects.toThrow('package manager');
  expect(existsSync(join(world.home, CONFIG))).toBe(false);
});

test('two saves at once both hold', async ({ world, hermes }) => {
  await Promise.all(['a', 'b'].map((name) => setInConfig(hermes, [[[name], false]], signal)));
  expect(world.read(CONFIG)).toBe('a: false\nb: false\n');
});

test('saving a model keeps comments, and turns a plain name into a section', async ({ world, hermes }) => {
  world.write(CONFIG, 'model: old # mine\npin: 0891\n');
  await saveModel(hermes, { provider: 'openai', model: 'gpt-5.4' }, signal);
  expect(world.read(CONFIG)).toBe('model: # mine\n  provider: openai\n  default: gpt-5.4\npin: 0891\n');
});
