// What Hermes writes in the user's name. Each note opens as Hermes's does, which is all that a client may rely on.

/** Between a stopped prompt and the next one. */
export const AFTER_STOP = 'User correction/guidance after interrupt: ';

export const CUT_OFF_NOTE = '[System: The previous response was cut off. Write the rest of it.]';

export const VERIFY_NOTE = '[System: You edited code and ran nothing afterwards. Check it.]';

export const steerNote = (steer: string, isLater: boolean): string =>
  `[OUT-OF-BAND USER MESSAGE${isLater ? ' — a direct message from the user' : ''}]\n${steer}\n[/OUT-OF-BAND USER MESSAGE]`;

export const isSteerNote = (content: string): boolean => content.startsWith('[OUT-OF-BAND USER MESSAGE');

export const isSystemNote = (content: string): boolean => content.startsWith('[System: ');

export const isBackgroundReport = (content: string): boolean =>
  /^\[(ASYNC DELEGATION|IMPORTANT: Background)/.test(content);

/** The words that the user typed last, without the stopped prompts that Hermes put before them. */
export const withoutStoppedPrompts = (prompt: string): string => prompt.split(AFTER_STOP).at(-1) ?? prompt;
