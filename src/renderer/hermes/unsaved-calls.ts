import type { unsavedCalls } from '#shared/ipc/unsaved';
import { caller } from '../bridge';

export const callUnsaved = caller<typeof unsavedCalls>();
