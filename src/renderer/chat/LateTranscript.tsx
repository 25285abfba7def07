import type { ComponentType, ReactNode } from 'react';
import { create } from 'zustand';

const useLoaded = create<{ Transcript?: ComponentType }>(() => ({}));

export async function loadTranscript(): Promise<void> {
  const { Transcript } = await import('../transcript/Transcript');
  useLoaded.setState({ Transcript });
}

/**
 * The transcript and its Markdown are a third of the page's code, and load once the composer is drawn. `lazy` would
 * start sooner, and then hold the result back for 300 ms.
 */
export function LateTranscript(): ReactNode {
  const { Transcript } = useLoaded();
  return Transcript && <Transcript />;
}
