import type { chatCalls } from '#shared/ipc/chat';
import { caller } from '../bridge';

export const callChat = caller<typeof chatCalls>();
