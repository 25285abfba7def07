import './work.css';
import { Circle, CircleCheck, CircleDot, CircleSlash, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PlanStep } from '#shared/plan';

const MARKS: Record<PlanStep['status'], [icon: LucideIcon, label: string]> = {
  pending: [Circle, 'To do'],
  in_progress: [CircleDot, 'In progress'],
  completed: [CircleCheck, 'Done'],
  cancelled: [CircleSlash, 'Cancelled'],
};

export function PlanList({ plan }: { plan: PlanStep[] }): ReactNode {
  return (
    <ol className="plan-list">
      {plan.map(({ text, status }, index) => {
        const [Icon, label] = MARKS[status];
        return (
          <li key={index} data-status={status}>
            <Icon className="job-icon" role="img" aria-label={label} />
            <span dir="auto">{text}</span>
          </li>
        );
      })}
    </ol>
  );
}
