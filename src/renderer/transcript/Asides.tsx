import { ChevronRight } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { directionOf } from '../markdown/direction';
import { Markdown } from '../markdown/Markdown';
import { useSetting } from '../shell/window-store';
import { useDisclosure } from './expanded';

interface Props {
  itemKey: string;
  text: string;
}

/** More than fits on the one line that is shown. */
const PREVIEW_CHARS = 200;

export const Reasoning = memo(function Reasoning({ itemKey, text }: Props): ReactNode {
  const [open, toggle] = useDisclosure(itemKey);
  const density = useSetting('reasoning');
  const asLine = useSetting('toolCalls') === 'line';
  if (density === 'hidden') return null;
  const whole = (className: string): ReactNode => (
    <p className={className} dir={directionOf(text)}>
      {text.trim()}
    </p>
  );
  if (density === 'inline') return whole('reasoning-inline');
  return (
    <div className={asLine ? 'step-line' : 'reply-inset'}>
      <div className={asLine ? 'step' : 'reasoning'} data-kind="reasoning">
        <button type="button" className={asLine ? 'step-open' : 'disclosure'} aria-expanded={open} onClick={toggle}>
          {!asLine && <ChevronRight className="chevron" />}
          <span className="tag">REASONING</span>
          {!open && (
            <span className="clipped quiet" dir={directionOf(text)}>
              {text.slice(0, PREVIEW_CHARS).replaceAll('**', '')}
            </span>
          )}
        </button>
        {open && whole('reasoning-text')}
      </div>
    </div>
  );
});

export const Summary = memo(function Summary({ itemKey, text }: Props): ReactNode {
  const [open, toggle] = useDisclosure(itemKey);
  return (
    <div className="reply-inset">
      <button type="button" className="disclosure summary" aria-expanded={open} onClick={toggle}>
        <ChevronRight className="chevron" />
        Earlier messages were summarised
      </button>
      {open && <Markdown text={text} />}
    </div>
  );
});
