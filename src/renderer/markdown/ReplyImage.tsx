import { Download, Image } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { messageOf } from '#shared/failure';
import { folderName } from '#shared/folder-name';
import { callFiles } from '../chat/calls';
import { attempt, toast } from '../ui/toast-store';

/** Loading it tells its server that the reply was read, so it waits for a click. */
export function WebImage({ url, alt }: { url: string; alt: string }): ReactNode {
  const [loaded, setLoaded] = useState<string | null>(null);
  if (loaded) return <img src={loaded} alt={alt} />;
  return (
    <button
      type="button"
      className="button"
      title={url}
      onClick={() => attempt(callFiles('files.loadWebImage', url).then(setLoaded))}
    >
      <Image size={14} /> Load {alt || 'image'} from {URL.parse(url)?.host}
    </button>
  );
}

/** A file on Hermes's host. With a label it is a link in a sentence, and is not read until it is clicked. */
export function ReplyFile({ path, label }: { path: string; label?: ReactNode }): ReactNode {
  const [preview, setPreview] = useState<string | null>(null);
  const [trouble, setTrouble] = useState<string | null>(null);
  const isLink = label !== undefined;
  useEffect(() => {
    if (!isLink)
      callFiles('files.preview', { folder: null, path }).then(setPreview, (error: unknown) =>
        setTrouble(messageOf(error)),
      );
  }, [path, isLink]);
  const save = (): void =>
    attempt(callFiles('files.save', { folder: null, path }).then((saved) => saved && toast(`Saved to ${saved}`)));

  if (trouble) return <span className="file-trouble">{trouble}</span>;
  return (
    <>
      {preview && <img src={preview} alt={folderName(path)} />}
      <button type="button" className={isLink ? 'link-button' : 'button'} title={`Save ${path}`} onClick={save}>
        {label ?? (
          <>
            <Download size={14} /> Save {folderName(path)}
          </>
        )}
      </button>
    </>
  );
}
