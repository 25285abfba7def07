import { shallow } from 'zustand/shallow';
import type { ListedFile } from '#shared/changes';
import { fileRows, type FileShape } from './file-rows';
import { hasBody, headerKeyOf, type Row, rowKey } from './rows';
import type { UncoveredEdit } from './scopes';

const FILES_AHEAD = 2;

/** Every row of the list, in order. */
export interface Layout {
  rows: Row[];
  /** -1 where no row has the key. */
  indexOf: (key: string) => number;
  /** The first and the last index of the file that has this row. */
  boundsOf: (index: number) => [header: number, end: number];
}

/** The rows of one file, or the one row of an edit that no snapshot has. */
interface Block {
  shape?: FileShape;
  rows: Row[];
  /** Made when a row of it is first looked for. */
  offsets?: Map<string, number>;
}

/** Builds again only the rows of files that have changed since its last layout. */
export class LayoutBuilder {
  #known = new Map<string, Block>();

  build(shapes: FileShape[], uncovered: UncoveredEdit[]): Layout {
    const blocks = [
      ...shapes.map((shape) => this.#blockOf(shape)),
      ...uncovered.map((edit, index): Block => {
        // A file's key never starts with a slash.
        return { rows: [{ type: 'uncovered', key: rowKey(`/${index}`, 'header'), file: null, edit }] };
      }),
    ];
    this.#known = new Map(blocks.flatMap((block) => (block.shape ? [[block.shape.file.key, block]] : [])));
    const rows: Row[] = [];
    const places = new Map<string | undefined, { block: Block; start: number }>();
    for (const block of blocks) {
      places.set(block.rows[0]?.key, { block, start: rows.length });
      for (const row of block.rows) rows.push(row);
    }
    return {
      rows,
      indexOf: (key) => {
        const place = places.get(headerKeyOf(key));
        if (!place) return -1;
        place.block.offsets ??= new Map(place.block.rows.map((row, offset) => [row.key, offset]));
        const offset = place.block.offsets.get(key);
        return offset === undefined ? -1 : place.start + offset;
      },
      boundsOf: (index) => {
        const place = places.get(headerKeyOf(rows[index]?.key ?? ''));
        return place ? [place.start, place.start + place.block.rows.length - 1] : [index, index];
      },
    };
  }

  #blockOf(shape: FileShape): Block {
    const known = this.#known.get(shape.file.key);
    return known?.shape && isSame(known.shape, shape) ? known : { shape, rows: fileRows(shape) };
  }
}

function isSame(one: FileShape, other: FileShape): boolean {
  const flatten = ({ file, reading, isOpen, isSplit, unfolded, comments }: FileShape): unknown[] => [
    file,
    reading,
    isOpen,
    isSplit,
    ...unfolded,
    ...comments.flatMap(({ id, side, from, to }) => [id, side, from, to]),
  ];
  return shallow(flatten(one), flatten(other));
}

/** The open files with something to read among these rows, and then the next few on either side. */
export function filesNear(layout: Layout, indexes: number[], first: number, last: number): ListedFile[] {
  const near = [...indexes];
  for (let count = 0, [above, below] = [first, last]; count < FILES_AHEAD; count++) {
    below = layout.boundsOf(below)[1] + 1;
    above = layout.boundsOf(above)[0] - 1;
    near.push(below, above);
  }
  const headers = new Set(near.map((index) => layout.rows[layout.boundsOf(index)[0]]));
  return [...headers].flatMap((row) => (row?.type === 'header' && row.isOpen && hasBody(row.file) ? [row.file] : []));
}
