// Every view is in the URL. These read and write it.

import { useLocation, useNavigate } from 'react-router';
import { shortBuildId } from '../../../../objects/link.ts';
import { percentDecoded } from '../../../../runtime/percent-decoded.ts';
import type { Locator } from '../../../../runtime/sdk/types.ts';

export type Parameters = Record<string, string | number | string[] | undefined>;

/** Full IDs are shortened. What is undefined or empty is left out. */
export function urlOf(path: string, parameters: Parameters = {}, base = ''): string {
  const query = new URLSearchParams(base);
  for (const [name, value] of Object.entries(parameters)) {
    query.delete(name);
    if (value === undefined || value === '') continue;
    const isBuild = ['build', 'from', 'to', 'against'].includes(name) && /^lore_[0-9a-f]{64}$/.test(String(value));
    for (const each of [value].flat()) query.append(name, isBuild ? shortBuildId(String(each)) : String(each));
  }
  return query.size > 0 ? `${path}?${query}` : path;
}

export function useAddress() {
  const { pathname, search } = useLocation();
  const navigate = useNavigate();
  const query = new URLSearchParams(search);
  const changed = (changes: Parameters) => urlOf(pathname, changes, search);
  return {
    search,
    query,
    /** What follows the page's own name. */
    rest: percentDecoded(pathname.split('/').slice(2).join('/')),
    get: (name: string) => query.get(name) || undefined,
    count: (name: string) => (/^\d{1,9}$/.test(query.get(name) ?? '') ? Number(query.get(name)) : undefined),
    changed,
    set: (changes: Parameters) => void navigate(changed(changes)),
  };
}

export const sourceUrl = (path: string, parameters?: Parameters): string =>
  urlOf(`/sources/${path.split('/').map(encodeURIComponent).join('/')}`, parameters);

export const tableUrl = (sqlName: string, parameters?: Parameters): string =>
  urlOf(`/tables/${encodeURIComponent(sqlName)}`, parameters);

const CHUNK_PREFIX_LENGTH = 12;

/** Opens the cited passage in the build that it was cited from. */
export function citationUrl(locator: Locator, build: string | undefined, chunk?: string): string {
  const { relativePath, lineStart, lineEnd, headingPath, page, slide, cell, turn, sheet, cellRange } = locator;
  const lines = lineStart && [lineStart, lineEnd].filter(Boolean).join('-');
  const position = lines ? { lines } : { chunk: chunk?.slice(0, CHUNK_PREFIX_LENGTH), heading: headingPath };
  return sourceUrl(relativePath, { build, ...position, page, slide, cell, turn, sheet, cells: cellRange });
}
