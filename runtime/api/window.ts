import { DEFAULT_LISTED, type Window } from '../contracts/catalogue.ts';

/** The part of a list that a request asks for, and the fields that say where it stands in the whole. */
export function windowOf<Item>(all: Item[], { offset = 0, limit = DEFAULT_LISTED }: Window) {
  const end = offset + limit;
  return { items: all.slice(offset, end), extent: { total: all.length, ...(end < all.length && { nextOffset: end }) } };
}
