import type { ReactNode } from 'react';
import type { Work } from '#shared/work';
import { ProcessLine } from './ProcessLine';
import { SubagentLine } from './SubagentLine';

export function JobList({ subagents, processes }: Pick<Work, 'subagents' | 'processes'>): ReactNode {
  return (
    <ul className="job-list">
      {subagents.map((subagent) => (
        <li key={subagent.id}>
          <SubagentLine subagent={subagent} />
        </li>
      ))}
      {processes.map((process) => (
        <li key={process.id}>
          <ProcessLine process={process} />
        </li>
      ))}
    </ul>
  );
}
