import { setInConfig } from '#main/hermes/config';
import type { Hermes } from '#main/hermes/hermes';
import { readVoicePreferences, speak, transcribe } from '#main/hermes/voice';
import { voiceCalls } from '#shared/ipc/voice';
import type { PageChannel } from '../page-channel';

interface Parts {
  page: PageChannel;
  hermes: Hermes;
  signal: AbortSignal;
}

export function serveVoice({ page, hermes, signal }: Parts): void {
  page.serve(voiceCalls, {
    'voice.transcribe': (audio) => transcribe(hermes, audio, signal),
    'voice.speak': (text) => speak(hermes, text, signal),
    'voice.preferences': () => readVoicePreferences(hermes, signal),
    'voice.savePreferences': (changed) =>
      setInConfig(
        hermes,
        Object.entries(changed).map(([key, value]) => [key.split('.'), value]),
        signal,
      ),
  });
}
