import { join } from 'node:path';
import { AppInfo, type Configuration, Packager } from 'electron-builder';

// Not the one of world.ts, whose importers are left out on macOS and Windows.
export const ROOT = join(import.meta.dirname, '../../..');

/** electron-builder.yml as electron-builder reads it, which throws at any key or value that its schema lacks. */
export async function loadProject(changes: Configuration = {}) {
  const project = new Packager({ projectDir: ROOT, config: { extends: 'electron-builder.yml', ...changes } });
  await project.validateConfig();
  // A build would set these next, and then fetch Electron.
  return Object.assign(project, { _appInfo: new AppInfo(project, null), _framework: { name: 'electron' } });
}
