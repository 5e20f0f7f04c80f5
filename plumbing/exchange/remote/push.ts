import type { KeyObject } from 'node:crypto';
import { LoreError } from '../../../objects/errors.ts';
import { buildIdOf, buildLink, type Link } from '../../../objects/link.ts';
import type { ObjectReader } from '../../../objects/reader.ts';
import { sha256 } from '../../../objects/store/hash.ts';
import type { Store } from '../../../objects/store/store.ts';
import { joinRun } from '../framing.ts';
import { clearToSend, outgoingBatches, type SendOptions } from '../outgoing.ts';
import { signBuild } from '../signing.ts';
import { RemoteFolder } from './folder.ts';
import { damagedRemote, indexPath, type JournalEntry, segmentPath } from './format.ts';
import { appendToJournal, type RemoteState, readOrStartJournal, stateOf } from './journal.ts';
import { encodeObjectIndex, MAX_INDEX_BYTES, ObjectIndex } from './object-index.ts';
import { decodeSegment, encodeSegment, MAX_SEGMENT_FILE_BYTES, SEGMENT_BYTES } from './segment.ts';
import { compareTags, localTagHistory, type Tag, type TagHistory } from './tags.ts';
import { isUrl } from './transport.ts';

export interface PushOptions extends SendOptions {
  /** Whether to send the tags and their builds too. The default is to. */
  tags?: boolean | undefined;
  /** Makes the remote's tags follow ours even where they were moved apart. */
  force?: boolean | undefined;
  /** Takes no index's word: sends whatever of the builds the remote lacks or holds damaged, under a new index. */
  repair?: boolean | undefined;
  signingKey?: KeyObject | undefined;
  /** Called once the folder is known to be a remote, before any object is written to it. */
  onOpen?: (() => void) | undefined;
}

async function readIndex(folder: RemoteFolder, hash: string): Promise<ObjectIndex> {
  const bytes = await folder.read(indexPath(hash), MAX_INDEX_BYTES);
  if (!bytes) throw damagedRemote(indexPath(hash), 'is missing');
  return new ObjectIndex(hash, bytes);
}

/** An interrupted push leaves its segments, and the next one cuts the same ones. */
async function holdsSegment(folder: RemoteFolder, hash: string): Promise<boolean> {
  try {
    const file = await folder.read(segmentPath(hash), MAX_SEGMENT_FILE_BYTES);
    return file !== undefined && decodeSegment(hash, file).length > 0;
  } catch {
    return false;
  }
}

/** Writes the objects that no index lists, and then their index. Nothing refers to them yet. */
async function upload(
  objects: ObjectReader,
  builds: Link<'build'>[],
  { folder, state }: { folder: RemoteFolder; state: RemoteState },
  options: PushOptions,
) {
  const indexes = options.repair ? [] : await Promise.all(state.indexes.map((hash) => readIndex(folder, hash)));
  const held = (id: string) => {
    const key = Buffer.from(id, 'hex');
    return indexes.some((index) => index.find(key) !== undefined);
  };
  const segments: string[] = [];
  const segmentOf = new Map<string, number>();
  const sent = { objects: 0, bytes: 0 };
  for await (const batch of outgoingBatches(objects, { ...options, builds, held, batchBytes: SEGMENT_BYTES })) {
    const run = joinRun(batch);
    const hash = sha256(run);
    for (const { id } of batch) segmentOf.set(id, segments.length);
    segments.push(hash);
    if (await holdsSegment(folder, hash)) continue;
    const file = encodeSegment(run);
    folder.replace(segmentPath(hash), file);
    sent.objects += batch.length;
    sent.bytes += file.length;
  }
  if (segments.length === 0) return { ...sent, index: undefined };
  const bytes = encodeObjectIndex(segments, segmentOf);
  const index = sha256(bytes);
  folder.replace(indexPath(index), bytes);
  return { objects: sent.objects, bytes: sent.bytes + bytes.length, index };
}

function tagsToMove(ours: TagHistory, state: RemoteState, force: boolean | undefined): Tag[] {
  const { moves, conflicts } = compareTags(ours, state.tags, force);
  if (conflicts.length === 0) return moves;
  throw new LoreError(
    'LORE_E_REF_CONFLICT',
    `The remote has another build under the tag ${conflicts.map(({ name }) => name).join(', ')}. Nothing was pushed.`,
    'Add --no-tags to push the build alone, or --force to move the tag there.',
  );
}

/** Makes `head` the build that `pull` takes from the folder at `location`. Builds pushed before stay there. */
export async function push(store: Store, head: Link<'build'>, location: string, options: PushOptions = {}) {
  if (isUrl(location)) {
    throw new LoreError(
      'LORE_E_INVALID_ARGUMENT',
      `${location} is an HTTP host, which can only be pulled from.`,
      'Push to the folder that it serves, or push to a local folder and upload that.',
    );
  }
  await clearToSend(store.objects, head, options);
  const { force, repair, signingKey } = options;
  const refs = store.refs();
  const ours: TagHistory = options.tags === false ? new Map() : localTagHistory(store.log(refs), refs);
  const folder = new RemoteFolder(location);
  const journal = await readOrStartJournal(folder);
  options.onOpen?.();
  const state = stateOf(journal);
  const ids = new Set([head.id, ...tagsToMove(ours, state, force).map(({ build }) => build)]);
  // A signature covers the tagged builds that the remote has already, so that `pull --trust` can take every tag.
  // So does a repair.
  if ((signingKey || repair) && ours.size > 0) for (const { build } of refs.tags) ids.add(build);
  const links = [...ids].map(buildLink);
  const { index, ...sent } = await upload(store.objects, links, { folder, state }, options);

  let entry: JournalEntry | undefined;
  await appendToJournal(folder, journal, (now) => {
    const tags = tagsToMove(ours, now, force).filter(({ build }) => ids.has(build));
    const builds = links.flatMap((link) => {
      const known = now.builds.get(link.id);
      const signature = signingKey && signBuild(link, signingKey);
      const isNew = signature && !known?.some((other) => other.signature === signature.signature);
      return known && !isNew ? [] : [{ build: link.id, signatures: isNew ? [signature] : [] }];
    });
    const changes = repair || now.head !== head.id || builds.length > 0 || tags.length > 0;
    entry = changes ? { index, head: head.id, builds, tags } : undefined;
    return entry;
  });
  folder.sweep();
  const tags = (entry?.tags ?? []).map(({ name, build }) => ({ name, buildId: buildIdOf(buildLink(build)) }));
  return { buildId: buildIdOf(head), changed: entry !== undefined, tags, ...sent };
}
