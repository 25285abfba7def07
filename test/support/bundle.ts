import { chmod, mkdtemp, rm, symlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'vite';
import { afterAll, beforeAll } from 'vitest';
import { alias } from '../../aliases';

/** Bundles a program that uses our sources, for a test file that runs it as a process of its own. Gives its path. */
export function useBundle(entry: string): () => string {
  let folder: string;
  beforeAll(async () => {
    folder = await mkdtemp(join(tmpdir(), 'bundle-'));
    await build({
      configFile: false,
      logLevel: 'silent',
      resolve: { alias },
      plugins: [
        { name: 'no-workers', enforce: 'pre', load: (id) => (id.endsWith('?modulePath') ? 'export default ""' : null) },
      ],
      build: { ssr: entry, outDir: folder, rollupOptions: { output: { entryFileNames: 'app.mjs' } } },
    });
    await symlink(join(import.meta.dirname, '../../node_modules'), join(folder, 'node_modules'));
    // The program may go on as another user, and load more of itself then.
    await chmod(folder, 0o755);
  });
  afterAll(() => rm(folder, { recursive: true, force: true }));
  return () => join(folder, 'app.mjs');
}
