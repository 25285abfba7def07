import { Download, File, Network } from 'lucide-react';
import { type ReactNode, use, useState } from 'react';
import { folderName } from '#shared/folder-name';
import { callFiles } from '../chat/calls';
import { hostPlatform } from '../shell/window-store';
import { IconButton } from '../ui/IconButton';
import { useAnswer } from '../ui/use-answer';
import { FolderContext, usePathOrigin } from './open-file';
import { PathLink } from './PathLink';
import { saveFile } from './save-file';
import { targetOfHref } from './targets';
import { useAllowedShares, useFileVersion } from './use-file-version';

interface Props {
  src: string;
  alt?: string;
  /** Set where `src` is a path as it stands, and not an address with escapes. */
  isPath?: boolean;
}

/** A file that Markdown shows in place: the picture, or a link where it is none. An `img` runs and fetches nothing. */
export function FileImage({ src, alt = '', isPath = false }: Props): ReactNode {
  const path = isPath ? src : targetOfHref(src, hostPlatform())?.path;
  return path ? <Preview key={path} path={path} alt={alt} /> : alt;
}

function Preview({ path, alt }: { path: string; alt: string }): ReactNode {
  const { folder } = usePathOrigin();
  // The pictures of a Markdown file are part of its text.
  const canSave = use(FolderContext) === null;
  const version = useFileVersion(path);
  const shares = useAllowedShares();
  const { value, failure } = useAnswer(`${folder} ${version} ${shares}`, async () =>
    version === undefined ? undefined : callFiles('files.preview', { folder, path }),
  );
  const [damaged, setDamaged] = useState<string | null>(null);
  const name = folderName(path);
  if (failure) return <span className="file-trouble">{alt ? `${alt}: ${failure.cause}` : failure.cause}</span>;
  if (typeof value === 'object' && value !== null) {
    return (
      <span className="file-chip">
        <Network size={14} />
        <PathLink path={path}>{alt || name}</PathLink> <span className="quiet">on {value.machine}</span>
      </span>
    );
  }
  const url = value;
  const isPicture = Boolean(url) && url !== damaged;
  return (
    <>
      {url && isPicture && (
        <span className="file-image">
          <PathLink path={path}>
            <img src={url} alt={alt || name} onError={() => setDamaged(url)} />
          </PathLink>
        </span>
      )}
      {(canSave || !isPicture) && (
        <span className="file-chip">
          <File size={14} />
          <PathLink path={path}>{alt || name}</PathLink>
          {canSave && <IconButton label={`Save ${name}`} icon={Download} onClick={() => saveFile({ folder, path })} />}
        </span>
      )}
    </>
  );
}
