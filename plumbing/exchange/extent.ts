import { LoreError } from '../../objects/errors.ts';
import type { Artifact } from '../../objects/kinds/artifact.ts';
import type { Blob } from '../../objects/kinds/blob.ts';
import type { Node } from '../../objects/kinds/node.ts';
import type { Page, PageLink, Table } from '../../objects/kinds/table.ts';
import type { Tree } from '../../objects/kinds/tree.ts';
import type { Kind, Link } from '../../objects/link.ts';
import { compareText } from '../../objects/names.ts';
import { invalidObject, type LoreObject, linksOf } from '../../objects/object.ts';
import { countLineFeeds } from '../compiler/chunking.ts';
import { SHAPE_LIMITS } from './limits.ts';

/** What an object amounts to with all that lies under it. A shared object counts each time that it is linked. */
export interface Extent {
  kind: Kind;
  /** Levels of objects of this kind, itself included. */
  depth: number;
  /** The work of reading it all, in bytes. */
  weight: number;
  /** Files of a tree, line feeds of a node or chunk, rows of a table or page, bytes of a blob. */
  length: number;
  nodes?: number;
  chunks?: number;
  /** Rows with their gaps. */
  span?: number;
  /** Cells in each row, if there are rows. */
  width?: number | undefined;
  /** The first and last names of a tree that has any, and the length of its longest path. */
  names?: { first: string; last: string; longestPath: number } | undefined;
}

type Measures = Omit<Extent, 'kind' | 'depth' | 'weight'>;
type ExtentOf = (link: Link) => Extent;

/** An object costs this much to read, however small it is. */
export const OBJECT_WEIGHT = 256;

/** A cause that `measure` puts to the object's name. */
class Flaw extends Error {}

function demand(condition: boolean, flaw: string): asserts condition {
  if (!condition) throw new Flaw(flaw);
}

const sum = <Item>(items: Item[], value: (item: Item) => number | undefined): number =>
  items.reduce((total, item) => total + (value(item) ?? 0), 0);

export const depthLimitOf = (kind: Kind): number => (kind === 'tree' ? SHAPE_LIMITS.treeDepth : SHAPE_LIMITS.listDepth);

export const tooDeep = (kind: Kind): LoreError =>
  new LoreError(
    'LORE_E_LIMIT_EXCEEDED',
    `The build nests ${kind} objects too deep: the limit is ${depthLimitOf(kind)} levels.`,
    'Lorepack writes no such build. Ask its sender for one that `lore build` made.',
  );

/** The links whose extents `measure` needs. A tree stops short of its files, so that unchanged ones are not read. */
export const measuredLinks = (object: LoreObject): Link[] =>
  object.type === 'tree' ? linksOf(object).filter((link) => link.kind === 'tree') : linksOf(object);

function measureTree(tree: Tree, extentOf: ExtentOf): Measures {
  let [length, longestPath] = [0, 0];
  let last: string | undefined;
  const items = 'entries' in tree ? tree.entries : tree.shards;
  for (const item of items) {
    const below = 'tree' in item ? extentOf(item.tree) : undefined;
    demand(!below || below.length > 0, 'it lists a folder or shard that holds no file');
    demand(item.name === item.name.normalize('NFC'), 'a name in it is not in Unicode form NFC');
    demand(last === undefined || compareText(last, item.name) < 0, 'its shards overlap');
    length += below?.length ?? 1;
    if ('shards' in tree) {
      demand(below?.names?.first === item.name, 'a shard is not listed under its first name');
      last = below.names.last;
      longestPath = Math.max(longestPath, below.names.longestPath);
    } else {
      last = item.name;
      longestPath = Math.max(longestPath, item.name.length + (below?.names ? 1 + below.names.longestPath : 0));
    }
  }
  demand(longestPath <= SHAPE_LIMITS.pathLength, `a path in it is longer than ${SHAPE_LIMITS.pathLength} characters`);
  const first = items[0]?.name;
  return { length, names: first === undefined || last === undefined ? undefined : { first, last, longestPath } };
}

function measureNode(node: Node, extentOf: ExtentOf): Measures {
  const { titleLength } = SHAPE_LIMITS;
  demand((node.title?.length ?? 0) <= titleLength, `its title is longer than ${titleLength} characters`);
  const measures = { length: 0, nodes: 1, chunks: 0 };
  for (const part of node.parts) {
    const { length, nodes = 0, chunks = 0 } = extentOf('chunk' in part ? part.chunk : part.node);
    demand(part.lines === length, 'it miscounts the lines of a part');
    measures.length += length;
    measures.nodes += nodes;
    measures.chunks += chunks;
  }
  return measures;
}

function measureArtifact(artifact: Artifact, extentOf: ExtentOf): Measures {
  const { nodes, chunks } = extentOf(artifact.root);
  const tableRows = sum(artifact.tables, (table) => extentOf(table).length);
  const { counts, original, size, title = '' } = artifact;
  demand(title.length <= SHAPE_LIMITS.titleLength, `its title is longer than ${SHAPE_LIMITS.titleLength} characters`);
  demand(counts.nodes === nodes && counts.chunks === chunks && counts.tableRows === tableRows, 'its counts are wrong');
  demand(!original || extentOf(original).length === size, 'its original has another size than it states');
  return { length: 1 };
}

function measureTable({ columns, rowCount, rows }: Table, extentOf: ExtentOf): Measures {
  const { length, width = columns.length } = extentOf(rows);
  demand(rowCount === length, 'it miscounts its rows');
  demand(width === columns.length, 'its rows do not match its columns');
  return { length };
}

function measurePage({ rows, gaps = [], formulas = [] }: Page): Measures {
  const width = rows[0]?.length;
  const even = rows.every((row) => row.length === width);
  demand(even, 'its rows differ in length');
  const inside =
    gaps.every(([row]) => row < rows.length) && formulas.every(([row, at]) => rows[row]?.[at] !== undefined);
  demand(inside, 'a gap or formula lies outside its rows');
  return { length: rows.length, span: rows.length + sum(gaps, ([, size]) => size), width };
}

function measurePages(pages: PageLink[], extentOf: ExtentOf): Measures {
  let width: number | undefined;
  for (const { rows, count, span } of pages) {
    const page = extentOf(rows);
    demand(page.length === count && page.span === span, 'it miscounts the rows of a page');
    width ??= page.width;
    demand((page.width ?? width) === width, 'its rows differ in length');
  }
  return { length: sum(pages, (page) => page.count), span: sum(pages, (page) => page.span), width };
}

const measureBlob = (blob: Blob, extentOf: ExtentOf): Measures => ({
  length: 'bytes' in blob ? blob.bytes.length : sum(blob.parts, (part) => extentOf(part).length),
});

function measuresOf(object: LoreObject, size: number, extentOf: ExtentOf): Measures {
  switch (object.type) {
    case 'chunk':
      demand(size <= SHAPE_LIMITS.chunkBytes, `a chunk may take ${SHAPE_LIMITS.chunkBytes} bytes at most`);
      return { length: countLineFeeds(object.text), chunks: 1 };
    case 'node':
      return measureNode(object, extentOf);
    case 'artifact':
      return measureArtifact(object, extentOf);
    case 'table':
      return measureTable(object, extentOf);
    case 'rows':
      return 'rows' in object ? measurePage(object) : measurePages(object.pages, extentOf);
    case 'blob':
      return measureBlob(object, extentOf);
    case 'tree':
      return measureTree(object, extentOf);
    case 'build':
      return { length: extentOf(object.tree).length };
  }
}

export function requireKind(link: Link, kind: Kind): void {
  if (kind !== link.kind) throw invalidObject(link.id, `it is a ${kind}, but is linked as a ${link.kind}`);
}

/**
 * Checks what an object says about those below it, which no schema can.
 * `known` must hold the extent of each of `links`, which are its `measuredLinks`.
 */
export function measure(
  { id, object, size, links }: { id: string; object: LoreObject; size: number; links: Link[] },
  known: ReadonlyMap<string, Extent>,
): Extent {
  const extentOf: ExtentOf = (link) => {
    const extent = known.get(link.id);
    if (!extent) throw new TypeError(`${link.id} is not measured yet`);
    return extent;
  };
  const kind = object.type;
  let [depth, weight] = [1, size + OBJECT_WEIGHT];
  for (const link of links) {
    const below = extentOf(link);
    requireKind(link, below.kind);
    weight += below.weight;
    if (below.kind === kind) depth = Math.max(depth, below.depth + 1);
  }
  if (depth > depthLimitOf(kind)) throw tooDeep(kind);
  try {
    const measures = measuresOf(object, size, extentOf);
    // A section's title is indexed with each chunk under it.
    const titles = object.type === 'node' ? (object.title?.length ?? 0) * (measures.chunks ?? 0) : 0;
    return { kind, depth, weight: weight + titles, ...measures };
  } catch (error) {
    throw error instanceof Flaw ? invalidObject(id, error.message) : error;
  }
}
