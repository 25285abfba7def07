// The chats that a window shows side by side. The page and the main process each change their copy by these rules.

export interface Pane<Chat> {
  /** Stays with the pane as its chat is replaced and as other panes come and go. */
  id: number;
  chat: Chat;
}

/** Left to right. There is at least one pane, and no chat is in two. */
export interface Split<Chat> {
  panes: Pane<Chat>[];
  focused: Chat;
}

export function onePane<Chat>(chat: Chat): Split<Chat> {
  return { panes: [{ id: 0, chat }], focused: chat };
}

export function hasChat<Chat>({ panes }: Split<Chat>, chat: Chat): boolean {
  return panes.some((pane) => pane.chat === chat);
}

export function focusedIndex<Chat>({ panes, focused }: Split<Chat>): number {
  return panes.findIndex(({ chat }) => chat === focused);
}

/** Focuses the chat's pane. A chat that has none takes the focused pane or, with `beside`, a new one to its right. */
export function withChat<Chat>(split: Split<Chat>, chat: Chat, beside = false): Split<Chat> {
  const { panes, focused } = split;
  if (hasChat(split, chat)) return { panes, focused: chat };
  if (!beside) return withReplacement(split, focused, chat);
  const id = panes.map((_pane, index) => index).find((free) => panes.every((pane) => pane.id !== free)) ?? panes.length;
  return { panes: panes.toSpliced(focusedIndex(split) + 1, 0, { id, chat }), focused: chat };
}

/** `next`, which has no pane, takes that of `chat` if it has one. The focus stays with its pane. */
export function withReplacement<Chat>(split: Split<Chat>, chat: Chat, next: Chat): Split<Chat> {
  return mapSplit(split, (shown) => (shown === chat ? next : shown));
}

/** Closes the chat's pane, unless it is the only one. Its focus goes to the left, or else to the right. */
export function withoutChat<Chat>(split: Split<Chat>, chat: Chat): Split<Chat> {
  const panes = split.panes.filter((pane) => pane.chat !== chat);
  const neighbour = panes[Math.max(0, focusedIndex(split) - 1)];
  if (!neighbour) return split;
  return { panes, focused: split.focused === chat ? neighbour.chat : split.focused };
}

export function mapSplit<From, To>({ panes, focused }: Split<From>, to: (chat: From) => To): Split<To> {
  return { panes: panes.map(({ id, chat }) => ({ id, chat: to(chat) })), focused: to(focused) };
}
