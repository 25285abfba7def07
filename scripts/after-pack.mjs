// electron-builder calls this once the app's files are in place, before it sets the fuses and signs.
import { join } from 'node:path';
import { Arch } from 'electron-builder';
import { isBuilt, makeHelpersExecutable } from './node-pty.mjs';

export default function afterPack({ appOutDir, packager, electronPlatformName, arch }) {
  const folder = join(packager.getResourcesDir(appOutDir), 'app.asar.unpacked/node_modules/node-pty');
  if (!isBuilt(folder, electronPlatformName, Arch[arch]))
    throw new Error(`node-pty is not built for ${electronPlatformName}, so this app would have no terminal.`);
  makeHelpersExecutable(folder);
}
