import { defineConfig } from '@playwright/test';

export default defineConfig({
  workers: 2,
  fullyParallel: true,
  forbidOnly: true,
  reporter: 'list',
  // These limits only end a hung test; they measure nothing.
  timeout: 180_000,
  expect: { timeout: 45_000 },
  projects: [
    { name: 'e2e', testDir: 'test/e2e' },
    { name: 'hermes', testDir: 'test/hermes' },
    // One worker, so that the app is packaged once. An install compiles node-pty and may fetch all of the toolchain.
    { name: 'package', testDir: 'test/package', workers: 1, timeout: 900_000 },
    { name: 'bench', testDir: 'test/bench', workers: 1, timeout: 0 },
  ],
});
