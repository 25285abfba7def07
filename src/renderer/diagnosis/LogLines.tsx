import { type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react';

const FOLLOW_EVERY_MS = 1000;

/** Scroll positions are fractional when the page is zoomed. */
const END_SLACK_PX = 4;

/** Shows the end of a log and asks for more, except while someone reads further up or has selected some of it. */
export function LogLines({ text, refresh }: { text: string; refresh: () => void }): ReactNode {
  const well = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => {
    if (text) well.current?.scrollTo(0, well.current.scrollHeight);
  }, [text]);

  const follow = useEffectEvent(() => {
    if (!well.current) return;
    const { scrollHeight, scrollTop, clientHeight } = well.current;
    const selection = getSelection();
    const isSelected = selection?.type === 'Range' && selection.containsNode(well.current, true);
    if (!isSelected && scrollHeight - scrollTop - clientHeight <= END_SLACK_PX) refresh();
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
