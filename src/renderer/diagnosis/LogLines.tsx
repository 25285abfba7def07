import { type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react';
import { isAtEnd, placeOf } from '../transcript/following';

const FOLLOW_EVERY_MS = 1000;

/** Shows the end of a log and asks for more, except while someone reads further up or has selected some of it. */
export function LogLines({ text, refresh }: { text: string; refresh: () => void }): ReactNode {
  const well = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => {
    if (text) well.current?.scrollTo(0, well.current.scrollHeight);
  }, [text]);

  const follow = useEffectEvent(() => {
    if (!well.current) return;
    const selection = getSelection();
    const isSelected = selection?.type === 'Range' && selection.containsNode(well.current, true);
    if (!isSelected && isAtEnd(placeOf(well.current))) refresh();
  });
  useEffect(() => {
    const timer = setInterval(() => follow(), FOLLOW_EVERY_MS);
    return () => clearInterval(timer);
  }, []);

  return (
    <pre className="well log-lines" role="region" aria-label="Log lines" tabIndex={0} ref={well}>
      {text || 'No lines.'}
    </pre>
  );
}
