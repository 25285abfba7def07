// @ts-check
// electron-builder calls this once the app's files are in place, before it signs.
import { chmodSync, copyFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { Arch, LinuxPackager, MacPackager } from 'electron-builder';
import { FUSES } from './fuses.mjs';
import { isBuilt, makeHelpersExecutable } from './node-pty.mjs';

/** @param {import('electron-builder').AfterPackContext} context */
export default async function afterPack(context) {
  const { appOutDir, packager, electronPlatformName: platform, arch } = context;
  const folder = join(packager.getResourcesDir(appOutDir), 'app.asar.unpacked/node_modules/node-pty');
  if (!isBuilt(folder, platform, Arch[arch]))
    throw new Error(`node-pty is not built for ${platform}, so this app would have no terminal.`);
  makeHelpersExecutable(folder);
  // Not by `electronFuses`, which is applied after this hook and would find the launcher in Electron's place.
  await packager.addElectronFuses(context, FUSES);
  if (packager instanceof LinuxPackager) addLauncher(join(appOutDir, packager.executableName));
  if (packager instanceof MacPackager) await signAdHocWithoutCertificate(packager);
}

/**
 * Chromium aborts before any of our code runs where its sandbox cannot start, so a script goes first.
 * @param {string} program
 */
function addLauncher(program) {
  renameSync(program, `${program}-bin`);
  copyFileSync(join(import.meta.dirname, '../resources/linux/petasos'), program);
  chmodSync(program, 0o755);
}

/**
 * With no certificate electron-builder skips signing, and so the hardened runtime and the entitlements.
 * @param {MacPackager} packager
 */
async function signAdHocWithoutCertificate({ platformSpecificBuildOptions: options, codeSigningInfo, helper }) {
  if (options.identity !== undefined) return;
  const { keychainFile } = await codeSigningInfo.value;
  if (await helper.findSigningIdentity(false, options.type === 'development', undefined, keychainFile, options)) return;
  console.error('petasos: there is no certificate, so the app is signed ad hoc.');
  Object.assign(options, { identity: '-' });
}
