// What Hermes writes in the user's name.

/** Between a stopped prompt and the next one. */
export const AFTER_STOP = 'User correction/guidance after interrupt: ';

export const isSystemNote = (content: string): boolean => content.startsWith('[System: ');
