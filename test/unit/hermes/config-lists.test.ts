import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { setInYaml } from '#main/hermes/yaml/edit';

const AS_SAVED = [
  (text: string) => text,
  (text: string) => `\ufeff${text}`,
  (text: string) => text.replaceAll('\n', '\r\n'),
  (text: string) => text.replaceAll('\n', '\r'),
];

function loadByPyYaml(input: string): object {
  const script = 'import json, sys, yaml; print(json.dumps(yaml.safe_load(sys.stdin.buffer)))';
  return JSON.parse(execFileSync('/usr/bin/python3', ['-c', script], { input, encoding: 'utf8' }));
}

test.for<[string, string, string[], string]>([
  ['no list', 'z: 1\n', ['x', 'no'], 'z: 1\na: [x, "no"]\n'],
  ['one name in place of a list', 'a: x # c\n', ['x', 'w'], 'a: [x, w] # c\n'],
  ['an empty list', 'a: [] # c\n', ['x'], 'a: [x] # c\n'],
  ['a flow list that grows', 'a: [ "x" ]\n', ['x', 'w'], 'a: [ "x", w ]\n'],
  ['a flow list that loses its first', 'a: [x, w]\n', ['w'], 'a: [w]\n'],
  ['a flow list that loses its last', 'a: [x, w]\n', ['x'], 'a: [x]\n'],
  ['a flow list with a name twice', 'a: [x, x]\n', [], 'a: []\n'],
  ['a flow list with comments', 'a: [\n  x, # c\n  w # d\n ]\n', ['x'], 'a: [\n  x, # c\n   # d\n ]\n'],
  ['a block list that grows', 'a:\n- x # c\nz: 1\n', ['x', 'w'], 'a:\n- x # c\n- w\nz: 1\n'],
  ['a block list that shrinks', 'a:\n  - x\n  # c\n  - w\nz: 1\n', ['w'], 'a:\n  # c\n  - w\nz: 1\n'],
  ['a comment on the item that goes', 'a:\n  - x # c\n  - w\n', ['w'], 'a:\n  # c\n  - w\n'],
  ['a block list that empties', 'a: # c\n  - x\nz: 1\n', [], 'a: [] # c\nz: 1\n'],
  ['a list that another shares', 'z: &z [x]\na: *z\n', ['x', 'w'], 'z: &z [x]\na: [x, w]\n'],
])('a list changes by its items alone: %s', ([, before, list, after]) => {
  for (const save of AS_SAVED) expect(setInYaml(save(before), ['a'], list)).toBe(save(after));
  expect(loadByPyYaml(setInYaml(before.trimEnd(), ['a'], list))).toEqual({ ...loadByPyYaml(before), a: list });
});

test('a list is not changed where its alias would change with it', () => {
  expect(() => setInYaml('a: &a [x]\nz: *a\n', ['a'], [])).toThrow('z would change too');
});
