import { rangeOf } from '../../../objects/cell-address.ts';
import type { Cell, Table } from '../../../objects/kinds/table.ts';
import type { Objects } from '../../../objects/reader.ts';
import { DEFAULT_HITS, type Notice, type SearchHit, type SearchRequest } from '../../contracts/search.ts';
import type { SearchIndex } from '../../projection/search-index.ts';
import { standingOfDocument } from '../../search/passages.ts';
import type { Query } from '../../search/query.ts';
import { factorsOf, rounded } from '../../search/ranking.ts';
import type { Retrieval } from '../../search/retrieve.ts';
import { snippetOf } from '../../search/snippet.ts';
import { titleOf } from '../../sources/find-source.ts';
import { findTerms } from '../../text/analyser.ts';
import { locatorOfTable } from '../describe.ts';
import { findRows, type RowMatch } from './find-rows.ts';

const MAX_ROWS_SHOWN = 5;
/** Past these, only the cells that match are shown. */
const MAX_COLUMNS_SHOWN = 20;

function lineOf({ columns }: Table, cells: Cell[], worth: Map<string, number>): string {
  const isShown = (cell: Cell, at: number) =>
    at < MAX_COLUMNS_SHOWN ? cell !== null : typeof cell === 'string' && findTerms(cell, worth).length > 0;
  return cells
    .flatMap((cell, at) => (isShown(cell, at) ? [`${columns[at]?.name}: ${snippetOf(String(cell), worth).text}`] : []))
    .join(' | ');
}

function hitOf({ page, table, rows, clues, score }: RowMatch, explain: boolean | undefined): SearchHit {
  const { path, sqlName, document } = page.table;
  const worth = new Map(clues.map(({ terms, worth }) => [terms, worth]));
  const shown = rows.slice(0, MAX_ROWS_SHOWN);
  const lines = shown.map(({ number, cells }) => `Row ${number} of table ${sqlName}: ${lineOf(table, cells, worth)}`);
  if (rows.length > shown.length) lines.push('More rows match. Query the table to get them all.');
  const text = `${lines.join('\n')}\n`;
  const cellRange = rangeOf({
    top: (shown[0]?.number ?? 1) - 1,
    bottom: (shown.at(-1)?.number ?? 1) - 1,
    left: (table.columns[0]?.position ?? 1) - 1,
    right: (table.columns.at(-1)?.position ?? 1) - 1,
  });
  const matches = clues.map(({ text, kind, worth }) => ({ text, kind, passage: rounded(worth), document: 0 }));
  return {
    id: page.rows.id,
    text,
    score: rounded(score),
    locator: locatorOfTable(path, { sheet: table.sheet, cellRange }),
    table: sqlName,
    title: titleOf(path, document.title),
    ...standingOfDocument(document),
    snippet: snippetOf(text, worth),
    ...(explain && { explanation: { matches, factors: factorsOf(document) } }),
  };
}

interface Answer {
  hits: SearchHit[];
  notices: Notice[];
}

const FALLBACKS = ['quotes-ignored', 'only-archived'];

/** Puts the rows that match among the passages that do. `known` lists the query's terms that tables hold. */
export async function withRowHits(
  { index, objects }: { index: SearchIndex; objects: Objects },
  { request, query, retrieval }: { request: SearchRequest; query: Query; retrieval: Retrieval },
  passageHits: SearchHit[],
): Promise<Answer & { known: string[] }> {
  const { filter, evidence, notices } = retrieval;
  // Rows have no vectors.
  if (retrieval.mode === 'semantic') return { hits: passageHits, notices, known: [] };
  const limit = request.limit ?? DEFAULT_HITS;
  const strictNotices = notices.filter(({ code }) => !FALLBACKS.includes(code));
  const strictHits = strictNotices.length === notices.length ? passageHits : [];
  const floor = strictHits[limit - 1]?.score ?? 0;
  const search = { written: request.query, query, filter, counts: evidence.counts, floor };
  const { matches, known } = await findRows(index, objects, search);
  const answer = (hits: SearchHit[], rows: RowMatch[], notices: Notice[]) => {
    const all = [...hits, ...rows.slice(0, limit).map((match) => hitOf(match, request.explain))];
    return { hits: all.sort((a, b) => b.score - a.score).slice(0, limit), notices, known };
  };

  const wantsArchived = request.includeArchived || request.filters?.statuses?.includes('archived');
  const current = matches.filter(({ page }) => wantsArchived || page.table.document.status !== 'archived');
  // A row that answers the query as written makes needless whatever the passages fell back on.
  if (current.length > 0) return answer(strictHits, current, strictNotices);
  if (matches.length === 0 || passageHits.some(({ status }) => status !== 'archived')) {
    return { hits: passageHits, notices, known };
  }
  const others = notices.filter(({ code }) => code !== 'only-archived');
  return answer(passageHits, matches, [...others, { code: 'only-archived', message: 'Only archived sources match.' }]);
}
