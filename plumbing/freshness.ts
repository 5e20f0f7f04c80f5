import { homedir } from 'node:os';
import * as z from 'zod/mini';
import { hasCode, messageOf } from '../objects/errors.ts';
import type { Link } from '../objects/link.ts';
import manifest from '../package.json' with { type: 'json' };
import type { SourceState } from '../runtime/contracts/common.ts';
import { FORMATS } from './compiler/parsers/formats.ts';
import { parserVersion } from './compiler/reading.ts';
import { looksTheSame, Sightings, sightedSchema } from './compiler/sightings.ts';
import { TRANSCRIPT_FORMAT } from './compiler/transcripts/format.ts';
import type { Repository } from './repository.ts';
import type { Task } from './task.ts';

const paths = z.array(z.string());
const differenceSchema = z.object({
  added: paths,
  changed: paths,
  removed: paths,
  /** The name, sources or rules in `lore.yaml` are not those of the build. */
  settingsChanged: z.boolean(),
});
export type Difference = z.infer<typeof differenceSchema>;

export interface Freshness extends Difference {
  sourceState: SourceState;
  /** Why the state is unknown. */
  reason?: string;
}

/** Faults of the sources. A fault of the store is never passed off as unknown freshness. */
const SOURCE_FAULTS = [
  'LORE_E_NO_PROJECT',
  'LORE_E_CONFIG_INVALID',
  'LORE_E_SOURCE_MISSING',
  'LORE_E_SOURCE_UNREADABLE',
  'LORE_E_PATH_ESCAPE',
  'LORE_E_CASE_COLLISION',
  'LORE_E_LIMIT_EXCEEDED',
];

export interface FreshnessOptions extends Task {
  /** Hash every byte, instead of taking the word of the stat cache for files that were not touched. */
  thorough?: boolean | undefined;
}

const LAST_COMPARISON = 'last-comparison-1';
const comparisonSchema = z.object({ subject: z.string(), sighted: sightedSchema, difference: differenceSchema });

/** What a comparison depends on, besides the files. */
const subjectOf = ({ root }: Repository, build: Link<'build'>): string =>
  [build.id, root, homedir(), manifest.version, ...[...FORMATS, TRANSCRIPT_FORMAT].map(parserVersion)].join('\0');

/** Gives the last answer again if nothing on which it rests has changed, which takes one look at each file. */
async function compare(repository: Repository, build: Link<'build'>, options: FreshnessOptions): Promise<Difference> {
  const { signal, progress, thorough } = options;
  const { cache } = repository.store;
  const subject = subjectOf(repository, build);
  const last = thorough ? undefined : comparisonSchema.safeParse(cache.read(LAST_COMPARISON)).data;
  if (last?.subject === subject && (await looksTheSame(last.sighted, options))) return last.difference;

  const { compareSources } = await import('./compiler/compare-sources.ts');
  const sightings = new Sightings();
  const difference = await compareSources(repository, build, { signal, progress, trustStats: !thorough, sightings });
  const sighted = sightings.sighted();
  if (sighted) cache.write(LAST_COMPARISON, { subject, sighted, difference });
  else cache.remove(LAST_COMPARISON);
  return difference;
}

/** How the sources differ from a build. Nothing about the sources makes it reject: the state is then unknown. */
export async function freshnessOf(
  repository: Repository,
  build: Link<'build'>,
  options: FreshnessOptions = {},
): Promise<Freshness> {
  try {
    const difference = await compare(repository, build, options);
    const { added, changed, removed, settingsChanged } = difference;
    const isClean = !settingsChanged && added.length + changed.length + removed.length === 0;
    return { sourceState: isClean ? 'clean' : 'dirty', ...difference };
  } catch (error) {
    if (!hasCode(error, ...SOURCE_FAULTS)) throw error;
    const reason = messageOf(error);
    return { sourceState: 'unknown', added: [], changed: [], removed: [], settingsChanged: false, reason };
  }
}
