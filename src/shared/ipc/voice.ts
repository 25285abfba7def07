import { z } from 'zod';
import { call } from './call';

export const voiceCalls = {
  /** Takes WebM. */
  'voice.transcribe': call(z.instanceof(Uint8Array)).returns<string>(),
  'voice.speak': call(z.string().min(1)).returns<Uint8Array<ArrayBuffer>>(),
  'voice.preferences': call(z.void()).returns<Record<string, string>>(),
  'voice.savePreferences': call(z.record(z.string().regex(/^(?:stt|tts)(?:\.[\w-]+)+$/), z.string().trim())),
};
