import { type HermesChoice, STAND_IN_RELEASES } from '../../support/any-hermes';
import { test } from '../../support/unit';
import { walk } from '../../support/walk';

/** WALK_SEEDS is one seed, or a range such as 1-20. */
const [first = 1, last = first] = (process.env.WALK_SEEDS ?? '1-3').split('-').map(Number);

const WALKS = Array.from({ length: last - first + 1 }, (_, index) => {
  const seed = first + index;
  const hermes: HermesChoice = process.env.HERMES_BIN ? 'real' : STAND_IN_RELEASES[seed % STAND_IN_RELEASES.length]!;
  return { seed, hermes };
});

test.for(WALKS)(
  'walk $seed on Hermes $hermes keeps every turn',
  { timeout: 1_800_000 },
  ({ hermes, seed }, { world }) => walk(world, hermes, seed, 25),
);
