import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { hasCode, LoreError } from '../../objects/errors.ts';
import type { Reading } from '../../objects/kinds/artifact.ts';
import type { SkipCode } from '../../objects/kinds/tree.ts';
import type { CacheFiles } from '../../objects/store/cache-files.ts';
import { withFile } from '../../objects/store/disk.ts';
import { sha256 } from '../../objects/store/hash.ts';
import { checkpoint, checkpointDue } from '../task.ts';
import { type DiscoveryOptions, discover, type FoundFile, unreadableSource } from './discovery/discover.ts';
import { isOwnOutput } from './discovery/exclusions.ts';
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

export type SurveyedFile = ReadableFile | { path: string; skipped: SkipCode };

export interface Survey {
  files: SurveyedFile[];
  secrets: string[];
}

export interface SurveyOptions extends DiscoveryOptions {
  /** Takes the word of the stat cache for untouched files, instead of hashing every byte. */
  trustStats?: boolean | undefined;
}

/** Stands in for the hash of a file that Lorepack wrote. */
const OWN_OUTPUT = 'own';
const buffer = Buffer.allocUnsafeSlow(1024 * 1024);

function hashFile(absolute: string, size: number): string {
  return withFile(absolute, 'r', (fd) => {
    let part = buffer.subarray(0, fs.readSync(fd, buffer));
    if (isOwnOutput(part)) return OWN_OUTPUT;
    if (part.length === size && size < buffer.length) return sha256(part);
    const hash = createHash('sha256');
    for (; part.length > 0; part = buffer.subarray(0, fs.readSync(fd, buffer))) hash.update(part);
    return hash.digest('hex');
  });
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

/** Finds the sources, and tells for each its hash and how it would be read. Parses nothing. */
export async function survey(project: Project, cache: CacheFiles, options: SurveyOptions = {}): Promise<Survey> {
  const { maxBytes, maxFileBytes } = project.config.limits;
  const statCache = options.only ? undefined : new StatCache(cache);
  const found = await discover(project, options);
  const readingFor = readingsOf(project);
  let bytes = 0;

  function examine({ path, absolute, skipped, transcript }: FoundFile): SurveyedFile | undefined {
    const format = transcript ? TRANSCRIPT_FORMAT : formatOfPath(path);
    if (skipped || !format) return { path, skipped: skipped ?? 'unsupported' };
    const stats = fs.statSync(absolute);
    if (stats.size > maxFileBytes) {
      options.sightings?.file(absolute, stats);
      return { path, skipped: 'too-large' };
    }
    bytes += stats.size;
    if (bytes > maxBytes) {
      const step = 'Leave some out in .loreignore, or raise limits.maxBytes in lore.yaml.';
      throw new LoreError('LORE_E_LIMIT_EXCEEDED', `The sources hold more than ${maxBytes} bytes.`, step);
    }
    const compute = () => hashFile(absolute, stats.size);
    const hash = statCache?.hashOf(path, stats, options.trustStats ?? false, compute) ?? compute();
    options.sightings?.file(absolute, stats, hash);
    if (hash === OWN_OUTPUT) return undefined;
    const reading = transcript ? transcriptReading(transcript) : readingFor(path, format);
    return { path, absolute, size: stats.size, hash, ...reading };
  }

  const files: SurveyedFile[] = [];
  for (const [index, file] of found.files.entries()) {
    try {
      const examined = examine(file);
      if (examined) files.push(examined);
    } catch (error) {
      if (!hasCode(error, 'ENOENT', 'ENOTDIR')) throw unreadableSource(file.path, error);
      options.sightings?.spoil();
    }
    options.progress?.('Hashing', index + 1, found.files.length);
    if (checkpointDue()) await checkpoint(options);
  }
  statCache?.save();
  return { files, secrets: found.secrets };
}
