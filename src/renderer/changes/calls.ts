import type { changeCalls } from '#shared/ipc/changes';
import { caller } from '../bridge';

export const callChanges = caller<typeof changeCalls>();
