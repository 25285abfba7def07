const UNITS = ['bytes', 'KB', 'MB', 'GB', 'TB'];

export function sizeLabel(bytes: number): string {
  if (bytes === 1) return '1 byte';
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), UNITS.length - 1);
  return `${(bytes / 1024 ** power).toLocaleString('en', { maximumFractionDigits: 1 })} ${UNITS[power]}`;
}

/** A path inside the chat's folder, without that folder. Any other stays whole. */
export function shortPath(path: string, folder: string | null): string {
  const isInside = folder !== null && path.startsWith(folder) && /[\\/]/.test(path.charAt(folder.length));
  return isInside ? path.slice(folder.length + 1) : path;
}
