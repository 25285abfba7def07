// The Linux events are recorded. Those of macOS and Windows are the same keys, with those systems' modifiers.
import { describe, expect, test } from 'vitest';
import { reviewActionFor } from '#renderer/changes/review-keys';
import { commandOf, digitOf, matches, zoomOf } from '#renderer/commands/bindings';
import { type KeyPress, pressedKeys } from '#renderer/commands/key-press';
import { terminalKeyUse } from '#renderer/terminal/terminal-keys';
import { COMMANDS } from '#shared/commands';
import type { Platform } from '#shared/platform';
import { keysOfLayout, type Layout, LAYOUT_NAMES, type LayoutKey } from '../../support/key-table.ts';

const PLATFORMS: Platform[] = ['linux', 'darwin', 'win32'];

/** `held` is such as `Ctrl+Shift`. */
function press(held: string, key: string, code = key, keyCode = 0): KeyPress {
  const has = (name: string) => held.split('+').includes(name);
  return {
    key,
    code,
    keyCode,
    ctrlKey: has('Ctrl'),
    metaKey: has('Cmd'),
    altKey: has('Alt'),
    shiftKey: has('Shift'),
    isComposing: has('IME'),
    getModifierState: () => has('AltGr'),
  };
}

const holding = (held: string, { key, code, keyCode, shiftKey }: LayoutKey) =>
  press(shiftKey ? `${held}+Shift` : held, key, code, keyCode);

const modOf = (platform: Platform) => (platform === 'darwin' ? 'Cmd' : 'Ctrl');

/** All that a press does, so that two meanings at once would show. */
function meaningOf(event: KeyPress, platform: Platform) {
  const zoom = zoomOf(event, platform);
  return [commandOf(event, platform), zoom && `zoom-${zoom}`, digitOf(event, platform)].filter(Boolean).join(' ');
}

const AMERICAN = {
  settings: ',',
  stop: '.',
  quote: '⇧>',
  shortcuts: '/',
  'previous-pane': '⇧{',
  'next-pane': '⇧}',
  'zoom-in': '= ⇧+',
  'zoom-out': '-',
  'zoom-reset': '0',
  ...Object.fromEntries(['1', '2', '3', '4', '5', '6', '7', '8', '9'].map((digit) => [digit, digit])),
};

/** The keys outside A to Z that do anything with Ctrl or Cmd, by what they type. */
const PUNCTUATION: Record<Layout, Record<string, string | undefined>> = {
  us: AMERICAN,
  'us(dvorak)': AMERICAN,
  de: {
    ...AMERICAN,
    quote: '⇧:',
    shortcuts: '⇧/',
    'previous-pane': undefined,
    'next-pane': undefined,
    'zoom-in': '+ ⇧=',
  },
  fr: {
    settings: ',',
    stop: ';',
    quote: '⇧.',
    shortcuts: ': ⇧/',
    'zoom-in': '= ⇧+',
    'zoom-out': '-',
    'zoom-reset': 'à ⇧0',
    1: '& ⇧1',
    2: 'é ⇧2',
    3: '" ⇧3',
    4: "' ⇧4",
    5: '( ⇧5',
    6: '⇧6',
    7: 'è ⇧7',
    8: '_ ⇧8',
    9: 'ç ⇧9',
  },
  ru: {
    ...AMERICAN,
    settings: 'б',
    stop: 'ю',
    quote: '⇧Ю',
    shortcuts: '/ . ⇧/',
    'previous-pane': '⇧Х',
    'next-pane': '⇧Ъ',
  },
};

const isLetterKey = ({ keyCode }: LayoutKey) => keyCode >= 65 && keyCode <= 90;

/** With Cmd, Shift leaves a key's character as it is. */
const macKeysWithCmd = (layout: Layout) =>
  keysOfLayout(layout)
    .filter(({ shiftKey }) => !shiftKey)
    .flatMap((key) => [key, { ...key, shiftKey: true }]);

test.each<[Layout, string[]]>([
  ['us', ['[ previous-pane', '] next-pane', '. quote']],
  ['us(dvorak)', ['[ previous-pane', '] next-pane', '. quote']],
  ['de', ['. quote']],
  ['fr', ['; quote']],
  ['ru', ['х previous-pane', 'ъ next-pane', 'ю quote']],
])(
  'on a Mac with the layout %s, Shift gives only the full stop and the brackets another command',
  (layout, expected) => {
    const changed = macKeysWithCmd(layout).flatMap((key) => {
      const meaning = meaningOf(holding('Cmd', key), 'darwin');
      const isSame = meaning === meaningOf(holding('Cmd', { ...key, shiftKey: false }), 'darwin');
      return isSame || meaning === '' || isLetterKey(key) ? [] : `${key.key} ${meaning}`;
    });
    expect(changed).toEqual(expected);
  },
);

describe.each(PLATFORMS)('on %s', (platform) => {
  const mod = modOf(platform);

  describe.each(LAYOUT_NAMES)('the layout %s', (layout) => {
    const keys = keysOfLayout(layout);
    const withMod = (platform === 'darwin' ? macKeysWithCmd(layout) : keys).map((key) => holding(mod, key));

    test('has its punctuation and digits do what is printed on them, and nothing else', () => {
      const found: Record<string, string> = {};
      // A Mac's keys with Cmd and Shift have a test of their own.
      const isCovered = (hasShift: boolean) => platform !== 'darwin' || !hasShift;
      for (const each of keys.filter((key) => !isLetterKey(key) && isCovered(key.shiftKey))) {
        const meaning = meaningOf(holding(mod, each), platform);
        if (meaning !== '' && meaning !== 'toggle-mode')
          found[meaning] = `${found[meaning] ?? ''} ${each.shiftKey ? '⇧' : ''}${each.key}`.trim();
      }
      const expected = Object.entries(PUNCTUATION[layout]).map(([meaning, typed]) => [
        meaning,
        typed
          ?.split(' ')
          .filter((each) => isCovered(each.startsWith('⇧')))
          .join(' ') || undefined,
      ]);
      expect(found).toEqual(Object.fromEntries(expected));
    });

    test('reaches every command that has a key', () => {
      const named = [
        press('Ctrl', 'Tab'),
        press('Ctrl+Shift', 'Tab'),
        press(mod, 'PageUp'),
        press(mod, 'PageDown'),
        press('', 'F1'),
      ];
      const reached = [...withMod, ...named, holding('Ctrl', keys[0]!)].map((event) => commandOf(event, platform));
      expect(COMMANDS.filter(({ id, keys: has }) => has && !reached.includes(id))).toEqual([]);
    });

    test('names each letter key by its Latin letter, with Caps Lock too', () => {
      for (const each of keys.filter(isLetterKey)) {
        const name = `${each.shiftKey ? 'Shift+' : ''}${String.fromCharCode(each.keyCode)}`;
        for (const key of [each.key.toLowerCase(), each.key.toUpperCase()]) {
          expect(pressedKeys(holding('', { ...each, key }), platform)).toBe(name);
          expect(pressedKeys(holding(mod, { ...each, key }), platform)).toBe(`${mod}+${name}`);
        }
      }
    });

    test('answers without Ctrl only by a digit that is typed', () => {
      const answers = keys.flatMap((key) => (meaningOf(holding('', key), platform) ? [key.key] : []));
      expect(answers.join('')).toBe('123456789');
    });

    test('does nothing while Alt or an input method has the key', () => {
      const held = ['Alt', `${mod}+Alt`, 'IME', `${mod}+IME`];
      expect(keys.filter((key) => held.some((each) => meaningOf(holding(each, key), platform)))).toEqual([]);
    });

    test('leaves the terminal by the key left of 1', () => {
      expect(meaningOf(holding('Ctrl', keys[0]!), platform)).toBe('toggle-mode');
      expect(terminalKeyUse(holding('Ctrl', keys[0]!), platform, false).type).toBe('page');
    });

    test('has Ctrl and a letter go to the program, but for find, paste and copy', () => {
      const taken = (held: string, hasSelection: boolean) =>
        keys
          .filter((key) => isLetterKey(key) && !key.shiftKey)
          .map((key) =>
            [String.fromCharCode(key.keyCode), terminalKeyUse(holding(held, key), platform, hasSelection).type].join(
              ' ',
            ),
          )
          .filter((use) => !use.endsWith('xterm'))
          .sort();
      expect(taken('Ctrl', false)).toEqual(platform === 'darwin' ? [] : ['F page', 'V page']);
      expect(taken('Ctrl', true)).toEqual(platform === 'darwin' ? [] : ['C copy', 'F page', 'V page']);
      expect(taken(mod, true)).toEqual(expect.arrayContaining(['C copy', 'F page', 'V page']));
    });
  });

  test('the keypad zooms and answers while Num Lock is on', () => {
    const keypad = [
      press(mod, '+', 'NumpadAdd', 107),
      press(mod, '-', 'NumpadSubtract', 109),
      press(mod, '0', 'Numpad0', 96),
      press(mod, '2', 'Numpad2', 98),
      press(mod, 'Insert', 'Numpad0', 45),
      press(mod, 'End', 'Numpad1', 35),
    ];
    expect(keypad.map((event) => meaningOf(event, platform))).toEqual([
      'zoom-in',
      'zoom-out',
      'zoom-reset',
      '2',
      '',
      '',
    ]);
    expect(reviewActionFor(pressedKeys(press('', 'ArrowDown', 'Numpad2', 40), platform))).toBe('next-line');
  });

  test("the other systems' command key runs nothing", () => {
    const other = platform === 'darwin' ? 'Ctrl' : 'Cmd';
    expect(meaningOf(press(other, 'k', 'KeyK', 75), platform)).toBe('');
    expect(meaningOf(press(other, '1', 'Digit1', 49), platform)).toBe('');
    expect(matches(press(other, 'a', 'KeyA', 65), platform, 'CmdOrCtrl+A')).toBe(false);
  });

  test('F1 belongs to the program in the terminal', () => {
    expect(terminalKeyUse(press('', 'F1'), platform, false)).toEqual({ type: 'xterm' });
  });

  test('Shift+Enter is a new line in the terminal, unless it ends a composition', () => {
    expect(terminalKeyUse(press('Shift', 'Enter'), platform, false)).toEqual({ type: 'send', input: '\u001b\r' });
    expect(terminalKeyUse(press('Shift', 'Enter', 'Enter', 229), platform, false)).toEqual({ type: 'xterm' });
  });
});

const THIRD_LEVEL = [
  ['@', 'KeyQ', 81],
  ['€', 'KeyE', 69],
  ['[', 'Digit8', 56],
  [']', 'Digit9', 57],
  ['\\', 'Minus', 219],
  ['`', 'Digit7', 55],
  ['ć', 'KeyC', 67],
  ['Dead', 'KeyU', 85],
] as const;

test.each<[Platform, string]>([
  ['win32', 'Ctrl+Alt'],
  ['win32', 'Ctrl+Alt+AltGr'],
  ['win32', 'Ctrl+AltGr'],
  ['win32', 'AltGr'],
  ['linux', 'AltGr'],
  ['darwin', 'Alt'],
])('on %s, a character typed with %s is only typing', (platform, held) => {
  for (const [key, code, keyCode] of THIRD_LEVEL) {
    expect(pressedKeys(press(held, key, code, keyCode), platform)).toBeNull();
    expect(terminalKeyUse(press(held, key, code, keyCode), platform, true)).toEqual({ type: 'xterm' });
  }
});

test.each<[string, Platform, KeyPress, string]>([
  ['French ` with AltGr', 'linux', press('Ctrl+AltGr', '`', 'Digit7', 55), 'toggle-mode'],
  ['German [ with AltGr', 'linux', press('Ctrl+AltGr', '[', 'Digit8', 56), ''],
  ['German € with AltGr', 'linux', press('Ctrl+AltGr', '€', 'KeyE', 69), ''],
  ['the dead ` of German', 'win32', press('Ctrl+Shift', 'Dead', 'Equal', 221), 'toggle-mode'],
  ['the dead ´ of German', 'win32', press('Ctrl', 'Dead', 'Equal', 221), ''],
  ['Dvorak that is QWERTY with Cmd', 'darwin', press('Cmd', 'k', 'KeyK', 75), 'palette'],
  ['plain Dvorak on the same key', 'darwin', press('Cmd', 't', 'KeyK', 84), ''],
  ['a German 7 that Shift left as it was', 'darwin', press('Cmd+Shift', '7', 'Digit7', 55), ''],
  ['the Swiss + above 1, which Shift left as it was', 'darwin', press('Cmd+Shift', '1', 'Digit1', 49), ''],
  ['the Hungarian + above 3, likewise', 'darwin', press('Cmd+Shift', '3', 'Digit3', 51), ''],
  ['the French 1 that Shift did type', 'win32', press('Ctrl+Shift', '1', 'Digit1', 49), '1'],
  ['the Thai letter on 4', 'win32', press('Ctrl', 'ภ', 'Digit4', 52), '4'],
  ['the slash that Hebrew has on Q', 'win32', press('Ctrl', '/', 'KeyQ', 81), ''],
  ['a key that an input method took', 'win32', press('Ctrl', 'Process', 'KeyK', 229), ''],
])('%s on %s', (_name, platform, event, meaning) => {
  expect(meaningOf(event, platform)).toBe(meaning);
});

test.each<[KeyPress, string]>([
  [press('Ctrl+AltGr', '[', 'Digit8', 56), '\u001b'],
  [press('Ctrl+AltGr', '\\', 'Minus', 219), '\u001c'],
  [press('Ctrl+AltGr', ']', 'Digit9', 57), '\u001d'],
  [press('Ctrl', '_', 'Digit8', 56), '\u001f'],
  [press('Ctrl+Shift', '_', 'Slash', 189), '\u001f'],
])('Ctrl with $key sends its control code wherever the key is', (event, input) => {
  expect(terminalKeyUse(event, 'linux', false)).toEqual({ type: 'send', input });
});

test('no command has only the keys that IBus takes for emoji and code points', () => {
  const taken = COMMANDS.filter(({ keys, otherKeys }) => /Shift\+[EU]$/.test(otherKeys ?? keys ?? ''));
  expect(taken).toEqual([]);
});
