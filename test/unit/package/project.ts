import { AppInfo, type Configuration, Packager } from 'electron-builder';
import { ROOT } from '../../support/world.ts';

/** electron-builder.yml as electron-builder reads it, which throws at any key or value that its schema lacks. */
export async function loadProject(changes: Configuration = {}) {
  const project = new Packager({ projectDir: ROOT, config: { extends: 'electron-builder.yml', ...changes } });
  await project.validateConfig();
  // A build would set these next, and then fetch Electron.
  return Object.assign(project, { _appInfo: new AppInfo(project, null), _framework: { name: 'electron' } });
}
