import { hasHunks } from './file-facts';
import type { Row } from './rows';

/** In pixels, as the style sheet has them for a row that does not wrap. */
const [HEADER, LINE, FOLD, PICTURES, SPACE] = [32, 20, 28, 240, 12];

/** A browser lays out nothing taller than about 33 million pixels. */
const MAX_PENDING = 2_000_000;

/** A row's height until it is measured. Contents that are not read yet are taken for one hunk. */
export function estimatedSize(row: Row | undefined): number {
  switch (row?.type) {
    case 'header':
      return HEADER;
    case 'line':
      return LINE;
    case 'pending': {
      const { lines, path } = row.file;
      if (!lines) return /\.(?:png|jpe?g|gif|webp|bmp|avif|ico)$/i.test(path) ? PICTURES : FOLD;
      const around = hasHunks(row.file) ? 2 * FOLD + 6 * LINE : 0;
      return Math.min(MAX_PENDING, (lines.added + lines.removed) * LINE + around);
    }
    case 'whole':
      return row.reading.type === 'image' ? PICTURES : FOLD;
    case 'uncovered':
      return PICTURES;
    case 'comment':
      return 2 * LINE;
    case 'fold':
      return FOLD;
    default:
      return SPACE;
  }
}
