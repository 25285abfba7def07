import { type CommandId, COMMANDS } from '#shared/commands';
import type { WindowPushes } from '#shared/ipc/window';
import { subscriber } from '../bridge';
import { callWindow, windowNow } from '../shell/window-store';
import { useDialog } from '../ui/dialog-store';
import { isInPopup } from '../ui/keys';
import { attempt, toast } from '../ui/toast-store';
import { commandOf, matches, zoomOf } from './bindings';
import { onPlatform, pressedKeys } from './key-press';

export function keysLabel(keys: string): string {
  const { platform } = windowNow();
  const label = onPlatform(keys, platform);
  return platform === 'darwin' ? label.replace('Cmd+', '⌘').replace('Ctrl+', '⌃').replaceAll('Shift+', '⇧') : label;
}

export function shortcutOf(command: CommandId): string {
  return keysLabel(COMMANDS.find(({ id }) => id === command)?.keys ?? '');
}

export function keysOf(event: KeyboardEvent): string | null {
  return pressedKeys(event, windowNow().platform);
}

export function isPressed(event: KeyboardEvent, keys: string): boolean {
  return matches(event, windowNow().platform, keys);
}

export function commandFor(event: KeyboardEvent): CommandId | undefined {
  return commandOf(event, windowNow().platform);
}

/** The page handles the shortcuts itself, so that the terminal can keep the control keys that a shell needs. */
export function listenForShortcuts(run: (id: CommandId) => void): void {
  addEventListener('keydown', (event) => {
    if (event.defaultPrevented) return;
    const zoom = zoomOf(event, windowNow().platform);
    const id = commandFor(event);
    // Also where the command does not run, since macOS would pass the key on to the menu.
    if (zoom || id) event.preventDefault();
    if (zoom) attempt(callWindow('window.zoom', zoom));
    else if (id && !isInPopup(document.activeElement) && (!event.repeat || id.endsWith('-chat'))) run(id);
  });
}

/** The system's menus stay in reach over a dialog, where a command could replace a half-filled form. */
export function listenForMenus(run: (id: CommandId) => void): void {
  subscriber<WindowPushes>()('window.command', (id) => {
    // A dialog's own text can be quoted from its context menu.
    if (useDialog.getState().dialog === null || id === 'quote') run(id);
    else toast('Close the open dialog first.');
  });
}
