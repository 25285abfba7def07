import type { Act } from './stage.ts';

export const asking: Act = { names: [], install: () => undefined };
