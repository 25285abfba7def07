// Hermes's prompt asks for bracketed paste once it takes input. Text that is pasted so is never run by itself.
import type { Terminal } from '@xterm/xterm';

const BRACKETED_PASTE_OFF = '\u001b[?2004l';

/** Waits for the prompt until the returned function is called. */
export function typeAtPrompt(xterm: Terminal, text: string, onTyped: () => void): () => void {
  const typeIfReady = (): void => {
    if (!xterm.modes.bracketedPasteMode) return;
    watch.dispose();
    // An escape in the text could end the paste early.
    xterm.paste(text.replaceAll('\u001b', ''));
    onTyped();
  };
  const watch = xterm.onWriteParsed(typeIfReady);
  typeIfReady();
  return () => watch.dispose();
}

/** A program that was ended by force has not said that its prompt is gone. */
export function forgetPrompt(xterm: Terminal): void {
  xterm.write(BRACKETED_PASTE_OFF);
}
