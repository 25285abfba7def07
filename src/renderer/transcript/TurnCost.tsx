import type { ReactNode } from 'react';
import { type Cost, describeCost } from '#shared/cost';

export function TurnCost({ cost }: { cost: Cost | undefined }): ReactNode {
  const words = cost && describeCost(cost);
  return words && <span title={words.explanation}>{words.label}</span>;
}
