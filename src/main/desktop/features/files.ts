import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { app, type BrowserWindow, dialog, shell } from 'electron';
import { fileVersions, isImage, viewFile } from '#main/host/file-view';
import { gitBranch } from '#main/host/git';
import type { GuardedHost } from '#main/host/guarded-host';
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
  host: GuardedHost;
  isLocal: boolean;
  signal: AbortSignal;
}

const MAX_SAVE_BYTES = 100 * 1024 * 1024;

export function serveFiles({ page, window, host, isLocal, signal }: Parts): void {
  const resolve = async ({ folder, path }: FilePlace): Promise<string> =>
    resolveIn(await host.facts(signal), folder, path);
  const locate = async (place: FilePlace): Promise<string> => {
    const path = await resolve(place);
    await host.check(path, signal);
    return path;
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
    'files.read': async ({ unless, ...place }) => viewFile(host, await resolve(place), unless, signal),
    'files.allowShare': (root) => host.allow(root),
    'files.preview': async (place) => {
      const barrier = await host.barrierOf(await resolve(place), signal);
      if (barrier?.type === 'share') return { machine: barrier.machine };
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
      host.allow(asked);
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
