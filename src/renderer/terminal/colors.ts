import type { ITheme } from '@xterm/xterm';
import type { Launch } from '#shared/ipc/terminal';

export interface Palette {
  theme: ITheme & { background: string; foreground: string };
  /** The eight named colours, and then their bright forms. */
  ansi: string[];
  /** Hermes picks its own colours for a dark screen, so on a light one xterm darkens those that could not be read. */
  minimumContrast: number;
}

const NAMES = ['Black', 'Red', 'Green', 'Yellow', 'Blue', 'Magenta', 'Cyan', 'White'];

function palette(base: Palette['theme'], normal: string[], bright: string[], minimumContrast: number): Palette {
  const named = NAMES.flatMap((name, index) => [
    [name.toLowerCase(), normal[index]],
    [`bright${name}`, bright[index]],
  ]);
  return { theme: { ...base, ...Object.fromEntries(named) }, ansi: [...normal, ...bright], minimumContrast };
}

const DARK = palette(
  { background: '#12100e', foreground: '#efebe4', cursor: '#f0a070', selectionBackground: '#7ab8ec55' },
  ['#000000', '#f28b84', '#5fc79b', '#e9b558', '#7ab8ec', '#bfa1f0', '#63c6cf', '#efebe4'],
  ['#8b8378', '#ffaaa4', '#86e0b8', '#ffd382', '#a3d0f7', '#d6bffb', '#8fe0e8', '#ffffff'],
  1,
);

const LIGHT = palette(
  {
    background: '#ffffff',
    foreground: '#211e1a',
    cursor: '#a3451b',
    cursorAccent: '#ffffff',
    selectionBackground: '#1a68a340',
  },
  ['#000000', '#b3312f', '#17734f', '#855700', '#1a68a3', '#7345b0', '#0d6d76', '#e5dfd5'],
  ['#686157', '#c93c39', '#1b835a', '#996400', '#1e76b9', '#8556c4', '#0f7e89', '#ffffff'],
  4.5,
);

/** These draw a QR code for a dark screen, and most phones cannot scan one inverted. */
const DRAWS_QR_CODE: Launch[] = ['whatsapp', 'signal'];

export function paletteFor(launch: Launch, isDarkTheme: boolean): Palette {
  return isDarkTheme || DRAWS_QR_CODE.includes(launch) ? DARK : LIGHT;
}

/** One of xterm's 256: sixteen named colours, a cube of six levels, and greys. */
export function paletteColor({ ansi }: Palette, index: number): string {
  if (index >= 232)
    return `rgb(${Array(3)
      .fill(8 + (index - 232) * 10)
      .join()})`;
  const level = (weight: number): number => [0, 95, 135, 175, 215, 255][Math.floor((index - 16) / weight) % 6] ?? 0;
  return ansi[index] ?? `rgb(${level(36)}, ${level(6)}, ${level(1)})`;
}
