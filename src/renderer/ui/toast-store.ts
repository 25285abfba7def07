import { create } from 'zustand';
import { toFailure } from '#shared/failure';

export interface Toast {
  id: string;
  text: string;
  /** A failure stays until it is dismissed. */
  remedy?: string;
  /** Takes back what the toast tells of. */
  undo?: () => void;
}

const TOAST_MS = 4000;

export const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

export function toast(text: string, remedy?: string): void {
  const added = show({ text, remedy });
  if (remedy === undefined) setTimeout(() => dismissToast(added), TOAST_MS);
}

export function toastWithUndo(text: string, undo: () => void): void {
  show({ text, undo });
}

function show(told: Omit<Toast, 'id'>): Toast {
  const added = { ...told, id: crypto.randomUUID() };
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter(({ text }) => text !== added.text).slice(-3), added],
  }));
  return added;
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
