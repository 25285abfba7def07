import { randomUUID } from 'node:crypto';
import { SlashRouter } from '#main/chat/slash-router';
import type { Draft } from '#shared/chat';
import type { Headless } from './headless';
import { signal } from './unit';

/** Sends it as the composer does. */
export function submit({ workspace, chat }: Headless, text: string, rest: Partial<Draft> = {}) {
  return new SlashRouter(workspace.context, chat, signal).submit(randomUUID(), { text, attachments: [], ...rest });
}

/** Submits each in turn, and waits for its end. */
export async function type(app: Headless, ...texts: string[]) {
  for (const text of texts) {
    await submit(app, text);
    await app.atRest();
  }
}

export const bubbles = ({ view }: Headless) =>
  view.turns.map(({ prompt, isForgotten }) => (isForgotten ? 'forgotten' : prompt?.text));

/** What is on its way back to the composer. */
export const returned = ({ view }: Headless) =>
  view.outbox.filter(({ state }) => state === 'returned').map(({ message }) => message.text);

export const listed = ({ view }: Headless, name: string) =>
  view.session.commands.find((command) => command.name === name);
