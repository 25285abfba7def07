import { defineConfig } from 'vitest/config';
import { alias } from './aliases.ts';

export default defineConfig({
  resolve: { alias },
  oxc: { jsx: { runtime: 'automatic' } },
  test: {
    include: ['test/unit/**/*.test.{ts,tsx}'],
    // Many of these start real processes. The limit only ends a hung test; it measures nothing.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
