import type { Act } from './stage.ts';

export const steps: Act = { names: [], install: () => undefined };
