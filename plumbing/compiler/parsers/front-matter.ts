import type { ParseWarning } from '../../../objects/kinds/artifact.ts';
import { isJsonMap, type JsonMap } from '../../../objects/kinds/fields.ts';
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

/** A failure to load the libraries is the machine's, and must not pass for faulty front matter. */
async function fieldsOf(yaml: string | undefined, toml: string): Promise<unknown> {
  const plain = yaml === undefined ? undefined : readPlainYaml(yaml);
  if (plain) return plain;
  const { parseFields } = await import('./front-matter-syntax.ts');
  return yaml === undefined ? parseFields('toml', toml) : parseFields('yaml', yaml);
}

/** Reads YAML or TOML front matter. Faulty front matter stays in the text and gives a warning, never a failure. */
export async function readFrontMatter(text: string): Promise<FrontMatter | undefined> {
  const fenced = FENCED.exec(text.slice(0, MAX_CHARACTERS));
  if (!fenced) return undefined;
  const { yaml, toml = '' } = fenced.groups ?? {};
  const source = fenced[0];
  const fields = await fieldsOf(yaml, toml);
  if (isJsonMap(fields)) return { source, fields, warnings: [] };
  if ((yaml ?? toml).trim() === '') return { source, warnings: [] };
  // Prose between two thematic breaks is no front matter.
  if (!/^[\w"'-][^\n:=]*[:=]/.test(yaml ?? toml)) return undefined;
  const message = `The front matter is not valid ${yaml === undefined ? 'TOML' : 'YAML'}, so it is kept as text only.`;
  return { source, warnings: [{ code: 'front-matter-invalid', message }] };
}
