import { newerFormat } from '../objects/errors.ts';
import { isRecord } from './json-text.ts';

/**
 * Throws if the JSON `value` has a version past `supported` in `field`, whatever else it holds. Call it before any
 * schema, which a newer file need not fit. With `name`, a file whose `format` is another is left to that schema.
 */
export function refuseNewer(
  what: string,
  value: unknown,
  field: 'version' | 'format',
  supported: number,
  name?: string,
): void {
  if (!isRecord(value) || (name !== undefined && value.format !== name)) return;
  const found = value[field];
  if (typeof found === 'number' && found > supported) throw newerFormat(what, found, supported);
}
