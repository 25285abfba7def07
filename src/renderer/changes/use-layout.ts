import { useMemo, useState } from 'react';
import { useStore } from 'zustand';
import type { ListedFile } from '#shared/changes';
import { useChat } from '../chat/chat-store';
import { callChanges } from './calls';
import type { LineRange } from './comparison';
import { FileReader, type Readings } from './file-reader';
import { type Layout, LayoutBuilder } from './layout';
import type { CommentPlace } from './rows';
import type { UncoveredEdit } from './scopes';

interface Listing {
  setId: string;
  files: ListedFile[];
  uncovered: UncoveredEdit[];
  comments: CommentPlace[];
  isSplit: boolean;
}

export interface Folds {
  setOpen: (fileKey: string, isOpen: boolean) => void;
  unfold: (fileKey: string, ranges: LineRange[]) => void;
}

/** The rows of a list, as far as its files are read and the reader has opened them. */
export function useLayout({ setId, files, uncovered, comments, isSplit }: Listing): {
  layout: Layout;
  reader: FileReader;
  readings: Readings;
  folds: Folds;
} {
  const chatId = useChat(({ id }) => id);
  const [builder] = useState(() => new LayoutBuilder());
  const [reader] = useState(() => new FileReader((file) => callChanges('changes.read', { chatId, setId, file })));
  const readings = useStore(reader.readings);
  const [opened, setOpened] = useState<ReadonlyMap<string, boolean>>(new Map());
  const [unfolded, setUnfolded] = useState<ReadonlyMap<string, LineRange[]>>(new Map());

  // Typing in a comment moves no row, and must not lay them all out again.
  const [places, setPlaces] = useState(comments);
  if (places.map(placeOf).join() !== comments.map(placeOf).join()) setPlaces(comments);

  const layout = useMemo(() => {
    const placed = Map.groupBy(places, ({ path }) => path);
    const shapes = files.map((file) => ({
      file,
      reading: readings.get(file.key)?.reading,
      isOpen: opened.get(file.key) ?? true,
      isSplit: isSplit && file.before !== null && file.after !== null,
      unfolded: unfolded.get(file.key) ?? [],
      comments: placed.get(file.path) ?? [],
    }));
    return builder.build(shapes, uncovered);
  }, [builder, files, uncovered, readings, opened, unfolded, places, isSplit]);

  const folds: Folds = {
    setOpen: (key, isOpen) => setOpened((before) => new Map(before).set(key, isOpen)),
    unfold: (key, ranges) => setUnfolded((before) => new Map(before).set(key, [...(before.get(key) ?? []), ...ranges])),
  };
  return { layout, reader, readings, folds };
}

function placeOf({ id, side, from, to }: CommentPlace): string {
  return `${id} ${side} ${from} ${to}`;
}
