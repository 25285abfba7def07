import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { run } from '#main/host/run';
import { FailureError } from '#shared/failure';
import { readConfig, valueAt } from './config';
import type { Hermes } from './hermes';
import { asText, parseJson } from './json-text';
import { scriptCommand } from './python';

/** The first use may download a speech model. */
const LIMIT_MS = 5 * 60_000;

/** Audio comes and goes as base64, and lies on the host only while Hermes's function runs. */
const SCRIPT = `
import base64, json, os, sys, tempfile
task = json.load(sys.stdin)
from hermes_cli.env_loader import load_hermes_dotenv
load_hermes_dotenv()
with tempfile.TemporaryDirectory() as folder:
    if 'audio' in task:
        from tools.transcription_tools import transcribe_audio
        path = os.path.join(folder, 'speech.webm')
        with open(path, 'wb') as file:
            file.write(base64.b64decode(task['audio']))
        result = transcribe_audio(path)
    else:
        from tools.tts_tool import text_to_speech_tool
        result = json.loads(text_to_speech_tool(task['text'], os.path.join(folder, 'speech.mp3')))
        if result.get('success'):
            with open(result['file_path'], 'rb') as file:
                result['audio'] = base64.b64encode(file.read()).decode()
print(task['mark'] + json.dumps(result))
`;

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
  task: object,
  what: string,
  signal: AbortSignal,
): Promise<z.infer<typeof resultSchema>> {
  const mark = randomUUID();
  const { home } = await hermes.install();
  // Speech takes its keys from `.env`, and needs none of a wrapper's.
  const argv = await scriptCommand(hermes, SCRIPT, signal, { pastWrapper: true });
  if (!argv) {
    throw new FailureError({
      kind: 'not-found',
      cause: "Hermes's Python, which does its speech, was not found.",
      remedy: "Set the Hermes command to the `hermes` that Hermes's installer made.",
    });
  }
  const command = { argv, cwd: home, env: { HERMES_HOME: home } };
  const { stdout, stderr } = await run(hermes.host, command, signal, {
    input: JSON.stringify({ ...task, mark }),
    timeoutMs: LIMIT_MS,
  });
  const { data } = resultSchema.safeParse(parseJson(stdout.split(mark)[1]?.split('\n', 1).join('') ?? ''));
  if (data?.success) return data;
  throw new FailureError({
    kind: 'provider',
    cause: `Hermes's ${what} failed: ${data?.error ?? stderr.trim().split('\n').at(-1)}`,
    remedy: `Choose a ${what} provider under Voice in Settings.`,
  });
}
