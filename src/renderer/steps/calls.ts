import type { stepCalls } from '#shared/ipc/steps';
import { caller } from '../bridge';

export const callSteps = caller<typeof stepCalls>();
