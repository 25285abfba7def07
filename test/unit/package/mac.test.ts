import childProcess from 'node:child_process';
import { chmodSync, readFileSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { Arch, type Configuration, MacPackager } from 'electron-builder';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import afterPack from '../../../scripts/after-pack.mjs';
import { ROOT, World } from '../../support/world.ts';
import { loadProject } from './project.ts';

const CERTIFICATE = 'Developer ID Application: Jo Smith (AB12CD34EF)';
const CONTENTS = 'mac/Petasos.app/Contents';
const PREBUILD = `${CONTENTS}/Resources/app.asar.unpacked/node_modules/node-pty/prebuilds/darwin-arm64`;
const FRAMEWORK = `${CONTENTS}/Frameworks/Electron Framework.framework/Electron Framework`;

let world: World;

/** An app as electron-builder has it before the hook, on a Mac whose `codesign` and `security` are mocks. */
beforeEach(() => {
  world = new World();
  world.write(`${PREBUILD}/pty.node`, '');
  chmodSync(world.write(`${PREBUILD}/spawn-helper`, ''), 0o644);
  world.write(FRAMEWORK, 'dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX\x01\x09111111111');
  world.program('bin/codesign', '');
  vi.stubEnv('PATH', `${world.bin}${delimiter}${process.env.PATH}`);
  for (const name of ['CSC_LINK', 'CSC_NAME', 'CSC_IDENTITY_AUTO_DISCOVERY']) vi.stubEnv(name, undefined);
  // A named keychain is read afresh each time.
  vi.stubEnv('CSC_KEYCHAIN', world.write('keychain', '     0 valid identities found\n'));
  const security = world.program('bin/security', `cat '${process.env.CSC_KEYCHAIN}'`);
  const { execFile } = childProcess;
  vi.spyOn(childProcess, 'execFile').mockImplementation((file, ...rest) =>
    execFile(file === '/usr/bin/security' ? security : file, ...rest),
  );
});

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  world.remove();
});

async function pack(changes: Configuration = {}, arch = Arch.arm64) {
  const packager = new MacPackager(await loadProject(changes));
  const appOutDir = join(world.home, 'mac');
  await afterPack({ packager, appOutDir, outDir: world.home, arch, targets: [], electronPlatformName: 'darwin' });
  return packager;
}

/** What electron-builder goes on to sign the app with, or null where it would skip signing. */
async function signing({ helper, platformSpecificBuildOptions: options }: MacPackager) {
  if (options.identity === null) return null;
  const identity = await helper.findSigningIdentity(false, false, options.identity, process.env.CSC_KEYCHAIN, options);
  if (!identity) return null;
  const { optionsForFile } = await helper.buildSignOptions(
    'app',
    identity,
    'distribution',
    false,
    options,
    null,
    Arch.arm64,
  );
  return { name: identity.name, app: optionsForFile!('app'), helpers: optionsForFile!('app/helper') };
}

test("with no certificate the app is signed ad hoc, hardened, and entitled to what Hermes's tools ask for", async () => {
  const { name, app, helpers } = (await signing(await pack()))!;
  expect(name).toBe('-');
  for (const { hardenedRuntime, entitlements } of [app, helpers]) {
    expect(hardenedRuntime).toBe(true);
    const granted = readFileSync(join(ROOT, String(entitlements)), 'utf8').matchAll(
      /<key>com\.apple\.security\.(.*)<\/key>\s*<true\/>/g,
    );
    expect([...granted].map(([, key]) => key)).toEqual([
      'cs.allow-jit',
      'cs.disable-library-validation',
      'device.audio-input',
      'automation.apple-events',
      'personal-information.addressbook',
      'personal-information.calendars',
    ]);
  }
});

test('a certificate in the keychain is used in place of the ad hoc identity', async () => {
  world.write('keychain', `  1) ${'A1'.repeat(20)} "${CERTIFICATE}"\n     1 valid identities found\n`);
  expect((await signing(await pack()))?.name).toBe(CERTIFICATE);
});

test('a build that must have a certificate fails without one, and one that declines signing stays unsigned', async () => {
  await expect(pack({ forceCodeSigning: true })).rejects.toThrow('cannot find valid "Developer ID Application"');
  expect(await signing(await pack({ mac: { identity: null } }))).toBeNull();
});

test("packaging sets the fuses, makes node-pty's helper executable, and refuses a node-pty that was not built", async () => {
  await pack();
  expect(world.read(FRAMEWORK).slice(-9)).toBe('100011011');
  expect(statSync(join(world.home, PREBUILD, 'spawn-helper')).mode & 0o777).toBe(0o755);
  await expect(pack({}, Arch.x64)).rejects.toThrow('node-pty is not built for darwin');
});
