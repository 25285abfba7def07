import { cpSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { expect } from '../support/app.ts';
import { ROOT } from '../support/world.ts';
import { run, test } from './installed.ts';

const { mac, afterPack } = parse(readFileSync(join(ROOT, 'electron-builder.yml'), 'utf8'));

test('macOS is told why the app wants the microphone and the local network', () => {
  expect(mac.extendInfo).toEqual({
    NSMicrophoneUsageDescription: expect.stringContaining('dictate'),
    NSLocalNetworkUsageDescription: expect.stringContaining('SSH'),
  });
  for (const file of [mac.entitlements, mac.entitlementsInherit]) {
    const granted = readFileSync(join(ROOT, file), 'utf8').matchAll(
      /<key>com\.apple\.security\.(.*)<\/key>\s*<true\/>/g,
    );
    expect([...granted].map(([, name]) => name)).toEqual([
      'cs.allow-jit',
      'cs.disable-library-validation',
      'device.audio-input',
    ]);
  }
});

test("packaging makes node-pty's helper executable, and refuses a node-pty that was not built", async ({ world }) => {
  const prebuilds = join(world.home, 'app.asar.unpacked/node_modules/node-pty/prebuilds');
  cpSync(join(ROOT, 'node_modules/node-pty/prebuilds/darwin-arm64'), join(prebuilds, 'darwin-arm64'), {
    recursive: true,
  });
  const script = `
    const [{ Arch }, hook] = await Promise.all([import('electron-builder'), import('./${afterPack}')]);
    const [, electronPlatformName, resources] = process.argv;
    hook.default({ electronPlatformName, arch: Arch.arm64, packager: { getResourcesDir: () => resources } });`;
  const pack = (platform: string) => run(['node', '--input-type=module', '-e', script, platform, world.home], ROOT);
  await pack('darwin');
  expect(statSync(join(prebuilds, 'darwin-arm64/spawn-helper')).mode & 0o777).toBe(0o755);
  await expect(pack('linux')).rejects.toThrow('node-pty is not built for linux');
});
