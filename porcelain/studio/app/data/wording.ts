export { counted, formatBytes, formatCount, formatDuration } from '../../../../plumbing/command/wording.ts';

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });
export const formatCompact = (count: number): string => compact.format(count);

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const formatShare = (part: number, whole: number): string => {
  const percent = whole === 0 ? 0 : (100 * part) / whole;
  if (percent > 99 && percent < 100) return `${Math.floor(percent * 10) / 10}%`;
  return percent > 0 && percent < 1 ? '<1%' : `${Math.round(percent)}%`;
};

/** In the reader's time zone. Today's date goes without saying. */
export function formatTime(time: string): string {
  const [date, now] = [new Date(time), new Date()];
  const day = date.toDateString() === now.toDateString() ? {} : ({ month: 'short', day: 'numeric' } as const);
  const year = date.getFullYear() === now.getFullYear() ? {} : ({ year: 'numeric' } as const);
  return date.toLocaleString(undefined, { ...day, ...year, hour: 'numeric', minute: '2-digit' });
}

/** A setting or a rule's value on one line. */
export function formatValue(value: unknown): string {
  if (value === undefined || value === null || (Array.isArray(value) && value.length === 0)) return 'none';
  if (Array.isArray(value)) return value.map(formatValue).join(', ');
  if (typeof value !== 'object') return String(value);
  const fields = Object.entries(value).map(([name, field]) => `${name}: ${formatValue(field)}`);
  return `{ ${fields.join('; ')} }`;
}
