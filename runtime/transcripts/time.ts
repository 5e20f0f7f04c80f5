const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(?:(:\d\d)(\.\d+)?)?(Z|[+-]\d\d:?\d\d)?)?$/;
const [SECOND, MINUTE, DAY] = [1000, 60_000, 86_400_000];

/**
 * The first and last millisecond of an ISO 8601 day or time, in a form that sorts as text.
 * Without an offset it is in UTC, so that no machine's time zone has a say.
 */
export function parseTime(text: string): { first: string; last: string } | undefined {
  const [, day, minute, second, fraction, zone = 'Z'] = ISO_TIME.exec(text) ?? [];
  if (day === undefined) return undefined;
  const offset = zone.replace(/(\d\d)(\d\d)/, '$1:$2');
  const first = Date.parse(`${day}T${minute ?? '00:00'}${second ?? ':00'}${fraction ?? ''}${offset}`);
  // `Date` takes 31 February for a day in March.
  if (Number.isNaN(first) || !new Date(day).toISOString().startsWith(day)) return undefined;
  const length = fraction ? 1 : second ? SECOND : minute ? MINUTE : DAY;
  return { first: new Date(first).toISOString(), last: new Date(first + length - 1).toISOString() };
}

/** A turn's time as people read it. */
export const shortTime = (time: string): string => `${time.slice(0, 10)} ${time.slice(11, 16)} UTC`;
