import { app, clipboard, Menu, type WebContents } from 'electron';
import { thisPlatform } from '#main/host/this-platform';
import type { CommandId } from '#shared/commands';
import type { Platform } from '#shared/platform';
import { menuTemplate } from './menu-template';

export function setApplicationMenu(run: (id: CommandId) => void, platform: Platform = thisPlatform): void {
  Menu.setApplicationMenu(Menu.buildFromTemplate(menuTemplate(platform, run, app.isPackaged)));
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
