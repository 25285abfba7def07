import { expect, test, vi } from 'vitest';
import { progress, review, reviewOf } from '#renderer/changes/review';
import { THIS_TURN } from '#renderer/changes/scopes';
import { createChatStore } from '#renderer/chat/chat-store';
import type { Turn } from '#shared/transcript/model';

vi.mock('#renderer/shell/side-tab', () => ({ showSideTab: () => undefined }));
vi.mock('#renderer/ui/dialog-store', () => ({ closeDialog: () => undefined }));

const turn = (id: string) => ({ id }) as Turn;

test.each([
  ['before the tab has loaded', undefined, 'job'],
  ['while the files are being listed', 'entered', 'job'],
  ['after they were shown', 'done', THIS_TURN],
] as const)('Review is clicked, and another turn begins %s', (_when, step, scope) => {
  const chat = createChatStore('chat', null);
  chat.setState({ turns: [turn('job')] });
  review(chat, 'job');
  const { request } = reviewOf(chat).getState();
  if (request && step) progress.set(request, step);

  chat.setState({ open: turn('report') });
  expect(reviewOf(chat).getState()).toEqual({ scope, request });
});
