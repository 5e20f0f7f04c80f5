import { parse as parseToml } from 'smol-toml';
import { parse as parseYaml } from 'yaml';
import { normaliseText } from './normalise-text.ts';

/** Numbers that a double would change are kept as text. */
function storable(_key: string, value: unknown): unknown {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value === 'number' && !Number.isFinite(value)) return String(value);
  return typeof value === 'string' ? normaliseText(value) : value;
}

/** The fields as plain data, or nothing if the text is not valid. */
export function parseFields(syntax: 'yaml' | 'toml', text: string): unknown {
  try {
    const parsed =
      syntax === 'toml'
        ? parseToml(text, { integersAsBigInt: true })
        : parseYaml(text, { intAsBigInt: true, logLevel: 'error', resolveKnownTags: false });
    return JSON.parse(JSON.stringify(parsed, storable));
  } catch {
    return undefined;
  }
}
