import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { app, type BrowserWindow, dialog, shell } from 'electron';
import { fileVersions, isImage, viewFile } from '#main/host/file-view';
import { gitBranch } from '#main/host/git';
import type { Host } from '#main/host/host';
import { checkFolder, pathsOf, resolveIn } from '#main/host/paths';
import { FailureError } from '#shared/failure';
import { folderName } from '#shared/folder-name';
import { fileCalls, type FilePlace } from '#shared/ipc/files';
import { openInEditor } from '../editor';
import type { PageChannel } from '../page-channel';
import { fetchImage } from '../remote-image';

interface Parts {
  page: PageChannel;
  window: BrowserWindow;
  host: Host;
  isLocal: boolean;
  signal: AbortSignal;
}

const MAX_SAVE_BYTES = 100 * 1024 * 1024;

export function serveFiles({ page, window, host, isLocal, signal }: Parts): void {
  const locate = async ({ folder, path }: FilePlace): Promise<string> => {
    const resolved = resolveIn(await host.facts(signal), folder, path);
    if (resolved !== null) return resolved;
    throw new FailureError({
      kind: 'refused',
      cause: `${path} is on another computer, so it was not opened.`,
      remedy: 'If you trust that computer, open the file from your file manager.',
    });
  };
  const find = async (place: FilePlace): Promise<{ path: string; size: number }> => {
    const path = await locate(place);
    const [info] = await host.stat([path], signal);
    if (info?.type === 'file') return { path, size: info.size };
    const cause = info ? `${path} is not a file.` : `${path} does not exist.`;
    throw new FailureError({ kind: 'not-found', cause, remedy: 'Ask Hermes where it put the file.' });
  };
  const requireLocal = (): void => {
    if (isLocal) return;
    throw new FailureError({ kind: 'refused', cause: 'This file is on a server.', remedy: 'Download it first.' });
  };

  page.serve(fileCalls, {
    'files.loadWebImage': (url) => fetchImage(url, signal),
    'files.versions': ({ folder, paths }) => fileVersions(host, folder, paths, signal),
    'files.read': async ({ unless, ...place }) => viewFile(host, await locate(place), unless, signal),
    'files.preview': async (place) => {
      const { path } = await find(place);
      const content = isImage(path) ? (await viewFile(host, path, undefined, signal))?.content : undefined;
      return content?.type === 'image' ? content.url : null;
    },
    'files.openInEditor': async ({ line, ...place }) => {
      requireLocal();
      await openInEditor(host, (await find(place)).path, line, signal);
    },
    'files.showInFolder': async (place) => {
      requireLocal();
      shell.showItemInFolder(await locate(place));
    },
    'files.save': async (place) => {
      const { path, size } = await find(place);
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
