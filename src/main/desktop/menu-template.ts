import type { MenuItemConstructorOptions as Item } from 'electron';
import { type Command, type CommandId, COMMANDS } from '#shared/commands';
import type { Platform } from '#shared/platform';

const LINE: Item = { type: 'separator' };

const roles = (...names: Item['role'][]): Item[] => names.map((role) => ({ role }));

/** The application menu, laid out as that system's users expect. */
export function menuTemplate(platform: Platform, run: (id: CommandId) => void, isPackaged: boolean): Item[] {
  const isMac = platform === 'darwin';
  // The page handles the keys, so the menu only shows them. macOS still gives it any that the page leaves alone.
  const items = (wanted: (command: Command & { id: CommandId }) => boolean): Item[] =>
    COMMANDS.filter(wanted).map(({ id, label, keys }) => ({
      id,
      label,
      accelerator: keys,
      registerAccelerator: false,
      click: () => run(id),
    }));
  const isInAppMenu = ({ id }: { id: CommandId }): boolean => isMac && id === 'settings';
  const itemsOf = (menu: Command['menu']): Item[] => items((command) => command.menu === menu && !isInAppMenu(command));
  // Elsewhere the page does these by itself, and the menu would take Ctrl+C and the like from the terminal.
  const editing = roles('undo', 'redo', 'cut', 'copy', 'paste', 'selectAll').map((item) => ({
    ...item,
    registerAccelerator: isMac,
  }));
  const appMenu: Item = {
    role: 'appMenu',
    submenu: [
      ...roles('about'),
      LINE,
      ...items(isInAppMenu),
      LINE,
      ...roles('services'),
      LINE,
      ...roles('hide', 'hideOthers', 'unhide'),
      LINE,
      ...roles('quit'),
    ],
  };
  return [
    ...(isMac ? [appMenu] : []),
    { label: '&File', submenu: [...itemsOf('File'), LINE, ...roles(isMac ? 'close' : 'quit')] },
    { label: '&Edit', submenu: [...editing, LINE, ...itemsOf('Edit')] },
    {
      label: '&View',
      submenu: [
        ...itemsOf('View'),
        LINE,
        ...roles('resetZoom', 'zoomIn', 'zoomOut', 'togglefullscreen'),
        ...(isPackaged ? [] : roles('toggleDevTools')),
      ],
    },
    { label: '&Chat', submenu: itemsOf('Chat') },
    ...(isMac ? roles('windowMenu') : []),
    { role: 'help', submenu: itemsOf('Help') },
  ];
}
