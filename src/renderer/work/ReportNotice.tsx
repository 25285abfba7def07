import './work.css';
import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { useDisclosure } from '../transcript/expanded';
import type { PromptRow } from '../transcript/rows';
import { headlineOf } from './labels';

/** A prompt that the user did not write. Opened, it shows just what the model was sent. */
export function ReportNotice({ row: { key, prompt, pending } }: { row: PromptRow }): ReactNode {
  const [open, toggle] = useDisclosure(key);
  const { sentAs = '' } = prompt;
  return (
    <div className="report" role="note">
      <button type="button" className="disclosure summary" aria-expanded={open} onClick={toggle}>
        <ChevronRight className="chevron" />
        {headlineOf(sentAs)}
        {pending && '. Hermes will be told when it is ready'}
      </button>
      {open && (
        <pre className="well" tabIndex={0}>
          {sentAs}
        </pre>
      )}
    </div>
  );
}

/** A subagent's prompt is its parent's words, so it is no bubble of the user's and cannot be edited. */
export function Goal({ row: { key, prompt } }: { row: PromptRow }): ReactNode {
  return (
    <p className="subagent-goal" dir="auto">
      <span className="tag">GOAL</span> <span data-item={key}>{prompt.text}</span>
    </p>
  );
}
