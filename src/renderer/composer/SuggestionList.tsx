import './SuggestionList.css';
import type { ReactNode } from 'react';
import { OptionList } from '../ui/OptionList';
import type { Suggestions } from './use-suggestions';

export function SuggestionList({
  id,
  suggestions: { name, options, problems, active, choose },
}: {
  id: string;
  suggestions: Suggestions;
}): ReactNode {
  return (
    <div className="suggestions">
      <OptionList id={id} name={name} options={options} active={active} onChoose={choose}>
        {({ label, hint, description, source }) => (
          <>
            <code>
              {label} {hint && <span className="quiet">{hint}</span>}
            </code>
            <span className="clipped quiet" title={description}>
              {description}
            </span>
            <small data-source={source}>{source}</small>
          </>
        )}
      </OptionList>
      {problems.map((problem) => (
        <p key={problem} className="warning">
          {problem}
        </p>
      ))}
    </div>
  );
}
