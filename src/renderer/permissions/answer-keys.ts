import { type RefObject, useEffect, useEffectEvent, useLayoutEffect } from 'react';
import { Listeners } from '#shared/listeners';
import { type ChatStore, useChat, useChatStore } from '../chat/chat-store';
import { useDraft } from '../chat/drafts';
import { useIsFocused } from '../chat/watched-chats';
import { digitOf } from '../commands/bindings';
import { composerIds, focusComposer } from '../composer/focus';
import { useChatIsShown } from '../shell/in-view';
import { windowNow } from '../shell/window-store';
import { hasCommandKey, isComposing, isInPopup, isTextField } from '../ui/keys';

/** How long the keyboard must have been still before the sheet may take it. */
const STILL_MS = 1000;

/** The controls of a sheet in which a digit is part of the answer's text. */
export const TEXT_ANSWER = 'textarea, input[type=password]';

/** The user has asked to go to the focused chat's request, so its sheet takes the focus whatever is being typed. */
export const answerWanted = new Listeners();

let lastKeyAt = -Infinity;
for (const type of ['keydown', 'input']) addEventListener(type, () => (lastKeyAt = performance.now()), true);

interface Options {
  sheet: RefObject<HTMLElement | null>;
  holdsKeys: boolean;
  /** With the option's number, from 1. Without it, a digit is a character like any other. */
  onDigit?: (digit: number) => void;
  /** Where other characters go, if not to the composer. */
  textField?: () => HTMLElement | null | undefined;
  /** What takes the focus, if not the sheet itself. */
  firstFocus?: () => HTMLElement | null | undefined;
}

/** The keyboard's part in answering a request or a question, such that typing under way can never do it. */
export function useAnswerKeys({ sheet, holdsKeys, onDigit, textField, firstFocus }: Options): void {
  const chat = useChatStore();
  const isShown = useChatIsShown();
  const active = useIsFocused() && isShown && holdsKeys;
  const composerIsEmpty = useDraft(useChat(({ id }) => id)).text === '';

  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const focused = document.activeElement;
    if (isComposing(event) || isInPopup(focused)) return;
    const takesPlainKeys = sheet.current?.contains(focused) && !focused?.matches(TEXT_ANSWER);
    const commanded = hasCommandKey(event);
    const digit = digitOf(event, windowNow().platform);
    if (onDigit && digit && (commanded || takesPlainKeys)) {
      event.preventDefault();
      if (!event.repeat) onDigit(digit);
    } else if (takesPlainKeys && !commanded && /^(\S|Dead)$/u.test(event.key)) {
      // The user has started to write. The character goes where the focus is once this returns.
      const field = textField?.();
      if (field) field.focus();
      else focusComposer(chat);
    }
  });
  useEffect(() => {
    if (!active) return undefined;
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, [active]);

  const takeFocus = useEffectEvent(() => (firstFocus?.() ?? sheet.current)?.focus());
  useEffect(() => (active ? answerWanted.add(() => takeFocus()) : undefined), [active]);
  useEffect(() => {
    if (!active || !composerIsEmpty) return undefined;
    let timer: ReturnType<typeof setTimeout>;
    const tryToFocus = (): void => {
      const focused = document.activeElement;
      if (sheet.current?.contains(focused)) return;
      const wait = lastKeyAt + STILL_MS - performance.now();
      const elsewhere = isInPopup(focused) || (isTextField(focused) && focused?.id !== composerIds(chat).field);
      if (wait > 0 || elsewhere) timer = setTimeout(tryToFocus, elsewhere ? STILL_MS : wait);
      else takeFocus();
    };
    tryToFocus();
    // Once the user has been in the sheet, leaving it is their choice.
    const element = sheet.current;
    const stop = (): void => clearTimeout(timer);
    element?.addEventListener('focusin', stop);
    return () => {
      stop();
      element?.removeEventListener('focusin', stop);
    };
  }, [chat, sheet, active, composerIsEmpty]);
}

/** For a sheet that is over. Text that is selected on the page would be lost to the composer's caret. */
export function returnToComposer(chat: ChatStore): void {
  if (getSelection()?.isCollapsed !== false) focusComposer(chat);
}

/** Gives the focus to the composer when a sheet that has it goes away, unless `mayReturn` then says no. */
export function useFocusReturn(sheet: RefObject<HTMLElement | null>, mayReturn = (): boolean => true): void {
  const chat = useChatStore();
  const giveBack = useEffectEvent(() => {
    if (document.activeElement === document.body && mayReturn()) returnToComposer(chat);
  });
  useLayoutEffect(() => {
    const element = sheet.current;
    return () => {
      if (element?.contains(document.activeElement)) setTimeout(() => giveBack());
    };
  }, [sheet]);
}
