import { ChevronRight } from 'lucide-react';
import { memo, type ReactNode } from 'react';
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
  if (density === 'hidden') return null;
  if (density === 'inline') return <p className="reasoning-inline">{text.trim()}</p>;
  return (
    <div className="reply-inset">
      <div className="reasoning">
        <button type="button" className="disclosure" aria-expanded={open} onClick={toggle}>
          <ChevronRight className="chevron" />
          <span className="tag">REASONING</span>
          {!open && (
            <span className="clipped quiet" dir="auto">
              {text.slice(0, PREVIEW_CHARS)}
            </span>
          )}
        </button>
        {open && <p className="reasoning-text">{text.trim()}</p>}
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
