// Earlier releases loaded the page from `file:`. Chromium files the panes' widths and the zoom under that origin.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { WebContentsView } from 'electron';
import { PAGE_FOLDER, PAGE_URL } from './page-scheme';

/** True at most once for a data folder. Ask before Electron is ready, as Chromium then makes its storage. */
export function claimOldPageStorage(dataFolder: string): boolean {
  try {
    writeFileSync(join(dataFolder, 'page-moved'), '', { flag: 'wx' });
  } catch {
    // It is there already, or the disk is full and a later launch will try again.
    return false;
  }
  return existsSync(join(dataFolder, 'Local Storage'));
}

/** The page that it loads has no bridge, and so does nothing. */
export async function moveOldPageStorage(): Promise<void> {
  const view = new WebContentsView({ webPreferences: { sandbox: true, contextIsolation: true } });
  const page = view.webContents;
  try {
    await page.loadFile(join(PAGE_FOLDER, 'index.html'));
    const entries: unknown = await page.executeJavaScript('Object.entries(localStorage)');
    const { zoomLevel } = page;
    await page.loadURL(PAGE_URL);
    await page.executeJavaScript(`for (const entry of ${JSON.stringify(entries)}) localStorage.setItem(...entry)`);
    page.zoomLevel = zoomLevel;
  } finally {
    // By way of the view, which would take its page with it if it were collected before.
    view.webContents.close();
  }
}
