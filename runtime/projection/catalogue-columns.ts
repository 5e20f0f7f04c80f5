import { DEFAULT_AUTHORITY } from '../../objects/kinds/tree.ts';
import { jsonIn, numberIn, textIn } from './rows.ts';
import type { SqlRow, Statement } from './sql.ts';

export const NUMBER_COLUMNS = [
  /** By document. `firsts` has one more, which is the number of passages. */
  'documentIds',
  'firsts',
  'documentLengths',
  /** By document: 1 if a rule or a model has a bearing on its rank. */
  'ruled',
  /** By passage. */
  'rowIds',
  'lengths',
  'documentIndexes',
  /** By row ID: the passage, or for a document's own row `~index`, which is negative. */
  'owners',
] as const;

/** What a catalogue holds, in a form that is copied and saved without being parsed. Documents are in path order. */
export type CatalogueColumns = Record<(typeof NUMBER_COLUMNS)[number], Int32Array> & {
  /** By document: its `Facts` as JSON, on one line. */
  facts: string[];
  totalLength: number;
};

export const catalogueStatement = (prefix: string, paths?: string[]): Statement => ({
  sql: `SELECT
    json_array(path, title, media_type, format, verbatim, status, authority, json(supersedes),
      CASE WHEN written THEN json_array(json_extract(front_matter, '$.sources')) END) AS facts,
    '[' || id || ',' || passage_ids || ',' || passage_lengths || ']' AS numbers,
    written OR status <> 'active' OR authority <> ${DEFAULT_AUTHORITY} OR supersedes <> '[]' AS ruled
    FROM (SELECT *, json_type(front_matter, '$.modelWritten') IS 'true' AS written FROM ${prefix}documents)
    ${paths ? 'WHERE path IN (SELECT value FROM json_each(?))' : ''} ORDER BY path`,
  ...(paths && { params: [JSON.stringify(paths)] }),
});

/** One row of `catalogueStatement`, or the documents from `start` up to `end` of other columns. */
export type Piece = { row: SqlRow } | { from: CatalogueColumns; start: number; end: number };

type Numbers = [id: number, passageIds: number[], passageLengths: number[]];

/** A piece as slices of columns, with `firsts` counted from any start. */
function slicesOf(piece: Piece) {
  if ('row' in piece) {
    const [id, rowIds, lengths] = jsonIn<Numbers>(piece.row, 'numbers');
    const documentLengths = [lengths.reduce((sum, length) => sum + length, 0)];
    const [facts, ruled] = [[textIn(piece.row, 'facts')], [numberIn(piece.row, 'ruled')]];
    return { facts, documentIds: [id], firsts: [0, rowIds.length], documentLengths, ruled, rowIds, lengths };
  }
  const { from, start, end } = piece;
  const [first, last] = [from.firsts[start], from.firsts[end]];
  return {
    facts: from.facts.slice(start, end),
    documentIds: from.documentIds.subarray(start, end),
    firsts: from.firsts.subarray(start, end + 1),
    documentLengths: from.documentLengths.subarray(start, end),
    ruled: from.ruled.subarray(start, end),
    rowIds: from.rowIds.subarray(first, last),
    lengths: from.lengths.subarray(first, last),
  };
}

function joined(parts: ArrayLike<number>[]): Int32Array {
  const all = new Int32Array(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    all.set(part, at);
    at += part.length;
  }
  return all;
}

/** Takes the pieces in path order. */
export function columnsOf(pieces: Piece[]): CatalogueColumns {
  const slices = pieces.map(slicesOf);
  const column = (name: 'documentIds' | 'documentLengths' | 'ruled' | 'rowIds' | 'lengths') =>
    joined(slices.map((slice) => slice[name]));
  const [documentIds, documentLengths, rowIds] = [column('documentIds'), column('documentLengths'), column('rowIds')];
  const firsts = new Int32Array(documentIds.length + 1);
  const documentIndexes = new Int32Array(rowIds.length);
  // A document's row is written after its passages, so it has the higher ID.
  const owners = new Int32Array(documentIds.reduce((last, id) => Math.max(last, id), 0) + 1);
  let [index, passage] = [0, 0];
  for (const slice of slices) {
    for (let at = 1; at < slice.firsts.length; at++) {
      const end = passage + (slice.firsts[at] ?? 0) - (slice.firsts[at - 1] ?? 0);
      for (; passage < end; passage++) {
        owners[rowIds[passage] ?? 0] = passage;
        documentIndexes[passage] = index;
      }
      owners[documentIds[index] ?? 0] = ~index;
      firsts[++index] = end;
    }
  }
  return {
    facts: slices.flatMap(({ facts }) => facts),
    totalLength: documentLengths.reduce((sum, length) => sum + length, 0),
    documentIds,
    firsts,
    documentLengths,
    ruled: column('ruled'),
    rowIds,
    lengths: column('lengths'),
    documentIndexes,
    owners,
  };
}
