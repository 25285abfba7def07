import type { OpenedStep } from '#shared/ipc/steps';
import type { ToolCall } from '#shared/transcript/model';
import { callChat } from '../chat/calls';
import { useChat } from '../chat/chat-store';
import { useAnswer } from '../ui/use-answer';
import { callSteps } from './calls';

/** The list draws a row anew each time that it scrolls into view. With its last view at hand, it keeps its height. */
const lastViews = new WeakMap<ToolCall, OpenedStep>();

/** Has no blocks until the first answer. It asks again when the call has news, but not for each line of live output. */
export function useOpenedStep(call: ToolCall): Partial<OpenedStep> & { retry: () => void } {
  const chatId = useChat((chat) => chat.id);
  const { kind, title, status, name, args, output, liveOutput, result } = call;
  const news = [chatId, title, status, args?.length, result ? `row ${result.row}` : output?.length].join(' ');
  const { value, failure, retry } = useAnswer(news, async () => {
    const step = { kind, title, status, name, args, output, liveOutput, result };
    const opened = await callSteps('steps.open', { chatId, step });
    if (opened.failure) return opened;
    // The diff of a large edit comes only with its whole result.
    if (kind === 'edit' && result && output === undefined)
      await callChat('chat.loadResult', { chatId, row: result.row });
    lastViews.set(call, opened);
    return opened;
  });
  return { ...(failure ? { blocks: [], failure } : (value ?? lastViews.get(call))), retry };
}
