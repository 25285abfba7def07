// Puts a job's schedule into words. Hermes alone decides whether one is valid, and when it fires.

import { counted } from './counted';

const UNIT_MINUTES: Record<string, number> = { m: 1, h: 60, d: 1440 };
const DURATION = /^(\d+)\s*(m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?)$/i;
const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];

export type Schedule =
  | { kind: 'interval' | 'delay'; minutes: number }
  | { kind: 'cron'; fields: string[] }
  | { kind: 'time'; day: string; time: string; zone: string };

/** Null for text in none of the forms that Hermes had up to 0.20. */
export function readSchedule(typed: string): Schedule | null {
  const text = typed.trim();
  const [, count, unit] = DURATION.exec(text.replace(/^every\s+/i, '')) ?? [];
  if (count && unit) {
    const minutes = Number(count) * (UNIT_MINUTES[unit.charAt(0).toLowerCase()] ?? 1);
    return { kind: /^every/i.test(text) ? 'interval' : 'delay', minutes };
  }
  const fields = text.split(/\s+/);
  if (fields.length >= 5 && fields.every((field) => /^[\d*,/-]+$/.test(field))) return { kind: 'cron', fields };
  const [, day, time = '00:00', zone = ''] =
    /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)[:.\d]*(Z|[+-]\d\d:\d\d)?)?$/.exec(text) ?? [];
  return day ? { kind: 'time', day, time, zone } : null;
}

export function repeats(text: string): boolean {
  const kind = readSchedule(text)?.kind;
  return kind === 'interval' || kind === 'cron';
}

/** Null where it has no simple wording. */
export function describeSchedule(text: string): string | null {
  const schedule = readSchedule(text);
  if (!schedule) return null;
  if (schedule.kind === 'cron') return describeCron(schedule.fields);
  if (schedule.kind === 'time') {
    const zone = schedule.zone && ` UTC${schedule.zone.replace(/Z|\+00:00/, '')}`;
    return `Once, on ${schedule.day} at ${schedule.time}${zone}`;
  }
  const length = lengthOf(schedule.minutes);
  return schedule.kind === 'delay' ? `Once, in ${length}` : `Every ${length.replace(/^1 /, '')}`;
}

function lengthOf(minutes: number): string {
  if (minutes < 60 || minutes % 60 !== 0) return counted(minutes, 'minute');
  return minutes % 1440 === 0 ? counted(minutes / 1440, 'day') : counted(minutes / 60, 'hour');
}

function describeCron([minute = '', hour = '', day = '', month, weekday = '', ...more]: string[]): string | null {
  const isBelow = (field: string, limit: number): boolean => /^\d+$/.test(field) && Number(field) < limit;
  if (month !== '*' || more.length > 0 || !isBelow(minute, 60)) return null;
  if (hour === '*' && day === '*' && weekday === '*') return `Every hour at :${minute.padStart(2, '0')}`;
  if (!isBelow(hour, 24)) return null;
  const at = `at ${hour.padStart(2, '0')}:${minute.padStart(2, '0')}`;
  if (day !== '*')
    return weekday === '*' && day !== '0' && isBelow(day, 32) ? `On day ${day} of each month ${at}` : null;
  if (weekday === '*') return `Every day ${at}`;
  if (weekday === '1-5') return `Monday to Friday ${at}`;
  if (!/^[0-7](,[0-7])*$/.test(weekday)) return null;
  const names = weekday.split(',').flatMap((number) => WEEKDAYS[Number(number)] ?? []);
  return `Every ${new Intl.ListFormat('en').format(names)} ${at}`;
}
