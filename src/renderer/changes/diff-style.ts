import { create } from 'zustand';
import { persist } from 'zustand/middleware';

/** Kept from one launch to the next. */
export const useDiffStyle = create<{ isSplit: boolean }>()(
  persist((): { isSplit: boolean } => ({ isSplit: false }), { name: 'diff-style' }),
);
