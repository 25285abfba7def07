import type { Act } from './stage.ts';

export const choices: Act = { names: [], install: () => undefined };
