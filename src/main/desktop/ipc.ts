import { ipcMain, type WebContents } from 'electron';
import { z } from 'zod';
import { FailureError, toFailure } from '#shared/failure';
import { CALL_CHANNEL, type Reply } from '#shared/ipc/bridge';

type Answerer = (name: string, args: unknown) => unknown;

/** A call goes to the answerer of the page that made it, so a window can reach nothing but its own server. */
const answerers = new WeakMap<WebContents, Answerer>();

export function answerCallsOf(page: WebContents, answerer: Answerer): void {
  answerers.set(page, answerer);
}

export function routeCalls(): void {
  ipcMain.handle(CALL_CHANNEL, async ({ sender, senderFrame }, name: unknown, args: unknown): Promise<Reply> => {
    try {
      const answerer = senderFrame === sender.mainFrame ? answerers.get(sender) : undefined;
      if (!answerer || typeof name !== 'string') throw invalidCall(String(name), 'it has no window');
      return { value: await answerer(name, args) };
    } catch (error) {
      return { failure: toFailure(error) };
    }
  });
}

export function invalidCall(name: string, reason: string | z.ZodError): FailureError {
  return new FailureError({
    kind: 'invalid',
    cause: `The window's request ${name} was refused.`,
    remedy: 'Reload the window.',
    details: typeof reason === 'string' ? reason : z.prettifyError(reason),
  });
}
