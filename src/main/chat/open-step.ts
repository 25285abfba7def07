import { viewOf } from '#main/hermes/steps/view';
import { toFailure } from '#shared/failure';
import type { OpenedStep, Step } from '#shared/ipc/steps';
import type { Timeline } from './timeline/timeline';

/** Hermes rewords and cuts a result for the wire, so a step is drawn from its row wherever it has one. */
export async function openStep(step: Step, timeline: Pick<Timeline, 'readResult'>): Promise<OpenedStep> {
  const read = await Promise.resolve(step.result && timeline.readResult(step.result)).then(
    (stored) => ({ stored }),
    (error: unknown) => ({ failure: toFailure(error) }),
  );
  return 'stored' in read ? { blocks: viewOf(step, read.stored) } : { blocks: viewOf(step), ...read };
}
