export interface PlanStep {
  text: string;
  status: 'pending' | 'in_progress' | 'completed' | 'cancelled';
}

export interface PlanProgress {
  current: PlanStep;
  /** Counted from 1, among the steps that were not cancelled. */
  place: number;
  total: number;
}

/** Null where nothing is left to do. The current step is the first that has begun, or else the next that waits. */
export function progressOf(plan: PlanStep[]): PlanProgress | null {
  const steps = plan.filter(({ status }) => status !== 'cancelled');
  const current =
    steps.find(({ status }) => status === 'in_progress') ?? steps.find(({ status }) => status === 'pending');
  return current ? { current, place: steps.indexOf(current) + 1, total: steps.length } : null;
}
