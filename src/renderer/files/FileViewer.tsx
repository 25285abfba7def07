import { Download, FolderOpen, SquareArrowOutUpRight, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useRef, useState } from 'react';
import { folderName } from '#shared/folder-name';
import type { FileView } from '#shared/ipc/files';
import { callFiles } from '../chat/calls';
import { useChat, useChatStore } from '../chat/chat-store';
import { isPressed } from '../commands/keyboard';
import { useSideTab } from '../shell/side-tab';
import { hostPlatform, useWindow } from '../shell/window-store';
import { CopyButton } from '../ui/CopyButton';
import { FailureCard } from '../ui/FailureCard';
import { IconButton } from '../ui/IconButton';
import { attempt } from '../ui/toast-store';
import { useIsPageShown } from '../ui/use-is-page-shown';
import { backToChat, useFileFocus } from './file-focus';
import { shortPath } from './file-labels';
import { FileBody, hasTwoViews, textOf } from './FileBody';
import { closeFile, type OpenedFile } from './open-file';
import { saveFile } from './save-file';
import { useFile } from './use-file';

export default function FileViewer({ opened }: { opened: OpenedFile }): ReactNode {
  const chat = useChatStore();
  const chatFolder = useChat(({ folder }) => folder);
  const isPageShown = useIsPageShown();
  const { file, failure } = useFile(opened, useSideTab() === 'file' && isPageShown);
  const body = useRef<HTMLDivElement>(null);
  useFileFocus(chat, opened, body);
  const [chosen, setChosen] = useState<{ of: OpenedFile; source: boolean } | null>(null);
  const showsSource = chosen?.of === opened ? chosen.source : opened.line !== undefined;
  const path = file?.path ?? opened.path;

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Escape') {
      // Elsewhere this key stops the turn.
      event.preventDefault();
      backToChat(chat, opened);
    } else if (isPressed(event.nativeEvent, 'CmdOrCtrl+A') && body.current) {
      event.preventDefault();
      getSelection()?.selectAllChildren(body.current.querySelector('.file-text') ?? body.current);
    }
  };

  return (
    <div className="file-tab" onKeyDown={onKeyDown}>
      <div className="file-head">
        <h2 className="clipped" title={path}>
          <bdi dir="ltr">{shortPath(path, chatFolder, hostPlatform())}</bdi>
        </h2>
        <span className="grow" />
        {file && hasTwoViews(file) && (
          <button
            type="button"
            className="text-button"
            aria-pressed={showsSource}
            onClick={() => setChosen({ of: opened, source: !showsSource })}
          >
            Source
          </button>
        )}
        {file && <Actions file={file} line={opened.line} />}
        <IconButton label="Close file" icon={X} onClick={() => closeFile(chat)} />
      </div>
      {failure && <FailureCard failure={failure} />}
      {file?.content.type === 'text' && !file.content.isUtf8 && (
        <p className="file-note" role="status">
          This file is not UTF-8, so some characters show as {'\uFFFD'}. Save it as UTF-8 to read them.
        </p>
      )}
      <div ref={body} className="file-body" role="region" aria-label={folderName(path)} tabIndex={0}>
        {file && <FileBody file={file} opened={opened} showsSource={showsSource} />}
        {!file && !failure && <p className="file-message file-loading">Opening…</p>}
      </div>
    </div>
  );
}

function Actions({ file, line }: { file: FileView; line: number | undefined }): ReactNode {
  const isOnServer = useWindow(({ server }) => server.kind === 'remote');
  const { type } = file.content;
  if (type === 'share') return null;
  const place = { folder: null, path: file.path };
  const text = textOf(file);
  const isOrdinary = type !== 'missing' && type !== 'folder' && type !== 'special';
  return (
    <>
      {text && <CopyButton label="Copy file" text={() => text} />}
      {isOrdinary && (
        <IconButton label={isOnServer ? 'Download' : 'Save a copy'} icon={Download} onClick={() => saveFile(place)} />
      )}
      {!isOnServer && isOrdinary && (
        <IconButton
          label="Open in editor"
          icon={SquareArrowOutUpRight}
          onClick={() => attempt(callFiles('files.openInEditor', { ...place, line }))}
        />
      )}
      {!isOnServer && type !== 'missing' && (
        <IconButton
          label="Show in folder"
          icon={FolderOpen}
          onClick={() => attempt(callFiles('files.showInFolder', place))}
        />
      )}
    </>
  );
}
