import { Binary, Cable, File, FileQuestionMark, FileWarning, Folder, ImageOff } from 'lucide-react';
import { type ReactNode, useDeferredValue, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { folderName } from '#shared/folder-name';
import type { FileView } from '#shared/ipc/files';
import { Markdown } from '../markdown/Markdown';
import { linesOf } from '../output/code-pieces';
import { CodeLines } from '../output/CodeLines';
import { sizeLabel } from './file-labels';
import { FileMessage } from './FileMessage';
import { FolderContext, type OpenedFile } from './open-file';
import { OnOtherComputer } from './OnOtherComputer';

/** Drawing more than this at once would hold up the window, so a longer file shows its source. */
const MAX_MARKDOWN_CHARS = 200_000;

/** About two screens, which are drawn before the rest. */
const FIRST_CHARS = 4000;

const FRONT_MATTER = /^---\r?\n(?<fields>[\w-]+:[^]*?)\r?\n---(?:\r?\n|$)/;

export function textOf({ content }: FileView): string | undefined {
  return 'text' in content ? content.text : undefined;
}

/** Whether the file is drawn, and also has a source to read. */
export function hasTwoViews(file: FileView): boolean {
  const text = textOf(file);
  if (!text) return false;
  return file.content.type === 'image' || (/\.(?:md|markdown)$/i.test(file.path) && text.length <= MAX_MARKDOWN_CHARS);
}

interface Props {
  file: FileView;
  opened: OpenedFile;
  showsSource: boolean;
}

export function FileBody({ file, opened, showsSource }: Props): ReactNode {
  const { path, folder, size, content } = file;
  const text = textOf(file);
  if (text && (showsSource || !hasTwoViews(file))) return <Source text={text} path={path} opened={opened} />;
  switch (content.type) {
    case 'text':
      return text ? <Document text={text} folder={folder} /> : <FileMessage icon={File} title="This file is empty" />;
    case 'image':
      return <Picture key={file.version} url={content.url} name={folderName(path)} size={size} />;
    case 'binary':
      return (
        <FileMessage icon={Binary} title="This is a binary file">
          It has {sizeLabel(size)}, and cannot be shown here. If it is text, save it as UTF-8.
        </FileMessage>
      );
    case 'too-large':
      return (
        <FileMessage icon={FileWarning} title="This file is too large to show">
          It has {sizeLabel(size)}, and the limit is {sizeLabel(content.limit)}.
        </FileMessage>
      );
    case 'missing':
      return (
        <FileMessage icon={FileQuestionMark} title="This file does not exist">
          Nothing is at {path}. It may have been moved or deleted.
        </FileMessage>
      );
    case 'share':
      return <OnOtherComputer machine={content.machine} root={content.root} />;
    case 'folder':
      return <FileMessage icon={Folder} title="This is a folder, not a file" />;
    case 'special':
      return (
        <FileMessage icon={Cable} title="This is not an ordinary file">
          It is a pipe, a socket or a device, so it was not read.
        </FileMessage>
      );
  }
}

function Source({ text, path, opened }: { text: string; path: string; opened: OpenedFile }): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const count = useMemo(() => linesOf(text).length, [text]);
  const { line, lastLine } = opened;
  const isPastEnd = line !== undefined && line > count;
  // Once for each request, so that a change of the file leaves the reader where they are.
  useLayoutEffect(() => {
    if (opened.line !== undefined)
      element.current?.querySelector('[aria-current]')?.scrollIntoView({ block: 'center' });
  }, [opened, isPastEnd]);
  return (
    <>
      {isPastEnd && (
        <p className="file-note" role="status">
          There is no line {line}. The file ends at line {count}.
        </p>
      )}
      <div ref={element} className="file-text">
        <CodeLines text={text} path={path} marked={line ? { from: line, to: lastLine ?? line } : undefined} />
      </div>
    </>
  );
}

function Document({ text, folder }: { text: string; folder: string }): ReactNode {
  const front = FRONT_MATTER.exec(text);
  const whole = text.slice(front?.[0].length).replaceAll('\r\n', '\n');
  const cut = whole.indexOf('\n\n', FIRST_CHARS);
  const drawn = useDeferredValue(whole, cut < 0 ? whole : whole.slice(0, cut));
  return (
    <div className="file-text file-document">
      {front?.groups?.fields && <CodeLines text={front.groups.fields} language="yaml" firstLine={2} />}
      <FolderContext value={folder}>
        <Markdown text={drawn} />
      </FolderContext>
    </div>
  );
}

/** An SVG in an `img` runs no script and makes no request. */
export function Picture({ url, name, size }: { url: string; name: string; size: number }): ReactNode {
  const [pixels, setPixels] = useState<string | null>(null);
  const [isDamaged, setIsDamaged] = useState(false);
  if (isDamaged) {
    return (
      <FileMessage icon={ImageOff} title="This image cannot be shown">
        It is damaged, or not in the format that its name says.
      </FileMessage>
    );
  }
  return (
    <figure className="file-picture">
      <img
        src={url}
        alt={name}
        onLoad={({ currentTarget }) => setPixels(`${currentTarget.naturalWidth} × ${currentTarget.naturalHeight}`)}
        onError={() => setIsDamaged(true)}
      />
      <figcaption className="quiet figure">{[pixels, sizeLabel(size)].filter(Boolean).join(' · ')}</figcaption>
    </figure>
  );
}
