import type { ParseWarning } from '../../../objects/kinds/artifact.ts';
import { isJsonMap, type JsonMap } from '../../../objects/kinds/fields.ts';
import { normaliseText } from './normalise-text.ts';
import { readPlainYaml } from './plain-yaml.ts';

export interface FrontMatter {
  /** The block with its fences, as it stands at the top of the text. */
  source: string;
  fields?: JsonMap;
  warnings: ParseWarning[];
}

const FENCED =
  /^(?:---[ \t]*\n(?<yaml>(?:[^\n]*\n)*?)(?:---|\.\.\.)|\+\+\+[ \t]*\n(?<toml>(?:[^\n]*\n)*?)\+\+\+)[ \t]*(?:\n|$)/;
const MAX_CHARACTERS = 256 * 1024;

/** Numbers that a double would change are kept as text. */
function storable(_key: string, value: unknown): unknown {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value === 'number' && !Number.isFinite(value)) return String(value);
  return typeof value === 'string' ? normaliseText(value) : value;
}

async function parseFields(yaml: string | undefined, toml: string): Promise<unknown> {
  const plain = yaml === undefined ? undefined : readPlainYaml(yaml);
  if (plain) return plain;
  const parsed =
    yaml === undefined
      ? (await import('smol-toml')).parse(toml, { integersAsBigInt: true })
      : (await import('yaml')).parse(yaml, { intAsBigInt: true, logLevel: 'error', resolveKnownTags: false });
  return JSON.parse(JSON.stringify(parsed, storable));
}

/** Reads YAML or TOML front matter. Faulty front matter stays in the text and gives a warning, never a failure. */
export async function readFrontMatter(text: string): Promise<FrontMatter | undefined> {
  const fenced = FENCED.exec(text.slice(0, MAX_CHARACTERS));
  if (!fenced) return undefined;
  const { yaml, toml = '' } = fenced.groups ?? {};
  const source = fenced[0];
  const fields = await parseFields(yaml, toml).catch(() => undefined);
  if (isJsonMap(fields)) return { source, fields, warnings: [] };
  if ((yaml ?? toml).trim() === '') return { source, warnings: [] };
  // Prose between two thematic breaks is no front matter.
  if (!/^[\w"'-][^\n:=]*[:=]/.test(yaml ?? toml)) return undefined;
  const message = `The front matter is not valid ${yaml === undefined ? 'TOML' : 'YAML'}, so it is kept as text only.`;
  return { source, warnings: [{ code: 'front-matter-invalid', message }] };
}
