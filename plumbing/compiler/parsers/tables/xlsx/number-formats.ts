import type { OfficePackage } from '../../office/package.ts';
import { attributeOf, child, childrenNamed } from '../../office/xml.ts';
import { twoDigits } from '../dates.ts';
import type { GridCell } from '../grid.ts';
import { isUnit } from '../numbers.ts';

/** Gives a stored number the meaning that its format shows. */
export type NumberFormat = (value: number) => GridCell;

const DAY_MS = 86_400_000;
const MAX_REMEMBERED_DAYS = 20_000;
const LAST_SERIAL = 2_958_465;

const range = (from: number, to: number, code: string) =>
  Array.from({ length: to - from + 1 }, (_, index) => [from + index, code] as const);

/** Codes that stand for the built-in formats of ECMA-376, 18.8.30. Only the kind of each matters here. */
const BUILT_IN = new Map<number, string>([
  ...range(9, 10, '0%'),
  ...range(14, 17, 'y'),
  ...range(18, 21, 'h'),
  [22, 'y h'],
  ...range(27, 31, 'y'),
  ...range(32, 35, 'h'),
  [36, 'y'],
  [45, 'h'],
  [46, '[h]'],
  [47, 'h'],
  ...range(50, 58, 'y'),
]);

function clockOf(days: number): string {
  const ms = Math.round(Math.abs(days) * DAY_MS);
  const clock = [ms / 3_600_000, (ms / 60_000) % 60, (ms / 1000) % 60]
    .map((part) => twoDigits(Math.floor(part)))
    .join(':');
  return `${days < 0 ? '-' : ''}${clock}${ms % 1000 ? `.${String(ms % 1000).padStart(3, '0')}` : ''}`;
}

function dateOf(serial: number, date1904: boolean, showsTime: boolean): GridCell {
  if (Math.abs(serial) > LAST_SERIAL || serial < -600_000) return serial;
  if (showsTime && serial > 0 && serial < 1 && !date1904) return clockOf(serial);
  // The 1900 system counts a 29 February 1900 that never was.
  const epoch = date1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, serial >= 1 && serial < 60 ? 31 : 30);
  const iso = new Date(epoch + Math.round(serial * DAY_MS)).toISOString();
  if (iso.length !== 24) return serial;
  if (!showsTime && iso.endsWith('T00:00:00.000Z')) return { date: iso.slice(0, 10) };
  return { date: iso.slice(0, iso.endsWith('.000Z') ? 19 : 23) };
}

/** Days repeat down a column, and writing one out is slow. */
function remembering(format: NumberFormat): NumberFormat {
  const days = new Map<number, GridCell>();
  return (serial) => {
    const known = days.get(serial);
    if (known) return known;
    const cell = format(serial);
    if (Number.isInteger(serial) && days.size < MAX_REMEMBERED_DAYS) days.set(serial, cell);
    return cell;
  };
}

function formatOfCode(code: string, date1904: boolean): NumberFormat | undefined {
  const section = /^(?:"[^"]*"|\\.|[^;])*/.exec(code)?.[0] ?? '';
  const bare = section.replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|General|Standard|(?<=[0#])E[-+]/gi, '');
  if (/\[[hms]+\]/i.test(bare)) return clockOf;
  const showsTime = /[hs]/i.test(bare);
  const hasDigits = /[#?]|(?<![s.0])0/i.test(bare);
  if (!hasDigits && (/[yd]/i.test(bare) || (/m/i.test(bare) && !showsTime)))
    return remembering((serial) => dateOf(serial, date1904, showsTime));
  if (!hasDigits && showsTime) return (serial) => (serial < 2 ? clockOf(serial) : dateOf(serial, date1904, true));
  if (bare.includes('%')) return (amount) => ({ amount, unit: 'fraction' });

  const mask = section.replaceAll('\\', '');
  if (/^00[0 -]*0$|^00$/.test(mask)) {
    const width = mask.replace(/[^0]/g, '').length;
    return (value) => {
      if (!Number.isSafeInteger(value) || value < 0 || String(value).length > width) return value;
      const digits = [...String(value).padStart(width, '0')];
      return mask.replace(/0/g, () => digits.shift() ?? '');
    };
  }
  const literals = [
    ...section.replace(/[_*]./g, '').matchAll(/\[\$([^\]-]+)[^\]]*\]|\[[^\]]*\]|"([^"]*)"|([$€£¥₹₩])/g),
  ];
  const unit = literals.map((match) => (match[1] ?? match[2] ?? match[3] ?? '').trim()).find(isUnit);
  return unit ? (amount) => ({ amount, unit }) : undefined;
}

/** The format of each cell style, by its index. A plain number has none. */
export async function readNumberFormats(
  file: OfficePackage,
  part: string | undefined,
  date1904: boolean,
): Promise<(NumberFormat | undefined)[]> {
  if (part === undefined || !file.has(part)) return [];
  const styles = await file.tree(part);
  const codes = new Map(BUILT_IN);
  for (const format of childrenNamed(child(styles, 'numFmts'), 'numFmt')) {
    codes.set(Number(attributeOf(format, 'numFmtId')), (attributeOf(format, 'formatCode') ?? '').slice(0, 255));
  }
  const formats = new Map([...codes].map(([id, code]) => [id, formatOfCode(code, date1904)]));
  return childrenNamed(child(styles, 'cellXfs'), 'xf').map((style) =>
    formats.get(Number(attributeOf(style, 'numFmtId'))),
  );
}
