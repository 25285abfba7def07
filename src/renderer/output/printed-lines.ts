import Anser from 'anser';

/** Of a line that a command redraws after each carriage return, as for a progress bar, only the last state is left. */
export function withoutRedrawn(text: string): string {
  if (!text.includes('\r')) return text;
  const lastState = (line: string): string =>
    line.split('\r').findLast((state) => Anser.ansiToText(state).trim() !== '') ?? '';
  return text.split('\n').map(lastState).join('\n');
}

export function lastLines(text: string, count: number): string {
  const lines = withoutRedrawn(text).split('\n');
  const end = lines.findLastIndex((line) => Anser.ansiToText(line).trim() !== '') + 1;
  return lines.slice(Math.max(0, end - count), end).join('\n');
}
