import { type CommandId, COMMANDS } from '#shared/commands';
import { windowNow } from '../shell/window-store';
import { isComposing, isInPopup } from '../ui/keys';

const PUNCTUATION: Record<string, string> = {
  Period: '.',
  Comma: ',',
  Slash: '/',
  Backquote: '`',
  BracketLeft: '[',
  BracketRight: ']',
};

function onThisPlatform(keys: string): string {
  return keys.replace('CmdOrCtrl', windowNow().platform === 'darwin' ? 'Cmd' : 'Ctrl');
}

export function keysLabel(keys: string): string {
  const label = onThisPlatform(keys);
  return windowNow().platform === 'darwin'
    ? label.replace('Cmd+', '⌘').replace('Ctrl+', '⌃').replaceAll('Shift+', '⇧')
    : label;
}

export function shortcutOf(command: CommandId): string {
  return keysLabel(COMMANDS.find(({ id }) => id === command)?.keys ?? '');
}

/** By the letter on Latin layouts, and by the key's place on others. */
export function keyName({ key, code }: Pick<KeyboardEvent, 'key' | 'code'>): string {
  return /^[a-z]$/i.test(key) ? key.toUpperCase() : (PUNCTUATION[code] ?? code.replace('Key', ''));
}

export function commandFor(event: KeyboardEvent): CommandId | undefined {
  if (event.altKey || !(event.ctrlKey || event.metaKey) || isComposing(event)) return undefined;
  const pressed = [event.metaKey && 'Cmd', event.ctrlKey && 'Ctrl', event.shiftKey && 'Shift', keyName(event)]
    .filter(Boolean)
    .join('+');
  return COMMANDS.find(({ keys }) => keys && onThisPlatform(keys) === pressed)?.id;
}

/** The page handles the shortcuts itself, so that the terminal can keep the control keys that a shell needs. */
export function listenForShortcuts(run: (id: CommandId) => void): void {
  addEventListener('keydown', (event) => {
    const id = event.defaultPrevented || isInPopup(document.activeElement) ? undefined : commandFor(event);
    if (!id) return;
    event.preventDefault();
    if (!event.repeat || id.endsWith('-chat')) run(id);
  });
}
