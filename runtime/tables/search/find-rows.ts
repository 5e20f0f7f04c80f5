import type { Cell, Page, Table } from '../../../objects/kinds/table.ts';
import type { Objects } from '../../../objects/reader.ts';
import type { Explanation } from '../../contracts/search.ts';
import type { SearchIndex } from '../../projection/search-index.ts';
import type { DocumentFilter } from '../../search/filters.ts';
import type { Query } from '../../search/query.ts';
import { factorsOf } from '../../search/ranking.ts';
import { rarity } from '../../search/scores.ts';
import { WEIGHTS } from '../../search/weights.ts';
import { analyse } from '../../text/analyser.ts';
import { readPage, sourceRows } from '../pages.ts';
import { type CataloguedTable, tablesOf } from '../table-catalogue.ts';
import { type IndexedPage, pagesHolding, pagesOf } from './indexed-pages.ts';

export interface RowClue {
  kind: Explanation['matches'][number]['kind'];
  text: string;
  /** Separated by spaces. */
  terms: string;
  worth: number;
}

/** The rows of one page that match best. */
export interface RowMatch {
  page: IndexedPage;
  table: Table;
  /** `number` is the source's, from 1. */
  rows: { number: number; cells: Cell[] }[];
  /** Those that the first row holds. */
  clues: RowClue[];
  score: number;
}

export interface RowSearch {
  written: string;
  query: Query;
  filter: DocumentFilter;
  /** How often passages hold each term, since a word that is common there says little in a row. */
  counts?: Map<string, number>;
  /** Lower scores are of no use to the caller. */
  floor?: number;
}

export interface FoundRows {
  /** Best first. */
  matches: RowMatch[];
  /** The terms of the query that some table holds. */
  known: string[];
}

/** These bound the work of a search, and keep one table from filling its results. */
const MAX_CLUES = 64;
const MAX_PAGES_READ = 48;
const MAX_PAGES_READ_PER_TABLE = 12;
const MAX_MATCHES_PER_TABLE = 3;
const MAX_WORDS_OF_A_VALUE = 16;
/** A passage scores once for itself and once for its document. A row stands for both. */
const ROW_WEIGHT = 1 + WEIGHTS.documentForBest;

function cluesOf({ written, query }: RowSearch): RowClue[] {
  const whole = analyse(written);
  const mayBeValue = whole.length > 1 && whole.length <= MAX_WORDS_OF_A_VALUE;
  const asValue: RowClue = { kind: 'phrase', text: written, terms: whole.terms, worth: WEIGHTS.phrase * whole.length };
  const clues: RowClue[] = [
    ...query.terms.map(({ kind, text, term, weight }) => ({ kind, text, terms: term, worth: weight })),
    ...(mayBeValue ? [asValue] : []),
    ...query.phrases.map(({ text, terms }) => ({ kind: 'phrase' as const, text, terms, worth: WEIGHTS.phrase })),
    ...query.pairs
      .filter(({ gap }) => gap === 1)
      .map(({ text, first, second }) => ({
        kind: 'pair' as const,
        text,
        terms: `${first} ${second}`,
        worth: WEIGHTS.pair,
      })),
  ];
  return clues.filter(({ terms }, at) => clues.findIndex((clue) => clue.terms === terms) === at).slice(0, MAX_CLUES);
}

/** Each row's terms, such that ` a b ` is a substring exactly when one text cell holds that sequence. */
function termsOfRows({ columns }: Table, { rows }: Page): string[] {
  const known = new Map<Cell, string>();
  const termsOf = (cell: Cell, column: number): string => {
    if (typeof cell !== 'string' || columns[column]?.type !== 'text') return '';
    if (!known.has(cell)) {
      const { terms, extras } = analyse(cell);
      known.set(cell, ` ${terms} | ${extras} |`);
    }
    return known.get(cell) ?? '';
  };
  return rows.map((row) => row.map(termsOf).join(''));
}

const worthOf = (clues: RowClue[]): number => clues.reduce((sum, { worth }) => sum + worth, 0);

function factorOf({ table }: IndexedPage): number {
  const { status, authority, superseded } = factorsOf(table.document);
  return status * authority * superseded;
}

async function matchPage(objects: Objects, page: IndexedPage, clues: RowClue[], query: Query) {
  const table = await objects.read(page.table.link);
  const content = await readPage(objects, table, page);
  const numbers = sourceRows(content, table.firstRow + page.rowsAbove);
  let best: RowMatch | undefined;
  for (const [at, text] of termsOfRows(table, content).entries()) {
    const isHeld = ({ terms }: { terms: string }) => text.includes(` ${terms} `);
    const held = clues.filter(isHeld);
    if (held.length === 0 || !query.required.every(isHeld) || query.excluded.some(isHeld)) continue;
    const score = worthOf(held) * factorOf(page);
    if (!best || score > best.score) best = { page, table, rows: [], clues: held, score };
    if (score === best.score) best.rows.push({ number: numbers[at] ?? 0, cells: content.rows[at] ?? [] });
  }
  return best;
}

/** The index tells which pages hold which terms. The most promising pages are then read, to find the rows. */
export async function findRows(index: SearchIndex, objects: Objects, search: RowSearch): Promise<FoundRows> {
  if ((await tablesOf(index)).length === 0) return { matches: [], known: [] };
  const { query, filter, counts, floor = 0 } = search;
  const asked = cluesOf(search);
  const holders = await pagesHolding(
    index,
    asked.map(({ terms }) => terms),
  );
  if (holders.size === 0) return { matches: [], known: [] };

  const { passageCount } = index.catalogue;
  const all = (await pagesOf(index)).size + passageCount;
  const cluesOfPage = new Map<IndexedPage, RowClue[]>();
  for (const clue of asked) {
    const pages = holders.get(clue.terms) ?? [];
    const holding = pages.length + Math.min(counts?.get(clue.terms) ?? 0, passageCount);
    const weighed = { ...clue, worth: clue.worth * ROW_WEIGHT * rarity(holding, all) };
    for (const page of pages) cluesOfPage.set(page, [...(cluesOfPage.get(page) ?? []), weighed]);
  }
  const candidates = [...cluesOfPage]
    .map(([page, clues]) => ({ page, clues, most: worthOf(clues) * factorOf(page) }))
    .filter(({ page, most }) => most >= floor && filter(page.table.document))
    .sort((a, b) => b.most - a.most || a.page.order - b.page.order);

  const byTable = new Map<CataloguedTable, { read: number; best: RowMatch[] }>();
  const bestFirst = (a: RowMatch, b: RowMatch) => b.score - a.score || a.page.order - b.page.order;
  let read = 0;
  for (const { page, clues, most } of candidates) {
    const own = byTable.get(page.table) ?? { read: 0, best: [] };
    byTable.set(page.table, own);
    if (own.read === MAX_PAGES_READ_PER_TABLE || most <= (own.best[MAX_MATCHES_PER_TABLE - 1]?.score ?? 0)) continue;
    if (++read > MAX_PAGES_READ) break;
    own.read++;
    const match = await matchPage(objects, page, clues, query);
    if (match && match.score >= floor) own.best = [...own.best, match].sort(bestFirst).slice(0, MAX_MATCHES_PER_TABLE);
  }
  return { matches: [...byTable.values()].flatMap(({ best }) => best).sort(bestFirst), known: [...holders.keys()] };
}
