import { create } from 'zustand';
import { FailureError, messageOf } from '#shared/failure';
import type { voiceCalls } from '#shared/ipc/voice';
import { caller } from '../bridge';
import { attempt } from '../ui/toast-store';

export const callVoice = caller<typeof voiceCalls>();

/** Hermes's providers refuse or cut more than this. */
const MAX_REMOTE_CHARS = 4000;

/** Chromium lists its voices a moment after it is first asked. */
const VOICES_WITHIN_MS = 500;

export const useSpeaking = create<{ turnId: string | null; stop: AbortController | null }>(() => ({
  turnId: null,
  stop: null,
}));

export function stopReading(): void {
  useSpeaking.getState().stop?.abort();
  useSpeaking.setState({ turnId: null, stop: null });
}

export function readAloud(turnId: string, text: string): void {
  stopReading();
  const stop = new AbortController();
  useSpeaking.setState({ turnId, stop });
  attempt(say(text, stop.signal).finally(() => useSpeaking.getState().stop === stop && stopReading()));
}

async function say(text: string, signal: AbortSignal): Promise<void> {
  if (speechSynthesis.getVoices().length === 0) await new Promise((resolve) => setTimeout(resolve, VOICES_WITHIN_MS));
  const voices = speechSynthesis.getVoices().filter(({ localService }) => localService);
  if (signal.aborted) return;
  if (voices.length === 0) return sayThroughHermes(text, signal);
  const utterance = new SpeechSynthesisUtterance(text);
  signal.addEventListener('abort', () => speechSynthesis.cancel());
  await new Promise((resolve) => {
    for (const type of ['end', 'error']) utterance.addEventListener(type, resolve);
    speechSynthesis.speak(utterance);
  });
}

async function sayThroughHermes(text: string, signal: AbortSignal): Promise<void> {
  const bytes = await callVoice('voice.speak', text.slice(0, MAX_REMOTE_CHARS)).catch((error: unknown) => {
    throw new FailureError({
      kind: 'provider',
      cause: 'This system has no voice to read with.',
      remedy: messageOf(error),
    });
  });
  if (signal.aborted) return;
  const audio = new Audio(URL.createObjectURL(new Blob([bytes])));
  const over = new Promise((resolve) => audio.addEventListener('pause', resolve));
  signal.addEventListener('abort', () => audio.pause());
  await audio
    .play()
    .then(() => over)
    .finally(() => URL.revokeObjectURL(audio.src));
}
