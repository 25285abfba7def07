// What Chromium reports for each key of five X layouts. `layouts.spec.ts` presses them all and compares.

/** Runs of keys that X numbers in a row, each with its first number. */
const RUNS: [number, string][] = [
  [49, 'Backquote'],
  [10, '1 2 3 4 5 6 7 8 9 0 Minus Equal'],
  [24, 'Q W E R T Y U I O P BracketLeft BracketRight'],
  [38, 'A S D F G H J K L Semicolon Quote'],
  [51, 'Backslash'],
  [94, 'IntlBackslash'],
  [52, 'Z X C V B N M Comma Period Slash'],
];

/** X's number for each `code`. */
export const X_KEYS = new Map(
  RUNS.flatMap(([first, names]) =>
    names
      .split(' ')
      .map((name, index) => [name.replace(/^[A-Z]$/, 'Key$&').replace(/^\d$/, 'Digit$&'), first + index] as const),
  ),
);

/** In the order of `X_KEYS`. A dead key is ◌. */
const LAYOUTS = {
  us: {
    plain: "`1234567890-=qwertyuiop[]asdfghjkl;'\\<zxcvbnm,./",
    shifted: '~!@#$%^&*()_+QWERTYUIOP{}ASDFGHJKL:"|>ZXCVBNM<>?',
    keyCodes:
      '192 49 50 51 52 53 54 55 56 57 48 189 187 81 87 69 82 84 89 85 73 79 80 219 221 65 83 68 70 71 72 74 75 76 186 222 220 220 90 88 67 86 66 78 77 188 190 191',
  },
  'us(dvorak)': {
    plain: "`1234567890[]',.pyfgcrl/=aoeuidhtns-\\<;qjkxbmwvz",
    shifted: '~!@#$%^&*(){}"<>PYFGCRL?+AOEUIDHTNS_|>:QJKXBMWVZ',
    keyCodes:
      '192 49 50 51 52 53 54 55 56 57 48 219 221 222 188 190 80 89 70 71 67 82 76 191 187 65 79 69 85 73 68 72 84 78 83 189 220 220 186 81 74 75 88 66 77 87 86 90',
  },
  de: {
    plain: '◌1234567890ß◌qwertzuiopü+asdfghjklöä#<yxcvbnm,.-',
    shifted: '°!"§$%&/()=?◌QWERTZUIOPÜ*ASDFGHJKLÖÄ\'>YXCVBNM;:_',
    keyCodes:
      '192 49 50 51 52 53 54 55 56 57 48 219 187 81 87 69 82 84 90 85 73 79 80 186 187 65 83 68 70 71 72 74 75 76 192 222 191 220 89 88 67 86 66 78 77 188 190 189',
  },
  fr: {
    plain: '²&é"\'(-è_çà)=azertyuiop◌$qsdfghjklmù*<wxcvbn,;:!',
    shifted: '~1234567890°+AZERTYUIOP◌£QSDFGHJKLM%µ>WXCVBN?./§',
    keyCodes:
      '222 49 50 51 52 53 54 55 56 57 48 219 187 65 90 69 82 84 89 85 73 79 80 219 186 81 83 68 70 71 72 74 75 76 77 192 220 220 87 88 67 86 66 78 188 190 191 223',
  },
  ru: {
    plain: 'ё1234567890-=йцукенгшщзхъфывапролджэ\\/ячсмитьбю.',
    shifted: 'Ё!"№;%:?*()_+ЙЦУКЕНГШЩЗХЪФЫВАПРОЛДЖЭ/|ЯЧСМИТЬБЮ,',
    keyCodes:
      '192 49 50 51 52 53 54 55 56 57 48 189 187 81 87 69 82 84 89 85 73 79 80 219 221 65 83 68 70 71 72 74 75 76 186 222 220 191 90 88 67 86 66 78 77 188 190 191',
  },
};

export type Layout = keyof typeof LAYOUTS;

export const LAYOUT_NAMES: Layout[] = ['us', 'us(dvorak)', 'de', 'fr', 'ru'];

export interface LayoutKey {
  code: string;
  key: string;
  keyCode: number;
  shiftKey: boolean;
}

/** Every key without Shift, and then every key with it. */
export function keysOfLayout(layout: Layout): LayoutKey[] {
  const { plain, shifted, keyCodes } = LAYOUTS[layout];
  return [false, true].flatMap((shiftKey) =>
    [...X_KEYS.keys()].map((code, index) => ({
      code,
      key: (shiftKey ? shifted : plain).charAt(index).replace('◌', 'Dead'),
      keyCode: Number(keyCodes.split(' ')[index]),
      shiftKey,
    })),
  );
}
