import * as fc from 'fast-check';

const lineEnd = fc.constantFrom('\n', '\r\n');

/** A text in parts. Each is unchanged, or changed by the turn or by the user, and no two of the turn's are neighbours. */
export const editedTexts = fc
  .record({
    parts: fc.array(
      fc.record({
        by: fc.constantFrom('nobody', 'turn', 'turn', 'user'),
        old: fc.nat(2),
        new: fc.nat(3),
        end: lineEnd,
      }),
      { minLength: 3, maxLength: 14, size: 'max' },
    ),
    hasFinalEnd: fc.boolean(),
  })
  .map(({ parts: drawn, hasFinalEnd }) => {
    const run = (count: number, word: string, end: string): string =>
      Array.from({ length: count }, (_, n) => `${word}\xe9${n}${end}`).join('');
    const parts = drawn.flatMap((part, index) => {
      const old = run(part.old, `old${index}`, part.end);
      if (part.by === 'nobody' || part.old + part.new === 0) return [{ by: 'nobody', old, new: old }];
      // The user's edit replaces lines one for one, so that it has one place even right beside the turn's.
      if (part.by === 'user') return [{ by: 'user', old, new: run(part.old, `user${index}`, part.end) }];
      return [{ by: 'turn', old, new: run(part.new, `turn${index}`, part.end) }];
    });
    const kept = parts.filter((part) => part.old + part.new !== '');
    const apart = kept.filter((part, index) => part.by !== 'turn' || kept[index - 1]?.by !== 'turn');
    const hunks = apart.filter(({ by }) => by === 'turn');
    const textWith = (applied: Set<number>, isEditedByUser: boolean): string => {
      const isNew = (part: (typeof apart)[number]): boolean =>
        part.by === 'user' ? isEditedByUser : applied.has(hunks.indexOf(part));
      return `${apart.map((part) => (isNew(part) ? part.new : part.old)).join('')}last${hasFinalEnd ? '\n' : ''}`;
    };
    return { drawn, count: hunks.length, textWith };
  })
  .filter(({ count }) => count > 0);
