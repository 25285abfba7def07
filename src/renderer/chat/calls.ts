import type { chatCalls } from '#shared/ipc/chat';
import type { fileCalls } from '#shared/ipc/files';
import { caller } from '../bridge';

export const callChat = caller<typeof chatCalls>();
export const callFiles = caller<typeof fileCalls>();
