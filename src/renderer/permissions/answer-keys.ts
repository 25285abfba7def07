import { type RefObject, useEffect, useEffectEvent } from 'react';
import { useChatStore } from '../chat/chat-store';
import { composerIds, focusComposer } from '../composer/focus';
import { hasCommandKey, isComposing, isInPopup, isTextField } from '../ui/keys';

/** How long the keyboard must have been still before the sheet may take it. */
const STILL_MS = 1000;

let lastKeyAt = -Infinity;
for (const type of ['keydown', 'input']) addEventListener(type, () => (lastKeyAt = performance.now()), true);

interface Options {
  sheet: RefObject<HTMLElement | null>;
  active: boolean;
  composerIsEmpty: boolean;
  /** With the option's number, from 1. */
  onDigit: (digit: number) => void;
}

/** The keyboard's part in answering a request, such that typing under way can never do it. */
export function useAnswerKeys({ sheet, active, composerIsEmpty, onDigit }: Options): void {
  const chat = useChatStore();
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (isComposing(event) || isInPopup(document.activeElement)) return;
    const hasFocus = sheet.current?.contains(document.activeElement) ?? false;
    const commanded = hasCommandKey(event);
    // With Ctrl, by the key's place, since on some layouts the digits need Shift.
    const digit = /^[1-9]$/.exec(event.key)?.[0] ?? (commanded ? /^Digit([1-9])$/.exec(event.code)?.[1] : undefined);
    if (digit && (commanded || hasFocus)) {
      event.preventDefault();
      if (!event.repeat) onDigit(Number(digit));
    } else if (hasFocus && !commanded && /^\S$/u.test(event.key)) {
      // The user has started a message. The character goes where the focus is once this returns.
      focusComposer(chat);
    }
  });
  useEffect(() => {
    if (!active) return undefined;
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, [active]);

  useEffect(() => {
    if (!active || !composerIsEmpty) return undefined;
    let timer: ReturnType<typeof setTimeout>;
    const tryToFocus = (): void => {
      const focused = document.activeElement;
      if (sheet.current?.contains(focused)) return;
      const wait = lastKeyAt + STILL_MS - performance.now();
      const elsewhere = isInPopup(focused) || (isTextField(focused) && focused?.id !== composerIds(chat).field);
      if (wait > 0 || elsewhere) timer = setTimeout(tryToFocus, elsewhere ? STILL_MS : wait);
      else sheet.current?.focus();
    };
    tryToFocus();
    return () => clearTimeout(timer);
  }, [chat, sheet, active, composerIsEmpty]);
}
