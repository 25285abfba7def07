const NORMAL = ['#000000', '#f28b84', '#5fc79b', '#e9b558', '#7ab8ec', '#bfa1f0', '#63c6cf', '#efebe4'];
const BRIGHT = ['#8b8378', '#ffaaa4', '#86e0b8', '#ffd382', '#a3d0f7', '#d6bffb', '#8fe0e8', '#ffffff'];
const ANSI = [...NORMAL, ...BRIGHT];

const NAMES = ['Black', 'Red', 'Green', 'Yellow', 'Blue', 'Magenta', 'Cyan', 'White'];

/** Dark in both themes: programs draw QR codes for a dark screen, and most phones cannot scan one inverted. */
export const THEME = {
  background: '#12100e',
  foreground: '#efebe4',
  cursor: '#f0a070',
  selectionBackground: '#7ab8ec55',
  ...Object.fromEntries(
    NAMES.flatMap((name, index) => [
      [name.toLowerCase(), ANSI[index]],
      [`bright${name}`, ANSI[index + 8]],
    ]),
  ),
};

/** One of xterm's 256: sixteen named colours, a cube of six levels, and greys. */
export function paletteColor(index: number): string {
  if (index >= 232)
    return `rgb(${Array(3)
      .fill(8 + (index - 232) * 10)
      .join()})`;
  const level = (weight: number): number => [0, 95, 135, 175, 215, 255][Math.floor((index - 16) / weight) % 6] ?? 0;
  return ANSI[index] ?? `rgb(${level(36)}, ${level(6)}, ${level(1)})`;
}
