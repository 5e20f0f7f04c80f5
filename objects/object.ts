import type * as z from 'zod/mini';
import { decodeValue, hasMoreItems, isCanonical, linksIn, MAX_OBJECT_BYTES } from './codec.ts';
import { LoreError, messageOf, newerFormat } from './errors.ts';
import { artifactSchema } from './kinds/artifact.ts';
import { blobSchema } from './kinds/blob.ts';
import { buildSchema, FORMAT_VERSION, SCHEMA_VERSION } from './kinds/build.ts';
import { chunkSchema } from './kinds/chunk.ts';
import { nodeSchema } from './kinds/node.ts';
import { rowsSchema, tableSchema } from './kinds/table.ts';
import { treeSchema } from './kinds/tree.ts';
import { KINDS, type Kind, Link } from './link.ts';

const SCHEMAS = {
  build: buildSchema,
  tree: treeSchema,
  artifact: artifactSchema,
  node: nodeSchema,
  chunk: chunkSchema,
  table: tableSchema,
  rows: rowsSchema,
  blob: blobSchema,
};

export type LoreObject = z.infer<(typeof SCHEMAS)[Kind]>;
export type ObjectOf<K extends Kind> = Extract<LoreObject, { type: K }>;

export const isKind = <K extends Kind>(object: LoreObject, kind: K): object is ObjectOf<K> => object.type === kind;

/** The links of an object, each with the kind that its field demands. */
export const linksOf = (object: LoreObject): Link[] =>
  object.type === 'chunk' || (object.type === 'rows' && 'rows' in object) ? [] : linksIn<Link>(object, Link);

export const invalidObject = (id: string, reason: string): LoreError =>
  new LoreError(
    'LORE_E_OBJECT_INVALID',
    `Object ${id} is not valid: ${reason}.`,
    'Make it again from its sources, or get a fresh copy.',
  );

const MAX_FOREIGN_ITEMS = 500_000;

function decodeOrRefuse(id: string, bytes: Uint8Array, maxItems = MAX_OBJECT_BYTES): unknown {
  if (bytes.length > MAX_OBJECT_BYTES) throw invalidObject(id, `it is larger than ${MAX_OBJECT_BYTES} bytes`);
  try {
    if (!hasMoreItems(bytes, maxItems)) return decodeValue(bytes);
  } catch (error) {
    throw invalidObject(id, `it is not DAG-CBOR (${messageOf(error)})`);
  }
  throw invalidObject(id, `it holds more than ${maxItems} values`);
}

function refuseNewerBuild(id: string, value: object): void {
  if ('format' in value && typeof value.format === 'number' && value.format > FORMAT_VERSION) {
    throw newerFormat(`Build lore_${id}`, value.format, FORMAT_VERSION);
  }
  if ('schema' in value && typeof value.schema === 'number' && value.schema > SCHEMA_VERSION) {
    throw newerFormat(`The schema of build lore_${id}`, value.schema, SCHEMA_VERSION);
  }
}

/** Checks a decoded value against the schema of its kind. `id` only names it in errors. */
function toObject(id: string, value: unknown): LoreObject {
  if (typeof value !== 'object' || value === null || !('type' in value)) throw invalidObject(id, 'it has no type');
  const kind = KINDS.find((known) => known === value.type);
  if (!kind) throw invalidObject(id, 'its type is unknown');
  if (kind === 'build') refuseNewerBuild(id, value);
  const checked = SCHEMAS[kind].safeParse(value);
  if (checked.success) return checked.data;
  const field = checked.error.issues[0]?.path.join('.');
  throw invalidObject(id, `it does not fit the schema of a ${kind}${field ? ` at ${field}` : ''}`);
}

/** For bytes that this program encoded. */
export const decodeObject = (id: string, bytes: Uint8Array): LoreObject => toObject(id, decodeOrRefuse(id, bytes));

/** For bytes from outside: also insists on the one canonical encoding. */
export function decodeForeignObject(id: string, bytes: Uint8Array): LoreObject {
  const value = decodeOrRefuse(id, bytes, MAX_FOREIGN_ITEMS);
  const object = toObject(id, value);
  if (!isCanonical(bytes, value)) throw invalidObject(id, 'its encoding is not canonical');
  return object;
}
