import { create } from 'zustand';
import type { linkCalls, LinkView, serverCalls, ServerPushes } from '#shared/ipc/servers';
import { caller, subscriber } from '../bridge';
import { attempt, toast } from '../ui/toast-store';

export const callServers = caller<typeof serverCalls>();
export const callLink = caller<typeof linkCalls>();

export const useLink = create<LinkView>(() => ({ status: null, question: null, banner: null, notices: [] }));

export async function mirrorLink(): Promise<void> {
  useLink.subscribe(({ notices }, before) =>
    notices.filter((notice) => !before.notices.includes(notice)).forEach((notice) => toast(notice, '')),
  );
  subscriber<ServerPushes>()('link.changed', (view) => useLink.setState(view));
  useLink.setState(await callLink('link.view', undefined));
  const tellNetwork = (): void => attempt(callLink('link.online', navigator.onLine));
  for (const type of ['online', 'offline']) addEventListener(type, tellNetwork);
  if (!navigator.onLine) tellNetwork();
}
