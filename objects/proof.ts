import * as z from 'zod/mini';
import { type ChunkAt, placeOf } from './document.ts';
import { hasCode, LoreError, messageOf, newerFormat } from './errors.ts';
import { sha256Hex } from './kinds/fields.ts';
import type { Place } from './kinds/node.ts';
import { buildIdOf, buildLink, type Hasher, type Kind, type Link } from './link.ts';
import { decodeForeignObject, isKind, type ObjectOf } from './object.ts';
import { portableHash } from './portable-hash.ts';
import type { ObjectReader, Objects } from './reader.ts';
import { findEntry } from './tree-walk.ts';

export const PROOF_FORMAT = 'lorepack-proof';
const PROOF_VERSION = 1;
const MAX_PROOF_OBJECTS = 512;
/** Of all objects together, in base64. */
export const MAX_PROOF_LENGTH = 16 * 1024 * 1024;

const proofSchema = z.strictObject({
  format: z.literal(PROOF_FORMAT),
  version: z.literal(PROOF_VERSION),
  buildId: z.string().check(z.regex(/^lore_[0-9a-f]{64}$/)),
  path: z.string().check(z.minLength(1)),
  chunk: sha256Hex,
  text: z.string(),
  /** The encoded objects from the build down to the chunk, in base64. */
  objects: z.array(z.string()),
});

export type Proof = z.infer<typeof proofSchema>;

/** What a proof establishes. Every field is derived from the hashed objects. */
export interface ProvenPassage extends Pick<ChunkAt, 'headingPath' | 'place' | 'line'> {
  buildId: string;
  path: string;
  chunk: string;
  text: string;
  /** Whether `line` is a line of the source file. */
  verbatim: boolean;
}

const invalidProof = (reason: string): LoreError =>
  new LoreError('LORE_E_PROOF_INVALID', `The proof does not hold: ${reason}.`, 'Do not rely on it. Ask for a new one.');

function toBase64(bytes: Uint8Array): string {
  let binary = '';
  for (const byte of bytes) binary += String.fromCharCode(byte);
  return btoa(binary);
}

function fromBase64(text: string): Uint8Array {
  try {
    const binary = atob(text);
    return new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  } catch {
    throw invalidProof('an object in it is not base64');
  }
}

/** The nodes from `link` down to the first that holds `chunk`. */
async function nodesDownTo(objects: Objects, link: Link<'node'>, chunk: string): Promise<string[] | undefined> {
  for (const part of (await objects.read(link)).parts) {
    const below = 'node' in part ? await nodesDownTo(objects, part.node, chunk) : part.chunk.id === chunk && [];
    if (below) return [link.id, ...below];
  }
  return undefined;
}

/** Proves the first place at which `chunk` stands in the file at `path`, or gives `undefined` if it stands nowhere. */
export async function writeProof(
  objects: ObjectReader,
  build: Link<'build'>,
  path: string,
  chunk: Link<'chunk'>,
): Promise<Proof | undefined> {
  const ids: string[] = [];
  const recording: Objects = {
    read(link) {
      ids.push(link.id);
      return objects.read(link);
    },
  };
  const entry = await findEntry(recording, (await recording.read(build)).tree, path);
  if (!entry || !('artifact' in entry)) return undefined;
  const nodes = await nodesDownTo(objects, (await recording.read(entry.artifact)).root, chunk.id);
  if (!nodes) return undefined;
  return {
    format: PROOF_FORMAT,
    version: PROOF_VERSION,
    buildId: buildIdOf(build),
    path,
    chunk: chunk.id,
    text: (await objects.read(chunk)).text,
    objects: await Promise.all([...ids, ...nodes, chunk.id].map(async (id) => toBase64(await objects.bytes(id)))),
  };
}

/** A proof's objects, which can only be read in their order, each by the link that leads to it. */
class Chain implements Objects {
  readonly #rest: { id: string; bytes: Uint8Array }[];

  constructor(encoded: string[], hash: Hasher) {
    this.#rest = encoded.map(fromBase64).map((bytes) => ({ id: hash(bytes), bytes }));
  }

  get nextId(): string | undefined {
    return this.#rest[0]?.id;
  }

  async read<K extends Kind>(link: Link<K>): Promise<ObjectOf<K>> {
    const next = this.#rest.shift();
    if (next?.id !== link.id) throw invalidProof(`it lacks the ${link.kind} ${link.id}`);
    const object = decodeForeignObject(next.id, next.bytes);
    if (!isKind(object, link.kind)) throw invalidProof(`a ${object.type} stands where a ${link.kind} must`);
    return object;
  }
}

function parseProof(value: unknown): Proof {
  const header = z.object({ format: z.literal(PROOF_FORMAT), version: z.number() }).safeParse(value).data;
  if (!header) throw invalidProof('it is cut short, or is not a Lorepack proof');
  if (header.version > PROOF_VERSION) throw newerFormat('The proof', header.version, PROOF_VERSION);
  const listed = z.object({ objects: z.custom<unknown[]>(Array.isArray) }).safeParse(value).data?.objects.length ?? 0;
  if (listed > MAX_PROOF_OBJECTS) throw invalidProof(`it has more than ${MAX_PROOF_OBJECTS} objects`);
  const { data, error } = proofSchema.safeParse(value);
  if (!data) throw invalidProof(`its ${error.issues[0]?.path[0]?.toString() ?? 'set of fields'} is not as specified`);
  if (data.objects.reduce((length, object) => length + object.length, 0) > MAX_PROOF_LENGTH) {
    throw invalidProof(`its objects take more than ${MAX_PROOF_LENGTH} characters`);
  }
  return data;
}

async function followChain(chain: Chain, { buildId, path }: Proof): Promise<ProvenPassage> {
  const entry = await findEntry(chain, (await chain.read(buildLink(buildId))).tree, path);
  if (!entry || !('artifact' in entry)) throw invalidProof('the build has no file at its path');
  const { root, verbatim } = await chain.read(entry.artifact);
  const headingPath: string[] = [];
  let place: Place | undefined;
  let line = 1;
  for (let link = root; ; ) {
    const node = await chain.read(link);
    if (node.kind === 'section') headingPath.push(node.title ?? '');
    place = placeOf(node) ?? place;
    const index = node.parts.findIndex((part) => ('node' in part ? part.node : part.chunk).id === chain.nextId);
    const part = node.parts[index];
    if (!part) throw invalidProof(`the node ${link.id} does not link to the object after it`);
    for (const before of node.parts.slice(0, index)) line += before.lines;
    if ('chunk' in part) {
      const { text } = await chain.read(part.chunk);
      return { buildId, path, chunk: part.chunk.id, text, headingPath, ...(place && { place }), line, verbatim };
    }
    link = part.node;
  }
}

/**
 * Resolves only if exactly the proof's text stood at its path in the build with its ID. Needs no store.
 * Anyone can make a build, so compare the result's `buildId` with one that you trust.
 */
export async function checkProof(value: unknown, hash: Hasher = portableHash): Promise<ProvenPassage> {
  const proof = parseProof(value);
  const chain = new Chain(proof.objects, hash);
  const passage = await followChain(chain, proof).catch((error: unknown) => {
    throw hasCode(error, 'LORE_E_OBJECT_INVALID') ? invalidProof(messageOf(error).replace(/\.$/, '')) : error;
  });
  if (passage.chunk !== proof.chunk) throw invalidProof('its objects lead to another chunk than it names');
  if (passage.text !== proof.text) throw invalidProof('its text is not the text in the build');
  if (chain.nextId) throw invalidProof('objects follow the chunk');
  return passage;
}
