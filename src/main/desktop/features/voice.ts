import { setInConfig } from '#main/hermes/config';
import { readVoicePreferences, speak, transcribe } from '#main/hermes/voice';
import { voiceCalls } from '#shared/ipc/voice';
import type { Scope } from '../scope';

export function serveVoice(scope: Scope): void {
  const { signal } = scope;
  const { hermes } = scope.workspace.context;
  scope.serve(voiceCalls, {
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
