import fs from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import { LoreError, newerFormat } from '../../objects/errors.ts';
import { SCHEMA_VERSION } from '../../objects/kinds/build.ts';
import { embeddingProfileSchema } from '../../objects/kinds/embedding-profile.ts';
import { ifPresent, replaceDurably } from '../../objects/store/disk.ts';
import { versionOf } from './parsers/format.ts';
import { FORMATS } from './parsers/formats.ts';
import type { Project } from './project.ts';
import { COMPILER_REVISION } from './reading.ts';
import { parseSettings, settingsText } from './settings-file.ts';
import { TRANSCRIPT_FORMAT } from './transcripts/format.ts';

export const LOCK_FILE = 'lore.lock';
const LOCK_VERSION = 1;
const HEADER = '# The versions that shape a build. `lore build` writes this file; commit it.\n';

export const lockfileSchema = z.strictObject({
  formatVersion: z.literal(LOCK_VERSION),
  compiler: z.int(),
  schema: z.int(),
  parsers: z.record(z.string(), z.string()),
  semantic: z.nullable(embeddingProfileSchema),
});

type Lockfile = z.infer<typeof lockfileSchema>;

const formatsOf = (sources: Project['sources']) =>
  sources.some((source) => source.transcripts) ? [...FORMATS, TRANSCRIPT_FORMAT] : FORMATS;

const currentLockfile = ({ settings, sources }: Project): Lockfile => ({
  formatVersion: LOCK_VERSION,
  compiler: COMPILER_REVISION,
  schema: SCHEMA_VERSION,
  parsers: Object.fromEntries(formatsOf(sources).map((format) => [format.name, versionOf(format)])),
  semantic: settings.semantic ?? null,
});

/** JSON values are YAML too, so a build that finds the file as it would write it loads no YAML parser. */
function render({ parsers, ...rest }: Lockfile): string {
  const lines = (values: object, indent: string) =>
    Object.entries(values).map(([key, value]) => `${indent}${key}: ${JSON.stringify(value)}\n`);
  return [HEADER, ...lines(rest, ''), 'parsers:\n', ...lines(parsers, '  ')].join('');
}

/** How `lore.lock` differs from what a build would write now, or `undefined` if it does not. */
export async function lockfileDrift(project: Project): Promise<string | undefined> {
  const bytes = ifPresent(() => fs.readFileSync(join(project.root, LOCK_FILE)));
  if (!bytes) return 'it does not exist';
  const current = currentLockfile(project);
  if (bytes.toString() === render(current)) return undefined;
  const text = await settingsText(LOCK_FILE, bytes).catch(() => '');
  const version = Number(/^formatVersion: *(\d+)/m.exec(text)?.[1]);
  if (version > LOCK_VERSION) throw newerFormat(LOCK_FILE, version, LOCK_VERSION);
  let found: Lockfile;
  try {
    found = await parseSettings(LOCK_FILE, text, lockfileSchema);
  } catch {
    return 'it is not a valid lockfile';
  }
  const flat = ({ parsers, ...rest }: Lockfile) => new Map<string, unknown>(Object.entries({ ...rest, ...parsers }));
  const [before, after] = [flat(found), flat(current)];
  const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
    (key) => !isDeepStrictEqual(before.get(key), after.get(key)),
  );
  return changed.length > 0 ? `it has other versions of ${changed.join(', ')}` : undefined;
}

export const frozenLockfile = (drift: string): LoreError =>
  new LoreError(
    'LORE_E_LOCKFILE_OUTDATED',
    `${LOCK_FILE} would change: ${drift}.`,
    `Run \`lore build\` without --frozen, and commit ${LOCK_FILE}.`,
  );

export function writeLockfile(project: Project): void {
  replaceDurably(join(project.root, LOCK_FILE), render(currentLockfile(project)));
}
