import { app, clipboard, Menu, type MenuItemConstructorOptions, type WebContents } from 'electron';
import { type Command, type CommandId, COMMANDS } from '#shared/commands';

export function setApplicationMenu(run: (id: CommandId) => void): void {
  // The page handles the keys, so the menu only shows them.
  const items = (menu: Command['menu']): MenuItemConstructorOptions[] =>
    COMMANDS.filter((command) => command.menu === menu).map(({ id, label, keys }) => ({
      id,
      label,
      accelerator: keys,
      registerAccelerator: false,
      click: () => run(id),
    }));
  const roles = (...names: MenuItemConstructorOptions['role'][]): MenuItemConstructorOptions[] =>
    names.map((role) => ({ role }));
  const line = { type: 'separator' } as const;
  const isMac = process.platform === 'darwin';
  // Elsewhere the page does these by itself, and the menu would take Ctrl+C and the like from the terminal.
  const editing = roles('undo', 'redo', 'cut', 'copy', 'paste', 'selectAll').map((item) => ({
    ...item,
    registerAccelerator: isMac,
  }));
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(isMac ? roles('appMenu') : []),
      { label: '&File', submenu: [...items('File'), line, ...roles(isMac ? 'close' : 'quit')] },
      { label: '&Edit', submenu: [...editing, line, ...items('Edit')] },
      {
        label: '&View',
        submenu: [
          ...items('View'),
          line,
          ...roles('resetZoom', 'zoomIn', 'zoomOut', 'togglefullscreen'),
          ...(app.isPackaged ? [] : roles('toggleDevTools')),
        ],
      },
      { label: '&Chat', submenu: items('Chat') },
      ...(isMac ? roles('windowMenu') : []),
      { role: 'help', submenu: items('Help') },
    ]),
  );
}

/** Spelling suggestions, editing, and quoting. The library is loaded by the first right click, which it is then given. */
export function addContextMenu(page: WebContents, run: (id: CommandId) => void): void {
  page.once(
    'context-menu',
    (...click) => void loadContextMenu(page, run).then(() => page.emit('context-menu', ...click)),
  );
}

async function loadContextMenu(page: WebContents, run: (id: CommandId) => void): Promise<void> {
  const { default: contextMenu } = await import('electron-context-menu');
  if (page.isDestroyed()) return;
  contextMenu({
    window: page,
    showInspectElement: false,
    showSearchWithGoogle: false,
    // The library's own item calls `clipboard.write` in a form that Electron refuses from 44 on.
    showCopyLink: false,
    append: (_actions, { linkURL, selectionText, isEditable }) => [
      { label: 'Copy Lin&k', visible: linkURL !== '', click: () => void clipboard.writeText(linkURL) },
      { label: 'Quote', visible: selectionText !== '' && !isEditable, click: () => run('quote') },
    ],
  });
}
