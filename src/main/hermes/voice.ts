import { z } from 'zod';
import { FailureError } from '#shared/failure';
import { readConfig, valueAt } from './config';
import type { Hermes } from './hermes';
import { asText } from './json-text';
import { runSideScript } from './side-script';
import source from './voice.py?raw';

/** The first use may download a speech model. */
const LIMIT_MS = 5 * 60_000;

const resultSchema = z.object({
  success: z.boolean(),
  transcript: z.string().nullish(),
  audio: z.string().nullish(),
  error: z.string().nullish(),
});

export async function transcribe(hermes: Hermes, audio: Uint8Array, signal: AbortSignal): Promise<string> {
  const { transcript } = await callPython(
    hermes,
    { audio: Buffer.from(audio).toString('base64') },
    'speech-to-text',
    signal,
  );
  return transcript?.trim() ?? '';
}

export async function speak(hermes: Hermes, text: string, signal: AbortSignal): Promise<Uint8Array<ArrayBuffer>> {
  return new Uint8Array(
    Buffer.from((await callPython(hermes, { text }, 'text-to-speech', signal)).audio ?? '', 'base64'),
  );
}

/** The preferences by their dotted keys in config.yaml. Which key names the voice depends on the provider. */
export async function readVoicePreferences(hermes: Hermes, signal: AbortSignal): Promise<Record<string, string>> {
  const { values } = await readConfig(hermes, signal);
  const speaker = asText(valueAt(values, 'tts', 'provider')) || 'edge';
  const voice = `tts.${speaker}.${['elevenlabs', 'minimax', 'mistral', 'xai'].includes(speaker) ? 'voice_id' : 'voice'}`;
  const keys = ['stt.provider', 'stt.local.model', 'stt.local.language', 'tts.provider', voice];
  return Object.fromEntries(keys.map((key) => [key, asText(valueAt(values, ...key.split('.')))]));
}

async function callPython(
  hermes: Hermes,
  request: object,
  what: string,
  signal: AbortSignal,
): Promise<z.infer<typeof resultSchema>> {
  const script = { source, request, answer: resultSchema, what: `run its ${what}`, timeoutMs: LIMIT_MS };
  const result = await runSideScript(hermes, script, signal);
  if (result.success) return result;
  throw new FailureError({
    kind: 'provider',
    cause: `Hermes's ${what} failed: ${result.error ?? 'it gave no reason'}`,
    remedy: `Choose a ${what} provider under Voice in Settings.`,
  });
}
