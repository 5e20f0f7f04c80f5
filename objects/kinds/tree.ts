import * as z from 'zod/mini';
import { compareText, isEntryName } from '../names.ts';
import { linkTo, sha256Hex } from './fields.ts';

export const STATUSES = ['active', 'draft', 'archived'] as const;
export type Status = (typeof STATUSES)[number];
export const DEFAULT_AUTHORITY = 50;

export const SKIP_CODES = [
  'unsupported',
  'binary',
  'symlink',
  'special-file',
  'invalid-name',
  'too-large',
  'encrypted',
  'no-text',
  'broken',
] as const;
export type SkipCode = (typeof SKIP_CODES)[number];

const name = z.string().check(z.refine(isEntryName, 'not a valid entry name'));

const folderEntry = z.strictObject({ name, tree: linkTo('tree') });

/** Defaults are left out, so that equal content has one encoding. */
const artifactEntry = z.strictObject({
  name,
  artifact: linkTo('artifact'),
  status: z.optional(z.enum(['draft', 'archived'])),
  authority: z.optional(
    z.int().check(
      z.gte(0),
      z.lte(100),
      z.refine((authority) => authority !== DEFAULT_AUTHORITY),
    ),
  ),
  supersedes: z.optional(z.array(z.string()).check(z.minLength(1))),
});

/** `hash` and `reading` (the digest of the parser and its options) are there when the file was read. */
const skippedEntry = z.strictObject({
  name,
  skipped: z.enum(SKIP_CODES),
  hash: z.optional(sha256Hex),
  reading: z.optional(sha256Hex),
});

const shardSchema = z.strictObject({ name, tree: linkTo('tree') });

const sortedByName = z.refine<{ name: string }[]>(
  (items) => items.every((item, index) => index === 0 || compareText(items[index - 1]?.name ?? '', item.name) < 0),
  'names are not in strictly rising order',
);

/** One directory. A long one is split into shards, each listed under the first name that it holds. */
export const treeSchema = z.union([
  z.strictObject({
    type: z.literal('tree'),
    entries: z.array(z.union([artifactEntry, folderEntry, skippedEntry])).check(sortedByName),
  }),
  z.strictObject({ type: z.literal('tree'), shards: z.array(shardSchema).check(z.minLength(1), sortedByName) }),
]);

export type FolderEntry = z.infer<typeof folderEntry>;
export type ArtifactEntry = z.infer<typeof artifactEntry>;
export type SkippedEntry = z.infer<typeof skippedEntry>;
export type FileEntry = ArtifactEntry | SkippedEntry;
export type Entry = FolderEntry | FileEntry;
export type Shard = z.infer<typeof shardSchema>;
export type Tree = z.infer<typeof treeSchema>;

/** What rules say about a file, with the defaults filled in. */
export interface Standing {
  status: Status;
  authority: number;
  supersedes: string[];
}

export const standingOf = (entry: ArtifactEntry): Standing => ({
  status: entry.status ?? 'active',
  authority: entry.authority ?? DEFAULT_AUTHORITY,
  supersedes: entry.supersedes ?? [],
});

export function withStanding({ name, artifact }: ArtifactEntry, standing: Standing): ArtifactEntry {
  return {
    name,
    artifact,
    ...(standing.status !== 'active' && { status: standing.status }),
    ...(standing.authority !== DEFAULT_AUTHORITY && { authority: standing.authority }),
    ...(standing.supersedes.length > 0 && { supersedes: standing.supersedes }),
  };
}

export function sameEntry(a: Entry | undefined, b: Entry | undefined): boolean {
  if (a === b) return true;
  if (!a || !b) return false;
  if ('tree' in a) return 'tree' in b && a.tree.id === b.tree.id;
  if ('skipped' in a) return 'skipped' in b && a.skipped === b.skipped && a.hash === b.hash && a.reading === b.reading;
  return (
    'artifact' in b &&
    a.artifact.id === b.artifact.id &&
    a.status === b.status &&
    a.authority === b.authority &&
    a.supersedes?.join('\0') === b.supersedes?.join('\0')
  );
}
