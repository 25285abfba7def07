import { create } from 'zustand';
import { toFailure } from '#shared/failure';

export interface Toast {
  text: string;
  /** A failure stays until it is dismissed. */
  remedy?: string;
}

const TOAST_MS = 4000;

export const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

export function toast(text: string, remedy?: string): void {
  const added = { text, remedy };
  useToasts.setState(({ toasts }) => ({ toasts: [...toasts.filter((other) => other.text !== text).slice(-3), added] }));
  if (remedy === undefined) setTimeout(() => dismissToast(added), TOAST_MS);
}

export function dismissToast(gone: Toast): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((other) => other !== gone) }));
}

/** For work that nothing waits on: if it fails, the user is told why. */
export function attempt(work: Promise<unknown>): void {
  work.catch((error: unknown) => {
    const { cause, remedy } = toFailure(error);
    toast(cause, remedy);
  });
}
