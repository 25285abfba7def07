import { CornerLeftUp, Folder } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { callFiles } from '../chat/calls';
import { FormDialog } from '../ui/FormDialog';
import { useAnswer } from '../ui/use-answer';

/** Picks a folder on a server, where the system's own picker cannot go. */
export function FolderBrowser({
  start,
  onChoose,
}: {
  start: string;
  onChoose: (folder: string) => Promise<void>;
}): ReactNode {
  const [path, setPath] = useState(start);
  const { value: listing, failure } = useAnswer(path, () => callFiles('files.listFolder', path || '~'), 100);
  const choose = async (): Promise<void> => onChoose((await callFiles('files.listFolder', path || '~')).path);
  const entries = [...(listing?.parent ? [{ name: '..', path: listing.parent }] : []), ...(listing?.folders ?? [])];
  return (
    <FormDialog title="Working folder" action="Choose" onSubmit={choose}>
      <input
        className="input"
        aria-label="Folder"
        spellCheck={false}
        value={path}
        onChange={({ target }) => setPath(target.value)}
      />
      <div className="options folder-list">
        {failure && <p className="quiet">{failure.cause}</p>}
        {entries.map((entry) => (
          <button key={entry.path} type="button" className="text-button" onClick={() => setPath(entry.path)}>
            {entry.name === '..' ? <CornerLeftUp size={14} /> : <Folder size={14} />} {entry.name}
          </button>
        ))}
      </div>
    </FormDialog>
  );
}
