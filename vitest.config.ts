import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { alias } from './aliases.ts';
import { modulePath } from './test/support/module-path.ts';

export default defineConfig({
  plugins: [modulePath],
  resolve: { alias },
  oxc: { jsx: { runtime: 'automatic' } },
  test: {
    include: ['test/unit/**/*.test.{ts,tsx}', ...(process.env.HERMES_BIN ? ['test/hermes/**/*.test.ts'] : [])],
    // Many of these start real processes. The limit only ends a hung test; it measures nothing.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Most of their time is spent waiting for processes, so even two cores take two files at once.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    expect: { poll: { timeout: 30_000 } },
  },
});
