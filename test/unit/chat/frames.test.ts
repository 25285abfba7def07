import { expect, onTestFinished, test, vi } from 'vitest';
import { Frames } from '#main/chat/frames';

test('a steady stream is drawn 30 times a second, a flood 10 times, and the last chunk always', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  let [sent, drawn, draws] = [0, 0, 0];
  const frames = new Frames(() => ((drawn = sent), draws++));
  const drawsInTenSeconds = (everyMs: number) => {
    draws = 0;
    for (let at = 0; at < 10_000; at += everyMs) {
      sent++;
      frames.request();
      vi.advanceTimersByTime(everyMs);
    }
    return Math.round(draws / 10);
  };
  expect([20, 2, 20].map(drawsInTenSeconds)).toEqual([30, 10, 30]);
  vi.runAllTimers();
  expect(drawn).toBe(sent);
});
