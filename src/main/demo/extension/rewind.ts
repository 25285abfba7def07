import type { Act } from './stage.ts';

export const rewind: Act = { names: [], install: () => undefined };
