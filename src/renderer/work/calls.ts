import type { workCalls } from '#shared/ipc/work';
import { caller } from '../bridge';

export const callWork = caller<typeof workCalls>();
