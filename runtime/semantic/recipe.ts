import { Link } from '../../objects/link.ts';
import { jsonIn, textIn } from '../projection/rows.ts';
import type { SearchIndex } from '../projection/search-index.ts';
import { TRANSCRIPT_PARSER } from '../transcripts/turn.ts';

/** Any change to what this file computes needs a new version, since cached vectors were made by the old one. */
export const RECIPE = 1;

/** All that a passage's vectors follow from. No path is part of it, so a renamed file embeds nothing. */
export interface Subject {
  chunk: Link<'chunk'>;
  /** The document's title and the headings above the passage. */
  lead: string;
}

export const keyOf = ({ chunk, lead }: Subject): string => `${chunk.id} ${lead}`;

/** By passage. */
export async function subjectsOf(index: SearchIndex): Promise<Subject[]> {
  const { catalogue } = index;
  const [rows = []] = await index.read([{ sql: `SELECT id, chunk, heading_path FROM ${index.prefix}passages` }]);
  const byId = new Map(rows.map((row) => [row.id, row]));
  return Array.from(catalogue.columns.rowIds, (id, passage) => {
    const row = byId.get(id);
    const document = catalogue.documentOf(passage);
    // An appended line can rename a conversation, which must not embed all of it again.
    const title = document.format === TRANSCRIPT_PARSER ? null : document.title;
    const labels = new Set([...(title ? [title] : []), ...jsonIn<string[]>(row, 'heading_path')]);
    return { chunk: new Link('chunk', textIn(row, 'chunk')), lead: [...labels].join(' > ') };
  });
}

const LINK_DESTINATION = /\]\([^()\s]{1,500}\)/g;
const EMPTY_ANCHOR = /<a (?:name|id)="[^"]{0,500}"><\/a>/g;
const ESCAPE = /\\([!-/:-@[-`{-~])/g;
const MARKS = /[-=_~]{3,}|[*`|[\]]+|(?<!\w)#+/g;

/** Drops the markup that would fill a model's window and tell it nothing. */
export const withoutMarkup = (text: string): string =>
  text.replace(LINK_DESTINATION, ']').replace(EMPTY_ANCHOR, '').replace(ESCAPE, '$1').replace(MARKS, ' ');

/** A lead takes at most this share of a window. */
const LEAD_SHARE = 0.25;

/** Cuts `body` into equal parts that each fit in `room` behind the lead. No token of the body is left out. */
export function windowsOf<Token>(lead: Token[], body: Token[], room: number): Token[][] {
  const opening = lead.slice(0, Math.floor(room * LEAD_SHARE));
  const count = Math.max(1, Math.ceil(body.length / (room - opening.length)));
  const edge = (part: number) => Math.floor((part * body.length) / count);
  return Array.from({ length: count }, (_, part) => [...opening, ...body.slice(edge(part), edge(part + 1))]);
}

/** `states` holds one vector for each token. Only the direction of the result means anything. */
export function pool(states: Float32Array, dimensions: number, pooling: 'mean' | 'cls'): Float32Array {
  if (pooling === 'cls') return states.slice(0, dimensions);
  const sum = new Float32Array(dimensions);
  for (let start = 0; start < states.length; start += dimensions) {
    for (let at = 0; at < dimensions; at++) sum[at] = (sum[at] ?? 0) + (states[start + at] ?? 0);
  }
  return sum;
}

/** One byte for each dimension. A cosine ignores length, so each vector is stretched to use the whole range. */
export function quantise(vector: Float32Array): Int8Array {
  const largest = vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  return Int8Array.from(vector, (value) => Math.round((127 * value) / largest));
}
