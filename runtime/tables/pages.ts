import type { Page, PageLink, Table } from '../../objects/kinds/table.ts';
import type { Link } from '../../objects/link.ts';
import { invalidObject } from '../../objects/object.ts';
import type { Objects } from '../../objects/reader.ts';

export interface PageAt extends PageLink {
  /** The source row, from 1, at which the page's span begins. */
  firstRow: number;
}

async function pagesBelow(objects: Objects, list: Link<'rows'>): Promise<PageLink[]> {
  const rows = await objects.read(list);
  if (!('pages' in rows)) throw invalidObject(list.id, 'it is a page where a list of pages belongs');
  const [first] = rows.pages;
  // All pages lie at one depth, so the first entry tells what the others are.
  if (!first || 'rows' in (await objects.read(first.rows))) return rows.pages;
  return (await Promise.all(rows.pages.map((group) => pagesBelow(objects, group.rows)))).flat();
}

/** The pages of a table in order. It reads about one page in a hundred. */
export async function listPages(objects: Objects, table: Table): Promise<PageAt[]> {
  let next = table.firstRow;
  return (await pagesBelow(objects, table.rows)).map((page) => {
    const firstRow = next;
    next += page.span;
    return { ...page, firstRow };
  });
}

/** Rejects a page that has another shape than its link and its table promise. */
export async function readPage(objects: Objects, table: Table, { rows, count }: PageLink): Promise<Page> {
  const page = await objects.read(rows);
  const width = table.columns.length;
  if ('rows' in page && page.rows.length === count && page.rows.every(({ length }) => length === width)) return page;
  throw invalidObject(rows.id, `it is not a page of ${count} rows and ${width} columns`);
}

/** Absent when the table has no rows. */
export async function firstPage(objects: Objects, table: Table): Promise<Page | undefined> {
  let list = await objects.read(table.rows);
  while ('pages' in list && list.pages[0]) list = await objects.read(list.pages[0].rows);
  return 'rows' in list ? list : undefined;
}

/** The source row, from 1, of each row of a page. */
export function sourceRows({ rows, gaps }: Page, firstRow: number): number[] {
  const gapAbove = new Map(gaps);
  let row = firstRow - 1;
  return rows.map((_, index) => {
    row += 1 + (gapAbove.get(index) ?? 0);
    return row;
  });
}
