import type { Json, JsonMap } from '../../objects/kinds/fields.ts';
import { baseName } from '../../objects/names.ts';
import { fold, isContextFile, NOTE_EXTENSION, type NoteSchema, type NoteType } from './schema.ts';
import { linksIn, targetOf } from './wiki-links.ts';

export interface FieldLink {
  field: string;
  target: string;
}

/** What follows from a note's path and its fields. Its body is not needed. */
export interface Note {
  path: string;
  fields: JsonMap;
  /** Nothing for a `CONTEXT.md`, and for a note that has no type or an unknown one. */
  type: NoteType | undefined;
  /** The type's name, or else `Context` or `Note`. */
  kind: string;
  /** The file's name without its extension. */
  stem: string;
  number: number | undefined;
  /** In lower case. */
  status: string | undefined;
  aliases: string[];
  anchors: string[];
  links: FieldLink[];
}

/** A date at the start of a name is no number. */
const NUMBERED = /^(?!\d{4}-\d\d-\d\d)(\d{1,9})(?:$|[-_ .])/;
/** These hold words for people, patterns or hashes. A link in one is no edge. */
const NEVER_LINKS = new Set(['title', 'summary', 'aliases', 'anchors', 'frozen']);

const numberOf = (stem: string): number | undefined => {
  const digits = NUMBERED.exec(stem)?.[1];
  return digits === undefined ? undefined : Number(digits);
};

export const textOf = (value: Json | undefined): string | undefined =>
  typeof value === 'string' || typeof value === 'number' ? String(value).trim() || undefined : undefined;

/** One value counts as a list of one. */
export const textsOf = (value: Json | undefined): string[] => [value].flat().flatMap((item) => textOf(item) ?? []);

/** Where a field must hold links, `bare` lets it name a note without brackets. */
function targetsIn(value: Json, bare: boolean): string[] {
  if (Array.isArray(value)) {
    // YAML reads a link without quotes as a list in a list.
    const [inner] = value;
    const isLink = value.length === 1 && Array.isArray(inner) && inner.length === 1 && !Array.isArray(inner[0]);
    return value.flatMap((item) => targetsIn(item, bare || isLink));
  }
  if (typeof value === 'object') return Object.values(value ?? {}).flatMap((item) => targetsIn(item, false));
  const text = String(value);
  if (text.includes('[[')) return linksIn(text).map((link) => link.target);
  return bare && typeof value !== 'boolean' ? [targetOf(text) ?? []].flat() : [];
}

function linksOf(fields: JsonMap, type: NoteType | undefined): FieldLink[] {
  return Object.entries(fields).flatMap(([field, value]) => {
    if (NEVER_LINKS.has(field)) return [];
    const rule = type?.fields[field];
    const bare = field === 'supersedes' || rule?.kind === 'link' || rule?.kind === 'links' || rule?.to !== undefined;
    return targetsIn(value, bare).map((target) => ({ field, target }));
  });
}

/** Takes any fields at all: what does not fit is left out here, and reported by `lore check`. */
export function noteAt(schema: NoteSchema, path: string, fields: JsonMap = {}): Note {
  const isContext = isContextFile(path);
  const declared = textOf(fields.type);
  const type = isContext ? undefined : declared ? schema.named(declared) : schema.atHome(path);
  const stem = baseName(path).replace(NOTE_EXTENSION, '');
  const status = textOf(fields.status);
  return {
    path,
    fields,
    type,
    kind: type?.name ?? (isContext ? 'Context' : 'Note'),
    stem,
    number: numberOf(stem),
    status: status && fold(status),
    aliases: textsOf(fields.aliases),
    anchors: textsOf(fields.anchors),
    links: linksOf(fields, type),
  };
}
