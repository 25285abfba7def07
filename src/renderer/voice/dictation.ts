import { create } from 'zustand';
import { FailureError } from '#shared/failure';
import { draftOf, editDraft } from '../chat/drafts';
import { attempt, toast } from '../ui/toast-store';
import { callVoice } from './speech';

/** Well within the 25 MB that Hermes takes. */
const MAX_RECORDING_MS = 10 * 60_000;

interface Dictation {
  state: 'idle' | 'starting' | 'recording' | 'transcribing';
  /** The chat that gets the words. */
  chatId: string | null;
}

export const useDictation = create<Dictation>(() => ({ state: 'idle', chatId: null }));

let recorder: MediaRecorder | null = null;

export function toggleDictation(chatId: string): void {
  const { state } = useDictation.getState();
  if (state === 'recording') recorder?.stop();
  if (state === 'idle') attempt(dictate(chatId).finally(() => useDictation.setState({ state: 'idle' })));
}

/** The words go to the chat in which the recording began, whichever has the focus when they come. */
async function dictate(chatId: string): Promise<void> {
  useDictation.setState({ state: 'starting', chatId });
  const audio = await record();
  useDictation.setState({ state: 'transcribing' });
  const words = await callVoice('voice.transcribe', await audio.bytes());
  if (words === '') return toast('Hermes heard no words.');
  const { text } = draftOf(chatId);
  editDraft(chatId, { text: /\S$/.test(text) ? `${text} ${words}` : text + words });
}

async function record(): Promise<Blob> {
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true }).catch((error: unknown) => {
    const denied = error instanceof DOMException && error.name === 'NotAllowedError';
    throw new FailureError({
      kind: 'no-access',
      cause: denied ? 'Petasos may not use the microphone.' : 'No microphone could be opened.',
      remedy: denied ? "Allow it in the system's privacy settings." : 'Check that one is connected and not in use.',
    });
  });
  const started = (recorder = new MediaRecorder(stream, { mimeType: 'audio/webm' }));
  const limit = setTimeout(() => started.stop(), MAX_RECORDING_MS);
  started.start();
  useDictation.setState({ state: 'recording' });
  const audio = await new Promise<Blob>((resolve) =>
    started.addEventListener('dataavailable', ({ data }) => resolve(data)),
  );
  clearTimeout(limit);
  for (const track of stream.getTracks()) track.stop();
  return audio;
}
