import { Notification, shell } from 'electron';
import type { Log } from '#shared/log';
import type { Platform } from '#shared/platform';
import { notificationBody } from '../conventions';
import { firstLine } from './waiting';

interface Notice {
  title: string | null;
  text: string;
  /** It stays on screen until it is closed, and a sound stands in for it where it cannot be shown. */
  needsAnswer: boolean;
  onClick: () => void;
}

/** The caller must hold on to the result: a notification that is garbage-collected no longer reports its click. */
export function notify(platform: Platform, log: Log, { title, text, needsAnswer, onClick }: Notice): Notification {
  const notification = new Notification({
    title: title ?? 'Hermes',
    body: notificationBody(platform, firstLine(text)),
    ...(needsAnswer && { urgency: 'critical', timeoutType: 'never' }),
  });
  const onFailed = (reason: string): void => {
    log('app', `Could not show a notification: ${reason}`);
    if (needsAnswer) shell.beep();
  };
  notification.on('click', onClick).on('failed', (_event, reason) => onFailed(reason));
  notification.show();
  if (!Notification.isSupported()) onFailed('this system has no notification service');
  return notification;
}

/**
 * macOS asks the user whether the app may notify when Electron first touches notifications, and refuses those that
 * come before the answer. The Dock's badge needs the same permission.
 */
export function askToNotify(platform: Platform): void {
  if (platform === 'darwin') Notification.isSupported();
}
