import './FailureCard.css';
import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Failure } from '#shared/failure';
import { Sentence } from './Sentence';

interface Props {
  failure: Failure;
  /** Goes above the cause, to say what could not be done. */
  heading?: string;
  /** Buttons. */
  children?: ReactNode;
}

export function FailureCard({ failure, heading, children }: Props): ReactNode {
  return (
    <div className="failure" role="alert">
      <CircleAlert size={16} />
      <div className="failure-body">
        <strong>{heading ?? failure.cause}</strong>
        <p>
          {heading && `${failure.cause} `}
          <Sentence text={failure.remedy} />
        </p>
        {failure.details && <pre tabIndex={0}>{failure.details}</pre>}
        {children && <div className="actions">{children}</div>}
      </div>
    </div>
  );
}
