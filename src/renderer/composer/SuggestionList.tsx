import './SuggestionList.css';
import type { ReactNode } from 'react';
import { composed, lastName } from '#shared/fuzzy';
import { Marked } from '../ui/Marked';
import { OptionList } from '../ui/OptionList';
import type { Suggestion, Suggestions } from './use-suggestions';

export function SuggestionList({
  id,
  suggestions: { name, options, problems, note, active, choose },
}: {
  id: string;
  suggestions: Suggestions;
}): ReactNode {
  const isFiles = name === 'Files';
  return (
    <div className="suggestions">
      {options.length > 0 && (
        <OptionList
          id={id}
          name={name}
          options={options}
          active={active}
          onChoose={choose}
          attributesOf={({ label }) => (isFiles ? { 'aria-label': label, title: label } : {})}
        >
          {(option) => (isFiles ? <PathLine {...option} /> : <CommandLine {...option} />)}
        </OptionList>
      )}
      {note !== null && (
        <p className="menu-note" role="status">
          {note}
        </p>
      )}
      {problems.map((problem) => (
        <p key={problem} className="warning">
          {problem}
        </p>
      ))}
    </div>
  );
}

function CommandLine({ label, marks, hint, description, source }: Suggestion): ReactNode {
  return (
    <>
      <code>
        <Marked text={label} marks={marks} /> {hint && <span className="quiet">{hint}</span>}
      </code>
      <span className="clipped quiet" title={description}>
        {description}
      </span>
      <small data-source={source}>{source}</small>
    </>
  );
}

/** Where there is no room for it all, the folders give way and the name stays. */
function PathLine({ label, marks }: Suggestion): ReactNode {
  const name = lastName(label);
  const folders = composed(label.slice(0, -name.length));
  return (
    <code className="path-line">
      <span className="clipped quiet">
        <Marked text={folders} marks={marks} />
      </span>
      <span className="clipped">
        <Marked text={name} marks={marks} from={folders.length} />
      </span>
    </code>
  );
}
