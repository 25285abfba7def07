import { Image } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { callFiles } from '../chat/calls';
import { attempt } from '../ui/toast-store';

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
