import * as z from 'zod/mini';
import { LoreError } from '../../../objects/errors.ts';
import { sha256Hex } from '../../../objects/kinds/fields.ts';
import { signatureSchema } from '../signing.ts';

export const REMOTE_FORMAT = 'lorepack-remote';
export const REMOTE_VERSION = 1;

export const SUMMARY = 'remote.json';
export const entryPath = (number: number): string => `journal/${String(number).padStart(8, '0')}/entry.json`;
export const indexPath = (hash: string): string => `indexes/${hash}.idx`;
export const segmentPath = (hash: string): string => `segments/${hash.slice(0, 2)}/${hash}.seg`;

/** One push. Objects are known by their hashes, so only this says anything that a reader must take on trust. */
export const entrySchema = z.object({
  /** The index of the objects that it added, if it added any. */
  index: z.optional(sha256Hex),
  /** The build that `pull` takes from now on. */
  head: sha256Hex,
  builds: z.array(z.object({ build: sha256Hex, signatures: z.array(signatureSchema).check(z.maxLength(64)) })),
  tags: z.array(z.object({ name: z.string(), build: sha256Hex })),
});

/** The journal so far in one file. It may lag behind, and is never wrong. */
export const summarySchema = z.object({
  format: z.literal(REMOTE_FORMAT),
  version: z.literal(REMOTE_VERSION),
  journal: z.array(entrySchema),
});

export type JournalEntry = z.infer<typeof entrySchema>;

export const damagedRemote = (path: string, fault: string): LoreError =>
  new LoreError(
    'LORE_E_REMOTE',
    `The remote is damaged or half copied: ${path} ${fault}.`,
    'Try again once it has finished syncing, or run `lore push --repair` in a project that has the builds.',
  );
