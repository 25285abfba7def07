import { writeFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { app, type BrowserWindow, dialog } from 'electron';
import { gitBranch } from '#main/host/git';
import type { Host } from '#main/host/host';
import { checkFolder, expandHome, pathsOf } from '#main/host/paths';
import { FailureError } from '#shared/failure';
import { folderName } from '#shared/folder-name';
import { fileCalls } from '#shared/ipc/files';
import type { PageChannel } from '../page-channel';
import { fetchImage } from '../remote-image';

interface Parts {
  page: PageChannel;
  window: BrowserWindow;
  host: Host;
  signal: AbortSignal;
}

const IMAGE_TYPES: Record<string, string> = {
  '.png': 'png',
  '.jpg': 'jpeg',
  '.jpeg': 'jpeg',
  '.gif': 'gif',
  '.webp': 'webp',
  '.avif': 'avif',
  '.svg': 'svg+xml',
};

const MEGABYTE = 1024 * 1024;
const MAX_PREVIEW_BYTES = 20 * MEGABYTE;
const MAX_SAVE_BYTES = 100 * MEGABYTE;

export function serveFiles({ page, window, host, signal }: Parts): void {
  const find = async (asked: string): Promise<{ path: string; size: number }> => {
    const path = expandHome(await host.facts(signal), asked);
    const [info] = await host.stat([path], signal);
    if (info?.type === 'file') return { path, size: info.size };
    const cause = info ? `${path} is not a file.` : `${path} does not exist.`;
    throw new FailureError({ kind: 'not-found', cause, remedy: 'Ask Hermes where it put the file.' });
  };

  page.serve(fileCalls, {
    'files.loadWebImage': (url) => fetchImage(url, signal),
    'files.preview': async (asked) => {
      const { path, size } = await find(asked);
      const type = IMAGE_TYPES[extname(path).toLowerCase()];
      if (!type || size > MAX_PREVIEW_BYTES) return null;
      return `data:image/${type};base64,${Buffer.from(await host.readFile(path, MAX_PREVIEW_BYTES, signal)).toString('base64')}`;
    },
    'files.save': async (asked) => {
      const { path, size } = await find(asked);
      if (size > MAX_SAVE_BYTES) {
        throw new FailureError({
          kind: 'limit',
          cause: `${path} is larger than 100 MB.`,
          remedy: 'Copy it with scp or a file manager.',
        });
      }
      const { filePath } = await dialog.showSaveDialog(window, {
        defaultPath: join(app.getPath('downloads'), folderName(path)),
      });
      if (!filePath) return null;
      await writeFile(filePath, await host.readFile(path, MAX_SAVE_BYTES, signal));
      return filePath;
    },
    'files.listFolder': async (asked) => {
      const paths = pathsOf(await host.facts(signal));
      const path = await checkFolder(host, asked, signal);
      const folders = (await host.list(path, signal))
        .filter(({ name, type }) => type === 'folder' && !name.startsWith('.'))
        .map(({ name }) => ({ name, path: paths.join(path, name) }))
        .sort((a, b) => a.name.localeCompare(b.name));
      return { path, parent: paths.dirname(path) === path ? null : paths.dirname(path), folders };
    },
    'files.branch': (folder) => gitBranch(host, folder, signal),
  });
}
