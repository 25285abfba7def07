import { type Failure, toFailure } from '#shared/failure';

export interface Named {
  chatId: string;
  title: string;
}

export interface Outcome<Chat extends Named> {
  done: Chat[];
  failed: { chat: Chat; failure: Failure }[];
}

/** One chat at a time, and a failure does not keep the rest from their turn. */
export async function forEachChat<Chat extends Named>(
  chats: Chat[],
  act: (chat: Chat) => Promise<unknown>,
  signal?: AbortSignal,
): Promise<Outcome<Chat>> {
  const outcome: Outcome<Chat> = { done: [], failed: [] };
  for (const chat of chats) {
    if (signal?.aborted) break;
    await act(chat).then(
      () => outcome.done.push(chat),
      (error: unknown) => outcome.failed.push({ chat, failure: toFailure(error) }),
    );
  }
  return outcome;
}

/** One chat by its title, and several by their number. */
export function nameChats(chats: Named[]): string {
  const [only] = chats;
  return only && chats.length === 1 ? `“${only.title}”` : `${chats.length} chats`;
}

/** Names each chat that failed, under its cause. Null if none did. */
export function describeFailures(
  [verb, participle]: [string, string],
  { done, failed }: Outcome<Named>,
): { text: string; remedy: string } | null {
  const [first] = failed;
  if (!first) return null;
  const lines = [...Map.groupBy(failed, ({ failure }) => failure.cause)].map(
    ([cause, alike]) => `Couldn't ${verb} ${alike.map(({ chat }) => `“${chat.title}”`).join(', ')}. ${cause}`,
  );
  const others = done.length === 1 ? 'The other chat was' : `The other ${done.length} chats were`;
  return { text: lines.join('\n'), remedy: done.length > 0 ? `${others} ${participle}.` : first.failure.remedy };
}
