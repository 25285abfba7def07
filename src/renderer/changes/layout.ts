import { shallow } from 'zustand/shallow';
import type { ListedFile } from '#shared/changes';
import { fileRows, type FileShape } from './file-rows';
import { hasBody, headerKeyOf, lineIdIn, type Row, rowKey } from './rows';
import type { UncoveredEdit } from './scopes';

const FILES_AHEAD = 2;

/** More than the ids of one file's lines can span. */
const LINE_IDS = 2 ** 26;

/** Every row of the list, in order. */
export interface Layout {
  rows: Row[];
  /** -1 where no row has the key. */
  indexOf: (key: string) => number;
  /** Stands for the row's key where those of all rows are wanted, since text for each would take too long to make. */
  idOf: (index: number) => string | number;
  /** The first and the last index of the file that has this row. */
  boundsOf: (index: number) => [header: number, end: number];
}

/** The rows of one file, or the one row of an edit that no snapshot has. */
interface Block {
  shape?: FileShape;
  rows: Row[];
  /** Of the rows that have been looked for. A map of all would take longer than the rest of opening a huge file. */
  offsets?: Map<string, number>;
}

/** Builds again only the rows of files that have changed since its last layout. */
export class LayoutBuilder {
  #known = new Map<string, Block>();
  readonly #fileNumbers = new Map<string, number>();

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
        const offset = place ? offsetIn(place.block, key) : -1;
        return place && offset >= 0 ? place.start + offset : -1;
      },
      idOf: (index) => {
        const row = rows[index];
        return row?.type === 'line' ? this.#numberOf(row.file) * LINE_IDS + row.id : (row?.key ?? '');
      },
      boundsOf: (index) => {
        const place = places.get(headerKeyOf(rows[index]?.key ?? ''));
        return place ? [place.start, place.start + place.block.rows.length - 1] : [index, index];
      },
    };
  }

  #numberOf({ key }: ListedFile): number {
    const number = this.#fileNumbers.get(key) ?? this.#fileNumbers.size;
    if (number === this.#fileNumbers.size) this.#fileNumbers.set(key, number);
    return number;
  }

  #blockOf(shape: FileShape): Block {
    const known = this.#known.get(shape.file.key);
    return known?.shape && isSame(known.shape, shape) ? known : { shape, rows: fileRows(shape) };
  }
}

function offsetIn(block: Block, key: string): number {
  const line = lineIdIn(key);
  const offset =
    block.offsets?.get(key) ?? block.rows.findIndex((row) => (row.type === 'line' ? row.id === line : row.key === key));
  (block.offsets ??= new Map()).set(key, offset);
  return offset;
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
