import { useEffect, useEffectEvent, useState } from 'react';
import { type Failure, toFailure } from '#shared/failure';

export interface Answer<Value> {
  /** The last answer stays while the next is awaited. */
  value?: Value;
  failure?: Failure;
  isStale: boolean;
  retry: () => void;
}

/** Asks when mounted and whenever the key changes. An answer that a later question has overtaken is dropped. */
export function useAnswer<Value>(key: string, ask: () => Promise<Value>, delayMs = 0): Answer<Value> {
  const [round, setRound] = useState(0);
  const [answer, setAnswer] = useState<{ to?: string; value?: Value; failure?: Failure }>({});
  const question = `${round} ${key}`;
  const askNow = useEffectEvent(ask);
  useEffect(() => {
    let wanted = true;
    const timer = setTimeout(() => {
      askNow().then(
        (value) => wanted && setAnswer({ to: question, value }),
        (error: unknown) => wanted && setAnswer({ to: question, failure: toFailure(error) }),
      );
    }, delayMs);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [question, delayMs]);
  return {
    value: answer.value,
    failure: answer.failure,
    isStale: answer.to !== question,
    retry: () => setRound(round + 1),
  };
}
