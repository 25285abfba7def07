import { type RefObject, useEffect, useEffectEvent } from 'react';
import { flushSync } from 'react-dom';
import type { ChatStore } from '../chat/chat-store';
import { focusComposer } from '../composer/focus';
import { uncoverChat } from '../shell/pane-store';
import type { OpenedFile } from './open-file';

/** A pane that is hidden and shown again draws the same request, which must not take the focus twice. */
const focusedOnce = new WeakSet<OpenedFile>();

/** Gives the focus to the link that opened the file, or to the composer if that link is gone. */
export function backToChat(chat: ChatStore, { opener }: OpenedFile): void {
  flushSync(uncoverChat);
  opener?.focus({ preventScroll: true });
  if (!opener || document.activeElement !== opener) focusComposer(chat);
}

/** The file takes the focus when it is asked for, and gives it back if it goes away with it. */
export function useFileFocus(chat: ChatStore, opened: OpenedFile, body: RefObject<HTMLElement | null>): void {
  useEffect(() => {
    if (focusedOnce.has(opened)) return undefined;
    // After a dialog that closes for the file has given the focus back.
    const timer = setTimeout(() => {
      focusedOnce.add(opened);
      body.current?.focus();
    });
    return () => clearTimeout(timer);
  }, [opened, body]);

  const onGone = useEffectEvent(() => {
    setTimeout(() => {
      const isLost = document.activeElement === document.body && !document.querySelector('.file-tab');
      if (isLost) backToChat(chat, opened);
    });
  });
  useEffect(() => () => onGone(), []);
}
