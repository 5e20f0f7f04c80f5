import fs from 'node:fs';
import * as z from 'zod/mini';
import { LoreError, newerFormat } from '../errors.ts';
import { count, sha256Hex } from '../kinds/fields.ts';
import { KINDS } from '../link.ts';
import { compareText } from '../names.ts';
import { fromCheckedLine } from './checked-line.ts';
import { ifPresent } from './disk.ts';
import type { LogEntry } from './log.ts';

/** The layout of `.lore/` and the format of each file in it. */
const STORE_VERSION = 1;

/** All refs live in one file, so that replacing it commits a change to any of them, and the log with it. */
const refsSchema = z.object({
  format: z.literal(STORE_VERSION),
  /** The number of committed log entries, and their length in bytes. */
  generation: count,
  logBytes: count,
  active: z.optional(sha256Hex),
  pinned: z.boolean(),
  /** The build below the active one on the stack. */
  previous: z.optional(sha256Hex),
  /** The last build made from sources, active or not. */
  latest: z.optional(sha256Hex),
  tags: z.array(z.object({ name: z.string(), build: sha256Hex })),
  /** Output of plumbing that `gc` spares for a while. */
  recent: z.array(z.object({ kind: z.enum(KINDS), id: sha256Hex, time: z.string() })),
});

export type Refs = z.infer<typeof refsSchema>;

export const NO_REFS: Refs = { format: STORE_VERSION, generation: 0, logBytes: 0, pinned: false, tags: [], recent: [] };

export const damagedStore = (what: string): LoreError =>
  new LoreError('LORE_E_STORE_DAMAGED', `The store is damaged: ${what}.`, 'Run `lore fsck --repair`.');

export function readRefsFile(path: string): Refs | undefined {
  const text = ifPresent(() => fs.readFileSync(path, 'utf8'));
  if (text === undefined) return undefined;
  const value = fromCheckedLine(text);
  const refs = refsSchema.safeParse(value);
  if (refs.success) return refs.data;
  const format = z.object({ format: count }).safeParse(value).data?.format ?? 0;
  if (format > STORE_VERSION) throw newerFormat('The store in .lore', format, STORE_VERSION);
  throw damagedStore('.lore/refs does not match its checksum');
}

/** The refs after `entry`. Only the whole stack can tell `previous` after a rollback or a prune. */
export function applyToRefs(before: Refs, entry: LogEntry): Refs {
  const refs = { ...before, generation: entry.generation };
  switch (entry.event) {
    case 'build':
      return { ...refs, latest: entry.build };
    case 'activate': {
      const previous = refs.active === entry.build ? refs.previous : refs.active;
      return { ...refs, active: entry.build, previous, pinned: entry.pinned };
    }
    case 'rollback':
      return { ...refs, active: entry.build, pinned: true };
    case 'tag':
    case 'untag': {
      const tags = refs.tags.filter((tag) => tag.name !== entry.name);
      if (entry.event === 'tag') tags.push({ name: entry.name, build: entry.build });
      return { ...refs, tags: tags.sort((a, b) => compareText(a.name, b.name)) };
    }
    case 'prune':
      return {
        ...refs,
        latest: refs.latest && entry.builds.includes(refs.latest) ? undefined : refs.latest,
        tags: refs.tags.filter((tag) => !entry.builds.includes(tag.build)),
      };
    default:
      return refs;
  }
}
