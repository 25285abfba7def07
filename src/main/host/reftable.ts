/*
 * Reads HEAD from a reftable, the binary file in which git 2.45 and later can keep refs. After the header comes a
 * block: `r`, its length in three bytes, records sorted by name, and a list of offsets with its count in two bytes.
 * A record has the length of the prefix that it shares with the last name, the length of the rest with the value's
 * type in the low three bits, that rest, a serial number, and the value.
 */

const SYMBOLIC = 3;

/** The ref that HEAD names, null if it is detached, and undefined if this table has no HEAD. Throws if it is cut short. */
export function headIn(table: Buffer): string | null | undefined {
  const isFirstVersion = table[4] === 1;
  const hashBytes = !isFirstVersion && table.toString('latin1', 24, 28) === 's256' ? 32 : 20;
  const block = isFirstVersion ? 24 : 28;
  if (table.toString('latin1', block, block + 1) !== 'r') return undefined;
  const blockEnd = table.readUIntBE(block + 1, 3);
  const recordsEnd = blockEnd - 2 - 3 * table.readUInt16BE(blockEnd - 2);

  let at = block + 4;
  const take = (length: number): Buffer => table.subarray(at, (at += length));
  const varint = (): number => {
    for (let value = 0; ; value = (value + 1) * 128) {
      const byte = table.readUInt8(at++);
      value += byte & 127;
      if (byte < 128) return value;
    }
  };
  for (let name = ''; at < recordsEnd;) {
    const [shared, restAndType] = [varint(), varint()];
    const type = restAndType % 8;
    name = name.slice(0, shared) + take(Math.floor(restAndType / 8)).toString('latin1');
    varint();
    // The other types hold no hash, one, or two.
    const value = take(type === SYMBOLIC ? varint() : type * hashBytes);
    if (name === 'HEAD') return type === SYMBOLIC ? value.toString() : null;
  }
  return undefined;
}
