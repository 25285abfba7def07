import { useEffect, useState } from 'react';
import type { HighlightAnswer, HighlightRequest, Span } from './highlight-worker';

const KEPT = 200;

/** The worker holds every grammar that it has loaded, so it is let go when no code has come for a while. */
const IDLE_MS = 20_000;

const PLAIN = new Set(['', 'text', 'txt', 'plain', 'plaintext']);

const known = new Map<string, Span[]>();
const waiting = new Map<string, PromiseWithResolvers<Span[]>>();
let worker: Worker | null = null;
let idle: ReturnType<typeof setTimeout> | undefined;

function startWorker(): Worker {
  const started = new Worker(new URL('./highlight-worker.ts', import.meta.url), { type: 'module' });
  started.addEventListener('message', ({ data: { key, spans } }: MessageEvent<HighlightAnswer>) => {
    known.set(key, spans);
    for (const oldest of known.keys().take(Math.max(0, known.size - KEPT))) known.delete(oldest);
    waiting.get(key)?.resolve(spans);
    waiting.delete(key);
    if (waiting.size === 0) idle = setTimeout(stopWorker, IDLE_MS);
  });
  return started;
}

function stopWorker(): void {
  worker?.terminate();
  worker = null;
}

export function highlight(request: HighlightRequest): Promise<Span[]> {
  const asked = waiting.get(request.key);
  if (asked) return asked.promise;
  const answer = Promise.withResolvers<Span[]>();
  waiting.set(request.key, answer);
  clearTimeout(idle);
  (worker ??= startWorker()).postMessage(request);
  return answer.promise;
}

/** Coloured spans for as much of the start of the code as is ready, and how many characters they cover. */
export function useHighlight(code: string, language: string): { spans: Span[]; length: number } {
  const key = `${language}\n${code}`;
  const [latest, setLatest] = useState<{ code: string; spans: Span[] }>({ code: '', spans: [] });
  const ready = known.get(key);
  useEffect(() => {
    if (ready || code === '' || PLAIN.has(language)) return undefined;
    let wanted = true;
    void highlight({ key, code, language }).then((spans) => wanted && setLatest({ code, spans }));
    return () => {
      wanted = false;
    };
  }, [key, code, language, ready]);
  if (ready) return { spans: ready, length: code.length };
  return code.startsWith(latest.code) ? { spans: latest.spans, length: latest.code.length } : { spans: [], length: 0 };
}
