import type { IBufferCell, Terminal } from '@xterm/xterm';
import { type Palette, paletteColor } from './colors';

/** Whether the upper and the lower half of the cell are filled. */
const HALVES = new Map([
  ['█', [true, true]],
  ['▀', [true, false]],
  ['▄', [false, true]],
]);

/**
 * Paints block characters as rectangles over the screen. A font leaves seams between them, which break a QR code, and
 * xterm draws them itself only where there is a GPU.
 */
export function paintBlocks(xterm: Terminal, paletteNow: () => Palette): void {
  const screen = xterm.element?.querySelector('.xterm-screen');
  const canvas = document.createElement('canvas');
  canvas.className = 'terminal-blocks';
  screen?.append(canvas);
  const context = canvas.getContext('2d');
  if (!screen || !context) return;

  xterm.onRender(({ start, end }) => {
    const [width, height] = [
      Math.round(screen.clientWidth * devicePixelRatio),
      Math.round(screen.clientHeight * devicePixelRatio),
    ];
    const isResized = canvas.width !== width || canvas.height !== height;
    if (isResized) Object.assign(canvas, { width, height });
    const x = (column: number): number => Math.round((column * width) / xterm.cols);
    const y = (row: number): number => Math.round((row * height) / xterm.rows);
    const buffer = xterm.buffer.active;
    const cell = buffer.getNullCell();
    const palette = paletteNow();

    for (let row = isResized ? 0 : start; row <= (isResized ? xterm.rows - 1 : end); row++) {
      context.clearRect(0, y(row), width, y(row + 1) - y(row));
      const line = buffer.getLine(buffer.viewportY + row);
      for (let column = 0; column < xterm.cols; column++) {
        HALVES.get(line?.getCell(column, cell)?.getChars() ?? '')?.forEach((filled, half) => {
          const [top, bottom] = [y(row + half / 2), y(row + half / 2 + 0.5)];
          context.fillStyle = filled === !cell.isInverse() ? foreground(palette, cell) : background(palette, cell);
          context.fillRect(x(column), top, x(column + 1) - x(column), bottom - top);
        });
      }
    }
  });
}

function foreground(palette: Palette, cell: IBufferCell): string {
  return cell.isFgDefault() ? palette.theme.foreground : color(palette, cell.getFgColor(), cell.isFgRGB());
}

function background(palette: Palette, cell: IBufferCell): string {
  return cell.isBgDefault() ? palette.theme.background : color(palette, cell.getBgColor(), cell.isBgRGB());
}

function color(palette: Palette, value: number, isRgb: boolean): string {
  return isRgb ? `#${value.toString(16).padStart(6, '0')}` : paletteColor(palette, value);
}
