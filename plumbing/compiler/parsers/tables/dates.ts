export const DATE_ORDERS = ['ymd', 'dmy', 'mdy'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

/** A date in text, in ISO 8601 under each order that can explain it. */
export type WrittenDate = Partial<Record<DateOrder, string | undefined>> & { shortYear?: boolean };

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
/** A two-digit year below this lies in the 2000s, as in POSIX. */
const CENTURY_PIVOT = 69;

const TIME =
  '(?:(?:T|,? +)(\\d{1,2}):(\\d\\d)(?::(\\d\\d)([.,]\\d{1,9})?)? ?([ap]m)? ?(Z|UTC|GMT|[-+]\\d\\d(?::?\\d\\d)?)?)?';
const WITH_TIME = new RegExp(`^([^:]{5,32}?)${TIME}$`, 'i');
const NUMERIC = /^(\d{1,4})([-/.]|\. )(\d{1,2})\2(\d{1,4})\.?$/;
const EAST_ASIAN = /^(\d{4})[年년] ?(\d{1,2})[月월] ?(\d{1,2})[日일]$/;
const WEEKDAY = '(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?';
const DAY_FIRST = new RegExp(
  `^${WEEKDAY}(\\d{1,2})(?:st|nd|rd|th|\\.)?[- /]?([a-z]{3,9})\\.?,?[- /]?(\\d{4}|\\d\\d)$`,
  'i',
);
const MONTH_FIRST = new RegExp(`^${WEEKDAY}([a-z]{3,9})\\.?[- ](\\d{1,2})(?:st|nd|rd|th)?,?[- ](\\d{4})$`, 'i');

export const twoDigits = (value: number | string): string => String(value).padStart(2, '0');

function isDay(year: number, month: number, day: number): boolean {
  const leap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const length = month === 2 ? (leap ? 29 : 28) : 30 + ((month + (month >> 3)) & 1);
  return month >= 1 && month <= 12 && day >= 1 && day <= length;
}

/** Whether `text` is a real day in the form `2026-03-14`. Most dates are. */
export function isIsoDay(text: string): boolean {
  if (text.length !== 10 || !/^\d{4}-\d\d-\d\d$/.test(text)) return false;
  const pair = (at: number) => (text.charCodeAt(at) - 48) * 10 + text.charCodeAt(at + 1) - 48;
  return isDay(pair(0) * 100 + pair(2), pair(5), pair(8));
}

function isoDay(year = '', month = '', day = ''): string | undefined {
  if ((year.length !== 2 && year.length !== 4) || day.length > 2 || month.length > 2) return undefined;
  const full = year.length === 4 ? year : `${Number(year) < CENTURY_PIVOT ? 20 : 19}${year}`;
  return isDay(Number(full), Number(month), Number(day)) ? `${full}-${twoDigits(month)}-${twoDigits(day)}` : undefined;
}

const monthNamed = (name = ''): string => String(MONTHS.findIndex((month) => month.startsWith(name.toLowerCase())) + 1);
const inAnyOrder = (day: string | undefined): WrittenDate => ({ ymd: day, dmy: day, mdy: day });

function readDay(text: string): WrittenDate | undefined {
  const numeric = NUMERIC.exec(text);
  if (numeric) {
    const [, first = '', separator = '', second, third = ''] = numeric;
    if (first.length === 4) return inAnyOrder(isoDay(first, second, third));
    const dotted = separator.startsWith('.');
    // `1.2.10` is a version, and no country writes the month first with dots.
    if (dotted && third.length < 4 && text.length < 8) return undefined;
    if (dotted && third.length === 4) return inAnyOrder(isoDay(third, second, first));
    const [dmy, mdy] = [isoDay(third, second, first), isoDay(third, first, second)];
    return { ymd: isoDay(first, second, third), dmy, mdy, shortYear: third.length < 4 };
  }
  const eastAsian = EAST_ASIAN.exec(text);
  if (eastAsian) return inAnyOrder(isoDay(eastAsian[1], eastAsian[2], eastAsian[3]));
  const dayFirst = DAY_FIRST.exec(text);
  if (dayFirst) {
    return {
      ...inAnyOrder(isoDay(dayFirst[3], monthNamed(dayFirst[2]), dayFirst[1])),
      shortYear: dayFirst[3]?.length === 2,
    };
  }
  const monthFirst = MONTH_FIRST.exec(text);
  return monthFirst ? inAnyOrder(isoDay(monthFirst[3], monthNamed(monthFirst[1]), monthFirst[2])) : undefined;
}

function isoTime([hour, minute, second = '00', fraction = '', half, zone = '']: (string | undefined)[]):
  | string
  | undefined {
  if (hour === undefined) return '';
  if (Number(hour) > (half ? 12 : 23) || Number(minute) > 59 || Number(second) > 59) return undefined;
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : hour;
  const offset = /^[-+]/.test(zone) ? `${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : '00'}` : zone && 'Z';
  return `T${twoDigits(hours)}:${minute}:${second}${fraction.replace(',', '.')}${offset}`;
}

export function readDate(written: string): WrittenDate | undefined {
  if (written.length > 60 || !/\d\d/.test(written)) return undefined;
  const match = WITH_TIME.exec(written.replace(/\s/g, ' ').trim());
  const date = match && readDay(match[1] ?? '');
  const time = match ? isoTime(match.slice(2)) : undefined;
  if (!date || time === undefined || !(date.ymd ?? date.dmy ?? date.mdy)) return undefined;
  for (const order of DATE_ORDERS) date[order] &&= date[order] + time;
  return date;
}
