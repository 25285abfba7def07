import { lazy } from 'react';
import type { CommandId } from '#shared/commands';
import type { ChatStore } from '../chat/chat-store';
import { openDialog } from '../ui/dialog-store';

const Palette = lazy(() => import('./Palette'));

export type Choice = 'chat' | 'chat-beside' | 'model' | 'effort' | 'mode' | 'folder';

export function openPalette(run: (id: CommandId) => void): void {
  openDialog(<Palette run={run} />);
}

export function choose(_what: Choice, _chat: ChatStore, _run: (id: CommandId) => void): void {
  throw new Error('Not built yet.');
}
