import { defineConfig } from '@playwright/test';
import type { StandInRelease } from './test/support/world.ts';

/** The suites on chatting, recovery, permissions and SSH run on each design of Hermes. */
const ON_EACH = /\/(chat|continuing|faults|permissions|relay|servers)\.spec\.ts$/;

const RELEASES: StandInRelease[] = ['0.20.0', 'later', 'gateway'];

export default defineConfig<object, { release: StandInRelease }>({
  workers: 2,
  fullyParallel: true,
  forbidOnly: true,
  reporter: 'list',
  // These limits only end a hung test; they measure nothing.
  timeout: 180_000,
  expect: { timeout: 45_000 },
  projects: [
    { name: 'e2e', testDir: 'test/e2e', testIgnore: ON_EACH },
    ...RELEASES.map((release) => ({
      name: `e2e-${release}`,
      testDir: 'test/e2e',
      testMatch: ON_EACH,
      use: { release },
    })),
    { name: 'hermes', testDir: 'test/hermes', testMatch: '*.spec.ts' },
    // One worker, so that the app is packaged once. An install compiles node-pty and may fetch all of the toolchain.
    { name: 'package', testDir: 'test/package', workers: 1, timeout: 900_000 },
    { name: 'bench', testDir: 'test/bench', workers: 1, timeout: 0 },
  ],
});
