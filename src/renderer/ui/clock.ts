import { useEffect, useState } from 'react';

/** The time, renewed each second for as long as the component is mounted. Mount it only while something is under way. */
export function useNow(clock = Date.now): number {
  const [now, setNow] = useState(clock);
  useEffect(() => {
    const timer = setInterval(() => setNow(clock()), 1000);
    return () => clearInterval(timer);
  }, [clock]);
  return now;
}

/** `4s`, `1m 12s`, `2h 5m`. */
export function formatElapsed(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  if (seconds < 60) return `${seconds}s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

/** Like `formatElapsed`, with tenths under a minute. */
export function formatDuration(ms: number): string {
  const tenths = Math.round(ms / 100);
  return tenths < 600 ? `${(tenths / 10).toFixed(1)}s` : formatElapsed(tenths * 100);
}

let formats: { time: Intl.DateTimeFormat; day: Intl.DateTimeFormat } | undefined;

function momentParts(at: number): string[] {
  formats ??= {
    time: new Intl.DateTimeFormat(undefined, { timeStyle: 'short' }),
    day: new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' }),
  };
  const isToday = new Date(at).toDateString() === new Date().toDateString();
  return [...(isToday ? [] : [formats.day.format(at)]), formats.time.format(at)];
}

/** The time of day, with the date unless it is today. */
export function formatMoment(at: number): string {
  return momentParts(at).join(', ');
}

export function formatTime(at: number): string {
  return momentParts(at).at(-1) ?? '';
}

/** The time of day if it is today, else the date. */
export function formatDay(at: number): string {
  return momentParts(at)[0] ?? '';
}
