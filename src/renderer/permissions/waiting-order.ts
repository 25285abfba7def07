import type { WaitingRequest } from '#shared/ipc/window';

/** The focused chat of a window, and whether the terminal or a side pane covers it. */
export interface Here {
  serverId: string;
  chatId: string;
  isCovered: boolean;
}

/** What waits out of the user's sight, in the order to visit it: from this chat on, and round, so that none is skipped. */
export function outOfView(waiting: WaitingRequest[], here: Here): WaitingRequest[] {
  const isHere = ({ server, chatId }: WaitingRequest): boolean => server.id === here.serverId && chatId === here.chatId;
  const start = Math.max(0, waiting.findIndex(isHere));
  return [...waiting.slice(start), ...waiting.slice(0, start)].filter((request) => here.isCovered || !isHere(request));
}
