import type { Act } from './stage.ts';

export const work: Act = { names: [], install: () => undefined };
