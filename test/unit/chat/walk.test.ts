import { type HermesChoice, LATER_RELEASES, STAND_IN_RELEASES } from '../../support/any-hermes';
import { test } from '../../support/unit';
import { walk } from '../../support/walk';

/** WALK_SEEDS is one seed, or a range such as 1-20. */
const [first = 1, last = first] = (process.env.WALK_SEEDS ?? '1-2').split('-').map(Number);

const WALKS = Array.from({ length: last - first + 1 }, (_, index) => first + index).flatMap((seed) => {
  const manners = [STAND_IN_RELEASES[seed % STAND_IN_RELEASES.length]!, ...LATER_RELEASES];
  const choices: HermesChoice[] = process.env.HERMES_BIN ? ['real'] : manners;
  const plain = choices.map((hermes) => ({ seed, hermes, extended: false }));
  return [...plain, { seed, hermes: choices[0]!, extended: true }];
});

test.for(WALKS)(
  'walk $seed on Hermes $hermes, extended: $extended, keeps every turn',
  { timeout: 1_800_000 },
  ({ hermes, seed, extended }, { world }) => walk(world, hermes, seed, 25, extended),
);
