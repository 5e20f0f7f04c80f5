import { baseName } from '../../objects/names.ts';

export interface NameSource {
  path: string;
  sheet: string | null;
  /** The name that the workbook declares. */
  title: string | null;
  /** The name that a rule asks for. */
  name: string | null;
}

export interface Names {
  sqlName: string;
  aliases: string[];
  /** Every name that would mean this table, were it alone in the build. */
  wanted: string[];
}

/** The keywords that SQLite never reads as a table's name, and those that it reads so only in some places. */
const RESERVED = new Set(
  `add all alter and as autoincrement between case cast check collate commit constraint create cross current_date
  current_time current_timestamp default deferrable delete distinct drop else escape except exists false foreign from
  full group having in index indexed inner insert intersect into is isnull join left limit natural not nothing notnull
  null on or order outer primary raise recursive references returning right select set table then to transaction true
  union unique update using values when where with`.split(/\s+/),
);

/** What spreadsheet programs call the first sheet of a new workbook. */
const UNNAMED_SHEET = /^(?:sheet|tabelle|feuil|feuille|hoja|foglio|planilha|folha|blad|ark|arkusz|list|лист)_?1?$/;

const slug = (text: string): string =>
  text
    .normalize('NFC')
    .toLowerCase()
    .replace(/['’]/g, '')
    .replace(/[^\p{L}\p{N}\p{M}]+/gu, '_')
    .replace(/^_|_$/g, '');

const joined = (...parts: string[]): string => parts.filter(Boolean).join('_') || 'table';

/** A name that needs no quotes. */
const bare = (name: string): string => (/^\d/.test(name) ? `t_${name}` : RESERVED.has(name) ? `${name}_table` : name);

/** Names in order of preference. Of two claims to one name, the stronger wins, and equal ones both lose. */
type Claims = [name: string, strength: number][];
const STRENGTH = { alias: 0, short: 1, full: 2, rule: 3 };

function partsOf({ path, sheet, title }: NameSource) {
  const [, stem = '', extension = ''] = /^(.+?)(?:\.([^.]*))?$/s.exec(baseName(path)) ?? [];
  const [file, label] = [slug(stem), slug(title ?? sheet ?? '')];
  const isImplied = label === file || UNNAMED_SHEET.test(label);
  return { file, label, extension: slug(extension), part: isImplied ? '' : label };
}

/** `number` counts the tables of the file that would have the same name, from 1. */
function claimsOf(source: NameSource, number: number, isAlone: boolean): { names: Claims; aliases: Claims } {
  const { file, label, extension, part } = partsOf(source);
  const suffix = number > 1 ? String(number) : '';
  const folders = source.path.split('/').slice(0, -1).map(slug);
  const names = Array.from({ length: folders.length + 1 }, (_, depth): Claims[number] => [
    joined(...folders.slice(folders.length - depth), file, part, suffix),
    depth === folders.length ? STRENGTH.full : STRENGTH.short,
  ]);
  names.push([joined(...folders, file, extension, part, suffix), STRENGTH.full]);
  if (source.name !== null) names.unshift([source.name, STRENGTH.rule]);
  const aliases = [...(isAlone ? [file] : []), ...(label ? [joined(file, label, suffix), joined(label, suffix)] : [])];
  return { names, aliases: aliases.filter(Boolean).map((name) => [name, STRENGTH.alias]) };
}

/**
 * Names the tables of a build, which come in order of path and place. A name follows from the table's own path and
 * sheet. When two tables want one name, each takes a longer one, so a clash never hands a name to the wrong table.
 */
export function nameTables<Source extends NameSource>(sources: Source[]): (Source & Names)[] {
  const tablesOfFile = Map.groupBy(sources, ({ path }) => path);
  const seen = new Map<string, number>();
  const claims = sources.map((source) => {
    const key = `${source.path}/${partsOf(source).part}`;
    const number = (seen.get(key) ?? 0) + 1;
    seen.set(key, number);
    const { names, aliases } = claimsOf(source, number, tablesOfFile.get(source.path)?.length === 1);
    const bareNames = names.map(([name, strength]): Claims[number] => [bare(name), strength]);
    return { source, preferred: bareNames.map(([name]) => name), all: [...bareNames, ...names, ...aliases] };
  });

  const winners = new Map<string, { strength: number; table: number | undefined }>();
  for (const [table, { all }] of claims.entries()) {
    for (const [name, strength] of all) {
      const best = winners.get(name);
      if (!best || strength > best.strength) winners.set(name, { strength, table });
      else if (strength === best.strength && best.table !== table) best.table = undefined;
    }
  }

  return claims.map(({ source, preferred, all }, table) => {
    const owns = (name: string) => winners.get(name)?.table === table;
    let sqlName = preferred.find(owns);
    for (let number = 1; sqlName === undefined; number++) {
      const numbered = `${preferred.at(-1)}_${number}`;
      if (!winners.has(numbered)) sqlName = numbered;
    }
    winners.set(sqlName, { strength: STRENGTH.rule, table });
    const wanted = [...new Set(all.map(([name]) => name))];
    return { ...source, sqlName, aliases: wanted.filter((name) => name !== sqlName && owns(name)), wanted };
  });
}
