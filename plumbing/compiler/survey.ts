import fs from 'node:fs';
import { hasCode, LoreError } from '../../objects/errors.ts';
import type { Reading } from '../../objects/kinds/artifact.ts';
import type { SkipCode } from '../../objects/kinds/tree.ts';
import type { CacheFiles } from '../../objects/store/cache-files.ts';
import { checkpoint, checkpointDue } from '../task.ts';
import type { Limits } from './config.ts';
import {
  type Discovery,
  type DiscoveryOptions,
  discover,
  type FoundFile,
  unreadableSource,
} from './discovery/discover.ts';
import { FileHasher } from './hashing/file-hasher.ts';
import { type FileToHash, OWN_OUTPUT } from './hashing/hash-file.ts';
import type { Format } from './parsers/format.ts';
import { formatOfPath } from './parsers/formats.ts';
import type { Project } from './project.ts';
import { digestOf, readingOf } from './reading.ts';
import { Rules } from './rules.ts';
import { StatCache } from './stat-cache.ts';
import { TRANSCRIPT_FORMAT, type TranscriptOptions } from './transcripts/format.ts';

export interface ReadableFile {
  path: string;
  absolute: string;
  size: number;
  hash: string;
  reading: Reading;
  /** Of the reading. With the hash, it is the key for reuse. */
  digest: string;
}

interface SkippedFile {
  path: string;
  skipped: SkipCode;
}

export type SurveyedFile = ReadableFile | SkippedFile;

export interface Survey extends Pick<Discovery, 'secrets' | 'warnings'> {
  files: SurveyedFile[];
}

export interface SurveyOptions extends DiscoveryOptions {
  /** Takes the word of the stat cache for untouched files, instead of hashing every byte. */
  trustStats?: boolean | undefined;
}

/** Most files share a few readings, so each is made and hashed once. */
export function readingsOf(
  project: Project,
): (path: string, format: Format) => Pick<ReadableFile, 'reading' | 'digest'> {
  const rules = new Rules(project.settings);
  const hasOptions = project.settings.rules?.some((rule) => rule.read);
  const known = new Map<string, Pick<ReadableFile, 'reading' | 'digest'>>();
  return (path, format) => {
    const options = hasOptions ? rules.readOptions(path) : {};
    const key = hasOptions ? format.name + JSON.stringify(options) : format.name;
    let found = known.get(key);
    if (!found) {
      const reading = readingOf(format, options, project.config.package.includeOriginals);
      found = { reading, digest: digestOf(reading) };
      known.set(key, found);
    }
    return found;
  };
}

/** A transcript's original is never kept, since it holds all that is masked or left out. */
export function transcriptReading({ toolOutput }: TranscriptOptions): Pick<ReadableFile, 'reading' | 'digest'> {
  const reading = readingOf(TRANSCRIPT_FORMAT, toolOutput ? { toolOutput } : {}, false);
  return { reading, digest: digestOf(reading) };
}

/** A file that is to be read. Its `stats` are taken before that. */
interface Candidate extends FileToHash {
  path: string;
  transcript: FoundFile['transcript'];
  format: Format;
  stats: fs.Stats;
  trustedHash?: string | undefined;
}

/** Gives nothing for a file that has gone since it was found. */
function unlessGone<T>(path: string, { sightings }: SurveyOptions, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!hasCode(error, 'ENOENT', 'ENOTDIR')) throw unreadableSource(path, error);
    sightings?.spoil();
    return undefined;
  }
}

/** Tells the files to read from those to skip, and holds them to the limits before any is read. */
async function weigh(found: FoundFile[], limits: Limits, options: SurveyOptions): Promise<(Candidate | SkippedFile)[]> {
  const weighed: (Candidate | SkippedFile)[] = [];
  let bytes = 0;
  for (const { path, absolute, skipped, transcript } of found) {
    if (checkpointDue()) await checkpoint(options);
    const format = transcript ? TRANSCRIPT_FORMAT : formatOfPath(path);
    if (skipped || !format) {
      weighed.push({ path, skipped: skipped ?? 'unsupported' });
      continue;
    }
    const stats = unlessGone(path, options, () => fs.statSync(absolute));
    if (!stats) continue;
    if (stats.size > limits.maxFileBytes) {
      options.sightings?.file(absolute, stats);
      weighed.push({ path, skipped: 'too-large' });
      continue;
    }
    bytes += stats.size;
    weighed.push({ path, absolute, transcript, format, stats, size: stats.size });
  }
  if (bytes <= limits.maxBytes) return weighed;
  const step = 'Leave some out in .loreignore, or raise limits.maxBytes in lore.yaml.';
  throw new LoreError('LORE_E_LIMIT_EXCEEDED', `The sources hold more than ${limits.maxBytes} bytes.`, step);
}

/** Finds the sources, and tells for each its hash and how it would be read. Parses nothing. */
export async function survey(project: Project, cache: CacheFiles, options: SurveyOptions = {}): Promise<Survey> {
  const statCache = options.only ? undefined : new StatCache(cache);
  const found = await discover(project, options);
  const weighed = await weigh(found.files, project.config.limits, options);
  const readingFor = readingsOf(project);
  const candidates = weighed.filter((file) => 'stats' in file);
  if (options.trustStats) for (const file of candidates) file.trustedHash = statCache?.hashOf(file.path, file.stats);
  const hasher = await FileHasher.start(candidates.filter(({ trustedHash }) => !trustedHash));

  function examine(file: Candidate): ReadableFile | undefined {
    const { path, absolute, size, stats, format, transcript } = file;
    const hash = file.trustedHash ?? hasher.hashOf(file);
    statCache?.record(path, stats, hash);
    options.sightings?.file(absolute, stats, hash);
    if (hash === OWN_OUTPUT) return undefined;
    return { path, absolute, size, hash, ...(transcript ? transcriptReading(transcript) : readingFor(path, format)) };
  }

  const files: SurveyedFile[] = [];
  try {
    for (const [index, file] of weighed.entries()) {
      const examined = 'stats' in file ? unlessGone(file.path, options, () => examine(file)) : file;
      if (examined) files.push(examined);
      options.progress?.('Hashing', index + 1, weighed.length);
      if (checkpointDue()) await checkpoint(options);
    }
  } finally {
    hasher.stop();
  }
  statCache?.save();
  return { files, secrets: found.secrets, warnings: found.warnings };
}
