import { create } from 'zustand';

/** What the reader has opened or closed, by item key. Rows unmount when they scroll away, so it cannot live in them. */
export const useExpanded = create<Record<string, boolean>>(() => ({}));

export function useDisclosure(key: string, openAtFirst = false): [open: boolean, toggle: () => void] {
  const open = useExpanded((expanded) => expanded[key] ?? openAtFirst);
  return [open, () => useExpanded.setState({ [key]: !open })];
}
