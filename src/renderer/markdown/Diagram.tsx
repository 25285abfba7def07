import mermaid from 'mermaid';
import { type ReactNode, useEffect, useState } from 'react';
import { messageOf } from '#shared/failure';
import { useDarkScheme } from '../ui/color-scheme';

/** Drawn as an image, in which no script runs and from which no request can be made. */
export default function Diagram({ source }: { source: string }): ReactNode {
  const dark = useDarkScheme();
  const [drawn, setDrawn] = useState<{ url: string; width: number } | { error: string } | null>(null);
  useEffect(() => {
    mermaid.initialize({
      startOnLoad: false,
      securityLevel: 'strict',
      suppressErrorRendering: true,
      theme: dark ? 'dark' : 'neutral',
    });
    mermaid.render(`diagram-${crypto.randomUUID()}`, source).then(
      ({ svg }) => {
        const width = Number(/viewBox="\S+ \S+ (\S+)/.exec(svg)?.[1]);
        setDrawn({ url: `data:image/svg+xml,${encodeURIComponent(svg)}`, width });
      },
      (error: unknown) => setDrawn({ error: messageOf(error).split('\n', 1).join('') }),
    );
  }, [source, dark]);
  if (!drawn) return null;
  if ('error' in drawn) return <p className="diagram quiet">The diagram could not be drawn: {drawn.error}</p>;
  return <img className="diagram" src={drawn.url} width={drawn.width || undefined} alt="Diagram of the code above" />;
}
