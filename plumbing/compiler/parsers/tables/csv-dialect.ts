import { RecordReader } from './csv-records.ts';
import { isNumber } from './numbers.ts';

const DELIMITERS = ['\t', ';', ',', '|'];
const SAMPLE_RECORDS = 200;
const SAMPLE_LENGTH = 512 * 1024;

/** How well a delimiter explains the sample: from 0, when it splits nothing, to about 1. */
function fitOf(sample: string, delimiter: string): number {
  const reader = new RecordReader(sample, delimiter);
  const records: (string | null)[][] = [];
  while (reader.next < sample.length && records.length < SAMPLE_RECORDS) {
    const fields = reader.read(reader.next);
    if (fields.some((field) => field !== null) && !fields[0]?.startsWith('# ')) records.push(fields);
  }
  const widths = Map.groupBy(
    records.filter(({ length }) => length > 1),
    ({ length }) => length,
  );
  const usual = [...widths].sort(([narrow, a], [wide, b]) => b.length - a.length || wide - narrow)[0]?.[1];
  if (!usual) return 0;

  // One column of `12,5` or `Lee, Ann` under a one-word header is not two columns.
  const [first = [], ...rest] = usual;
  if (delimiter === ',' && records[0]?.length === 1 && records[1] === first) {
    const lines = usual.map((fields) => fields.join(','));
    if (lines.every(isNumber) || (first.length === 2 && sample.split('\n', 2)[1]?.includes(', '))) return 0;
  }
  const split = [...widths.values()].flat().length;
  if (split * 2 < records.length && (rest.length === 0 || records[0]?.length === 1)) {
    const start = records.indexOf(first);
    const isBlock = rest.length > 0 && usual.every((fields, index) => records[start + index] === fields);
    if (!isBlock && records[0] !== first) return 0;
  }
  const others = DELIMITERS.filter((other) => other !== delimiter);
  const fields = usual.flat().filter((field) => field !== null);
  const mixed = fields.filter(
    (field) => /^"|"$/.test(field) || (others.some((other) => field.includes(other)) && !isNumber(field)),
  );
  return (
    ((usual.length + split) / 2 / records.length) * (1 - mixed.length / fields.length / 2) * (1 - 0.1 / first.length)
  );
}

/** Picks the delimiter that gives the most regular records. `expected` is the one that the extension suggests. */
export function detectDelimiter(text: string, expected: string): string {
  const sample = text.slice(0, SAMPLE_LENGTH);
  // A tab is rare inside a value, and a comma is not.
  const weightOf = (delimiter: string) =>
    delimiter === '\t' ? (expected === '\t' ? 1.6 : 1.2) : delimiter === ';' ? 1.02 : 1;
  const fits = DELIMITERS.map((delimiter) => ({ delimiter, fit: fitOf(sample, delimiter) * weightOf(delimiter) }));
  const best = fits.reduce((a, b) => (b.fit > a.fit ? b : a));
  if (best.fit > 0) return best.delimiter;
  return [expected, ...DELIMITERS].find((delimiter) => !sample.includes(delimiter)) ?? '\x1f';
}

/** Whether quotes are escaped as `\"`, as database dumps do, and never by doubling. */
export const escapesWithBackslash = (text: string): boolean =>
  text.includes('\\"') && /\\"[^",;|\t\n]/.test(text) && !/[^\\,;|\t\n]""[^,;|\t\n]/.test(text);
