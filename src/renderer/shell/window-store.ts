import { create } from 'zustand';
import type { Snapshot, windowCalls, WindowPushes } from '#shared/ipc/window';
import type { Platform } from '#shared/platform';
import type { Settings } from '#shared/settings';
import { caller, subscriber } from '../bridge';

export const callWindow = caller<typeof windowCalls>();

const useSnapshot = create<Snapshot | null>(() => null);

function loaded(snapshot: Snapshot | null): Snapshot {
  if (!snapshot) throw new Error('The window was drawn before its snapshot came.');
  return snapshot;
}

export function useWindow<Value>(select: (snapshot: Snapshot) => Value): Value {
  return useSnapshot((snapshot) => select(loaded(snapshot)));
}

export function windowNow(): Snapshot {
  return loaded(useSnapshot.getState());
}

/** Whose paths a chat has. A server is never Windows, and the other two spell their paths alike. */
export function hostPlatform(): Platform {
  const snapshot = useSnapshot.getState();
  return snapshot?.platform === 'win32' && snapshot.server.kind !== 'remote' ? 'win32' : 'linux';
}

export function useSetting<Name extends keyof Settings>(name: Name): Settings[Name] {
  return useWindow(({ settings }) => settings[name]);
}

export function changeSettings(change: Partial<Settings>): Promise<void> {
  const before = windowNow().settings;
  // At once, or a control would spring back until the main process has answered.
  useSnapshot.setState({ settings: { ...before, ...change } });
  return callWindow('window.changeSettings', change).catch((error: unknown) => {
    useSnapshot.setState({ settings: before });
    throw error;
  });
}

export async function mirrorWindow(): Promise<void> {
  useSnapshot.setState(await callWindow('window.snapshot', undefined));
  subscriber<WindowPushes>()('window.settings', (settings) => useSnapshot.setState({ settings }));
}
