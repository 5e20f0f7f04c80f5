import fs from 'node:fs';
import * as z from 'zod/mini';
import { LoreError } from '../../../objects/errors.ts';
import type { Build } from '../../../objects/kinds/build.ts';
import { buildIdOf, type Link } from '../../../objects/link.ts';
import { readAt, withFile } from '../../../objects/store/disk.ts';
import { signatureSchema } from '../signing.ts';

export const ARCHIVE_FORMAT = 'lorepack-archive';
export const ARCHIVE_VERSION = 1;

export const MANIFEST = 'manifest.json';
export const SIGNATURES = 'signatures.json';
export const CHECKSUMS = 'checksums.sha256';
export const OBJECTS_MEMBER = /^objects\/\d{6}\.bin$/;
export const objectsMember = (number: number): string => `objects/${String(number).padStart(6, '0')}.bin`;

const buildId = z.string().check(z.regex(/^lore_[0-9a-f]{64}$/));

/** What a reader needs before it has the build object. */
export const manifestSchema = z.looseObject({
  format: z.literal(ARCHIVE_FORMAT),
  version: z.literal(ARCHIVE_VERSION),
  buildId,
  base: z.optional(buildId),
});

export const signaturesSchema = z.array(signatureSchema).check(z.maxLength(64));

/** The part of the manifest that repeats the build object for people. */
export const summaryOf = ({ name, capabilities, parsers, counts }: Build) => ({ name, capabilities, parsers, counts });

export const manifestOf = (link: Link<'build'>, build: Build, base: Link<'build'> | undefined) => ({
  format: ARCHIVE_FORMAT,
  version: ARCHIVE_VERSION,
  buildId: buildIdOf(link),
  ...(base && { base: buildIdOf(base) }),
  ...summaryOf(build),
});

/** As far as the first member's name, if that is the manifest. It reads no pipe. */
const startOf = (path: string): string =>
  fs.statSync(path).isFile() ? withFile(path, 'r', (fd) => readAt(fd, 0, 30 + MANIFEST.length)).toString('latin1') : '';

/** Also true of an archive that was unzipped and zipped again, in another order. */
export const isZip = (path: string): boolean => startOf(path).startsWith('PK\x03\x04');

/** Whether the file starts as `lore pack` starts one, whatever its name. */
export function isArchive(path: string): boolean {
  const start = startOf(path);
  return start.startsWith('PK') && start.endsWith(MANIFEST);
}

export const invalidArchive = (reason: string): LoreError =>
  new LoreError(
    'LORE_E_ARCHIVE_INVALID',
    `The archive is not valid: ${reason}.`,
    'Copy it again, or have it made again with `lore pack`. Nothing was changed.',
  );
