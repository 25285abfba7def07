// What a key press means anywhere in the window.
import { type CommandId, COMMANDS } from '#shared/commands';
import type { Platform } from '#shared/platform';
import { type KeyPress, onPlatform, pressedKeys } from './key-press';

const ZOOMS = [
  ['in', 'CmdOrCtrl+Plus'],
  ['out', 'CmdOrCtrl+-'],
  ['reset', 'CmdOrCtrl+0'],
] as const;

export function matches(event: KeyPress, platform: Platform, ...anyOf: string[]): boolean {
  const pressed = pressedKeys(event, platform);
  return anyOf.some((keys) => onPlatform(keys, platform) === pressed);
}

export function commandOf(event: KeyPress, platform: Platform): CommandId | undefined {
  const pressed = pressedKeys(event, platform);
  const isPressed = (keys?: string): boolean => keys !== undefined && onPlatform(keys, platform) === pressed;
  return COMMANDS.find(({ keys, otherKeys }) => isPressed(keys) || isPressed(otherKeys))?.id;
}

export function zoomOf(event: KeyPress, platform: Platform): (typeof ZOOMS)[number][0] | undefined {
  return ZOOMS.find(([, keys]) => matches(event, platform, keys))?.[0];
}

/** The number of an answer, pressed alone or with the platform's command key. */
export function digitOf(event: KeyPress, platform: Platform): number | undefined {
  const rest = pressedKeys(event, platform)?.replace(onPlatform('CmdOrCtrl+', platform), '') ?? '';
  return /^[1-9]$/.test(rest) ? Number(rest) : undefined;
}
