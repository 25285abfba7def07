// The composer is painted first. What the user cannot need until then follows at once, unasked.
import type { ComponentType, ReactNode } from 'react';
import { create } from 'zustand';

export const useIsPainted = create(() => false);

const loads: (() => Promise<void>)[] = [];

/** A component whose code stays out of the first script, and is there before it is used, so that it misses no key. */
export function afterPaint<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  const useLoaded = create<{ Part?: ComponentType<Props> }>(() => ({}));
  loads.push(async () => useLoaded.setState({ Part: await load() }));
  return function AfterPaint(props: Props): ReactNode {
    const { Part } = useLoaded();
    return Part && <Part {...props} />;
  };
}

export async function drawTheRest(): Promise<void> {
  useIsPainted.setState(true);
  await Promise.all(loads.map((load) => load()));
}
