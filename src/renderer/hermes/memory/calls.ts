import type { memoryCalls } from '#shared/ipc/memory';
import { caller } from '../../bridge';

export const callMemory = caller<typeof memoryCalls>();
