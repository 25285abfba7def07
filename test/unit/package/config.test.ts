import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MacPackager } from 'electron-builder';
import { expect, test, vi } from 'vitest';
import { loadProject, ROOT } from './project.ts';

async function infoPlist() {
  const packager = new MacPackager(await loadProject());
  // Converting the icon takes a tool from the network.
  vi.spyOn(packager, 'getIconPath').mockResolvedValue(null);
  const plist: Record<string, unknown> = {};
  await packager.applyCommonInfo(plist, ROOT);
  return plist;
}

test("the configuration fits electron-builder's schema, which a misspelt key does not", async () => {
  expect((await loadProject()).config.win?.target).toBe('nsis');
  await expect(loadProject(JSON.parse('{"nsis": {"oneClik": false}}'))).rejects.toThrow('configuration.nsis');
});

test.each([
  ['NSMicrophoneUsageDescription', 'dictate'],
  ['NSLocalNetworkUsageDescription', 'SSH'],
  ['NSAppleEventsUsageDescription', 'Notes, Messages and Find My'],
  ['NSContactsUsageDescription', 'contacts'],
  ['NSScreenCaptureUsageDescription', 'screenshot'],
  ['NSRemindersUsageDescription', 'reminders'],
  ['NSRemindersFullAccessUsageDescription', 'reminders'],
  ['NSCalendarsUsageDescription', 'events'],
  ['NSCalendarsFullAccessUsageDescription', 'events'],
])('macOS is given a reason in %s', async (key, words) => {
  expect((await infoPlist())[key]).toContain(words);
});

test('the oldest macOS that may open the app is the oldest that its Electron runs on', async () => {
  const versions: Record<string, string> = { Ventura: '13.0', Sonoma: '14.0', Sequoia: '15.0' };
  const readme = readFileSync(join(ROOT, 'node_modules/electron/README.md'), 'utf8');
  const [, name] = /macOS \((\w+) and up\)/.exec(readme)!;
  expect(await infoPlist()).toHaveProperty('LSMinimumSystemVersion', versions[name!] ?? name);
});
