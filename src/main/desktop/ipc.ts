import { ipcMain, type WebContents } from 'electron';
import { type Failure, FailureError, toFailure } from '#shared/failure';
import { CALL_CHANNEL, type Reply } from '#shared/ipc/bridge';
import { invalidCall } from './page-channel';

type Answerer = (name: string, args: unknown) => unknown;

/** A call goes to the answerer of the page that made it, so a window can reach nothing but its own server. */
const answerers = new WeakMap<WebContents, Answerer>();

export function answerCallsOf(page: WebContents, answerer: Answerer): void {
  answerers.set(page, answerer);
}

/** The page's calls wait, in their order, for the answerer that it has by the time that `until` settles. */
export function holdCallsOf(page: WebContents, until: () => Promise<void>): void {
  const holder: Answerer = async (name, args) => {
    await until();
    const answerer = answerers.get(page);
    if (!answerer || answerer === holder) throw invalidCall(name, 'it has no window');
    return answerer(name, args);
  };
  answerCallsOf(page, holder);
}

/** The page's first call fails with this, and it shows the failure in place of the app. */
export function refuseCallsOf(page: WebContents, failure: Failure): void {
  answerCallsOf(page, () => Promise.reject(new FailureError(failure)));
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
