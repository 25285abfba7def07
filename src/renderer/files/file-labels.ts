import type { Platform } from '#shared/platform';

const UNITS = ['bytes', 'KB', 'MB', 'GB', 'TB'];

export function sizeLabel(bytes: number): string {
  if (bytes === 1) return '1 byte';
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), UNITS.length - 1);
  return `${(bytes / 1024 ** power).toLocaleString('en', { maximumFractionDigits: 1 })} ${UNITS[power]}`;
}

/**
 * A path inside the chat's folder, without that folder, and with `/` between names as the Changes tab has it. Any
 * other stays whole. Windows takes either slash and ignores letter case.
 */
export function shortPath(path: string, folder: string | null, platform: Platform): string {
  const slashed = (text: string): string => (platform === 'win32' ? text.replaceAll('\\', '/') : text);
  const folded = (text: string): string => (platform === 'win32' ? text.toLowerCase() : text);
  const whole = slashed(path);
  if (!/^(?:[/~]|[a-z]:)/i.test(whole)) return whole.replace(/^\.\//, '');
  if (folder === null) return path;
  const start = slashed(folder).replace(/\/?$/, '/');
  return folded(whole.slice(0, start.length)) === folded(start) ? whole.slice(start.length) || path : path;
}
