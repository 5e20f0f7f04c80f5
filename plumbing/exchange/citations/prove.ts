import { type ChunkAt, readLayout } from '../../../objects/document.ts';
import { LoreError } from '../../../objects/errors.ts';
import { type Link, shortBuildId } from '../../../objects/link.ts';
import { normalisePath } from '../../../objects/names.ts';
import { type Proof, writeProof } from '../../../objects/proof.ts';
import type { ObjectReader } from '../../../objects/reader.ts';
import { findEntry } from '../../../objects/tree-walk.ts';
import { notFound } from '../../../runtime/sources/find-source.ts';

function chunkNamed(chunks: ChunkAt[], prefix: string, path: string): Link<'chunk'> {
  const fitting = prefix.length < 4 ? [] : chunks.filter(({ chunk }) => chunk.id.startsWith(prefix.toLowerCase()));
  const link = fitting[0]?.chunk;
  if (!link) throw notFound(`${path} has no chunk ${prefix}.`, 'Take the `id` of a hit from `lore search --json`.');
  if (fitting.every(({ chunk }) => chunk.id === link.id)) return link;
  throw new LoreError(
    'LORE_E_AMBIGUOUS_REVISION',
    `Several chunks of ${path} start with ${prefix}.`,
    'Give more of it.',
  );
}

/** Proves the chunk of a file that has this ID, or this unique prefix of one. */
export async function prove(objects: ObjectReader, build: Link<'build'>, typed: string, chunk: string): Promise<Proof> {
  const path = normalisePath(typed);
  const entry = await findEntry(objects, (await objects.read(build)).tree, path);
  const layout = entry && 'artifact' in entry ? await readLayout(objects, entry.artifact) : undefined;
  const proof = layout && (await writeProof(objects, build, path, chunkNamed(layout.chunks, chunk, path)));
  if (proof) return proof;
  throw notFound(
    `Build ${shortBuildId(build)} has no text at ${path}.`,
    'Run `lore ls-tree -r active` to see the paths.',
  );
}
