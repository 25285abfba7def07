export type StoredSchedule =
  { kind: 'interval'; minutes: number } | { kind: 'cron'; expr: string } | { kind: 'once'; run_at: string };

const MINUTE_MS = 60_000;
const YEAR_MS = 366 * 1440 * MINUTE_MS;

export function parseSchedule(typed: string): StoredSchedule {
  const text = typed.trim().toLowerCase();
  const [, every, count, unit] = /^(every +)?(\d+) *([mhd])[a-z]*$/.exec(text) ?? [];
  const minutes = Number(count) * (unit === 'd' ? 1440 : unit === 'h' ? 60 : 1);
  if (every) return { kind: 'interval', minutes };
  if (/^([\d*,/-]+ +){4}[\d*,/-]+$/.test(text)) return { kind: 'cron', expr: text };
  const at = /^\d{4}-/.test(text) ? Date.parse(typed) : Date.now() + minutes * MINUTE_MS;
  if (Number.isNaN(at)) throw new Error(`Invalid schedule '${typed}'.`);
  if (at < Date.now()) throw new Error(`${typed} is in the past.`);
  return { kind: 'once', run_at: new Date(at).toISOString() };
}

export function nextRun(schedule: StoredSchedule): string {
  if (schedule.kind === 'once') return schedule.run_at;
  if (schedule.kind === 'interval') return new Date(Date.now() + schedule.minutes * MINUTE_MS).toISOString();
  const [minute = '', hour = '', day = '', month = '', weekday = ''] = schedule.expr.split(/ +/);
  const first = (Math.floor(Date.now() / MINUTE_MS) + 1) * MINUTE_MS;
  for (let time = first; time < first + YEAR_MS; time += MINUTE_MS) {
    const at = new Date(time);
    if (!allows(minute, at.getMinutes()) || !allows(hour, at.getHours()) || !allows(month, at.getMonth() + 1, 1))
      continue;
    const days = [allows(day, at.getDate(), 1), allows(weekday, at.getDay()) || allows(weekday, at.getDay() || 7)];
    // Where both kinds of day are given, either will do.
    if (day === '*' || weekday === '*' ? days.every(Boolean) : days.some(Boolean)) return at.toISOString();
  }
  throw new Error(`'${schedule.expr}' names no time in the next year.`);
}

function allows(field: string, value: number, lowest = 0): boolean {
  return field.split(',').some((part) => {
    const [range = '', step] = part.split('/');
    const [from = lowest, to = step ? Infinity : from] =
      range === '*' ? [lowest, Infinity] : range.split('-').map(Number);
    return value >= from && value <= to && (value - from) % Number(step ?? 1) === 0;
  });
}
