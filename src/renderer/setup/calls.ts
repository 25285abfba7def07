import type { setupCalls } from '#shared/ipc/setup';
import { caller } from '../bridge';

export const callSetup = caller<typeof setupCalls>();
