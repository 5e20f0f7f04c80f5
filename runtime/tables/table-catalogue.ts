import { LoreError } from '../../objects/errors.ts';
import { Link } from '../../objects/link.ts';
import { normalisePath } from '../../objects/names.ts';
import type { CataloguedDocument } from '../projection/catalogue.ts';
import { invalidProjection, numberIn, optionalTextIn, textIn } from '../projection/rows.ts';
import type { SearchIndex } from '../projection/search-index.ts';
import { type NameSource, type Names, nameTables } from './names.ts';

export interface CataloguedTable extends NameSource, Names {
  /** Differs between projections of one build, so nothing may be ordered by it. */
  id: number;
  link: Link<'table'>;
  document: CataloguedDocument;
}

const MAX_NAMES_LISTED = 12;

const catalogues = new WeakMap<SearchIndex, CataloguedTable[]>();

/** The tables of a build, in order of path and place. */
export async function tablesOf(index: SearchIndex): Promise<CataloguedTable[]> {
  const known = catalogues.get(index);
  if (known) return known;
  const [rows = []] = await index.read([{ sql: `SELECT * FROM ${index.prefix}tables ORDER BY path, ordinal` }]);
  const sources = rows.map((row) => {
    const path = textIn(row, 'path');
    const document = index.catalogue.documentAt(path);
    if (!document) throw invalidProjection(`it lacks ${path}`);
    return {
      id: numberIn(row, 'id'),
      link: new Link('table', textIn(row, 'object')),
      path,
      document,
      sheet: optionalTextIn(row, 'sheet'),
      title: optionalTextIn(row, 'title'),
      name: optionalTextIn(row, 'name'),
    };
  });
  const tables = nameTables(sources);
  catalogues.set(index, tables);
  return tables;
}

function listed(tables: CataloguedTable[]): string {
  const names = tables.slice(0, MAX_NAMES_LISTED).map(({ sqlName }) => sqlName);
  const more = tables.length - names.length;
  return names.join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** Takes a SQL name or an alias in any case, or the path of a file that holds one table. */
export function findTable(tables: CataloguedTable[], typed: string): CataloguedTable {
  const name = typed.normalize('NFC').toLowerCase();
  const named = tables.find(({ sqlName, aliases }) => sqlName === name || aliases.includes(name));
  if (named) return named;
  const inFile = tables.filter(({ path }) => path === normalisePath(typed));
  if (inFile[0] && inFile.length === 1) return inFile[0];

  const rivals = inFile.length > 0 ? inFile : tables.filter(({ wanted }) => wanted.includes(name));
  if (rivals.length > 1) {
    throw new LoreError('LORE_E_NOT_FOUND', `"${typed}" could mean several tables.`, `Use one of ${listed(rivals)}.`);
  }
  const similar = tables.filter(({ sqlName }) => sqlName.includes(name.slice(0, 4)));
  const remediation =
    tables.length === 0
      ? 'Add a CSV, TSV or XLSX file to the sources, and run `lore build`.'
      : `Use one of ${listed([...new Set([...similar, ...tables])])}.`;
  throw new LoreError('LORE_E_NOT_FOUND', `The build has no table named "${typed}".`, remediation);
}
