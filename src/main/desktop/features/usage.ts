import type { Workspace } from '#main/chat/workspace';
import type { PageChannel } from '../page-channel';

interface Parts {
  page: PageChannel;
  workspace: Workspace;
  signal: AbortSignal;
}

export function serveUsage(_parts: Parts): void {}
