// The first release's calls took no platform. Electron's main process is not there under Node, so its parts are noted.
import { EventEmitter } from 'node:events';
import type { MenuItemConstructorOptions as Item } from 'electron';
import { expect, test, vi } from 'vitest';
import { menuTemplate } from '#main/desktop/menu-template';
import { setApplicationMenu } from '#main/desktop/menus';
import { markTray, showTray } from '#main/desktop/tray';
import { createWindow } from '#main/desktop/window';
import { thisPlatform } from '#main/host/this-platform';

const seen = vi.hoisted(() => ({ menu: Array.of<Item>(), window: {}, trays: new Set<object>() }));

vi.mock('node:fs', () => ({ readFileSync: () => Buffer.of() }));

vi.mock('electron', () => {
  const ignore = () => undefined;
  return {
    app: { isPackaged: true },
    nativeTheme: {},
    nativeImage: { createFromPath: ignore, createFromBuffer: () => ({ setTemplateImage: ignore }) },
    Menu: { buildFromTemplate: (items: Item[]) => (seen.menu = items), setApplicationMenu: ignore },
    Tray: class {
      on = ignore;
      setImage = ignore;
      setTitle = ignore;
      setToolTip = () => seen.trays.add(this);
      setContextMenu = ignore;
      destroy = () => seen.trays.delete(this);
    },
    BrowserWindow: class extends EventEmitter {
      webContents = Object.assign(new EventEmitter(), { setWindowOpenHandler: ignore });
      loadURL = ignore;
      isDestroyed = () => true;
      constructor(options: object) {
        super();
        seen.window = options;
      }
    },
  };
});

const namesOf = (items: Item[]) => items.map(({ label, role }) => label ?? role);

test('a window is made from a log and its bounds', () => {
  createWindow(() => undefined, { x: 1, y: 2, width: 700, height: 500, maximized: false });
  expect(seen.window).toMatchObject({ width: 700, height: 500 });
});

test("the menu with no platform is this system's", () => {
  setApplicationMenu(() => undefined);
  expect(namesOf(seen.menu)).toEqual(namesOf(menuTemplate(thisPlatform, () => undefined, true)));
});

test('the tray comes and goes, and shows a request that came before it', () => {
  markTray(1, () => undefined);
  showTray(true, () => undefined);
  expect([seen.trays.size, namesOf(seen.menu)]).toEqual([1, ['1 request is waiting', 'Open Petasos', 'Quit']]);
  showTray(false, () => undefined);
  expect(seen.trays.size).toBe(0);
});
