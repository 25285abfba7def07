import type { Act } from './stage.ts';

export const skills: Act = { names: [], install: () => undefined };
