import { isDeepStrictEqual } from 'node:util';
import type { Build } from '../../../objects/kinds/build.ts';
import { buildLink, type Link } from '../../../objects/link.ts';
import { sha256 } from '../../../objects/store/hash.ts';
import { parseJson } from '../../json-text.ts';
import { refuseNewer } from '../../newer-format.ts';
import type { SizeLimits } from '../limits.ts';
import type { Signature } from '../signing.ts';
import {
  ARCHIVE_FORMAT,
  ARCHIVE_VERSION,
  CHECKSUMS,
  invalidArchive,
  MANIFEST,
  manifestSchema,
  OBJECTS_MEMBER,
  SIGNATURES,
  signaturesSchema,
  summaryOf,
} from './format.ts';
import { quoted, ZipReader } from './zip-reader.ts';

const MAX_JSON_BYTES = 256 * 1024;
const MAX_CHECKSUMS_BYTES = 2 * 1024 * 1024;

/** An archive whose envelope is sound. Its objects are still to be checked. */
export interface Archive extends Disposable {
  build: Link<'build'>;
  /** The build that a thin archive needs. */
  base: Link<'build'> | undefined;
  signatures: Signature[];
  /** Each member of objects, once it has matched its checksum. */
  runs(): AsyncGenerator<Buffer>;
  /** Throws unless the manifest tells the truth about the build. */
  checkManifest(build: Build): void;
}

function parseManifest(bytes: Buffer) {
  const value = parseJson(bytes.toString());
  refuseNewer('The archive', value, 'version', ARCHIVE_VERSION, ARCHIVE_FORMAT);
  const manifest = manifestSchema.safeParse(value).data;
  if (!manifest) throw invalidArchive(`${MANIFEST} is not a Lorepack manifest`);
  return manifest;
}

/** By member, its checksum. The list and the archive must name the same members, all of them known. */
async function readChecksums(zip: ZipReader): Promise<Map<string, string>> {
  const members = new Set(zip.names.filter((name) => name !== CHECKSUMS));
  for (const name of members) {
    if (name === MANIFEST || name === SIGNATURES || OBJECTS_MEMBER.test(name)) continue;
    throw invalidArchive(`it has an unknown member ${quoted(name)}`);
  }
  const checksums = new Map<string, string>();
  for (const line of (await zip.read(CHECKSUMS, MAX_CHECKSUMS_BYTES)).toString().trimEnd().split('\n')) {
    const [, checksum, name] = /^([0-9a-f]{64}) {2}(.+)$/.exec(line) ?? [];
    if (!checksum || !name || checksums.has(name)) throw invalidArchive(`${CHECKSUMS} is malformed`);
    if (!members.delete(name)) throw invalidArchive(`its member ${quoted(name)} is missing`);
    checksums.set(name, checksum);
  }
  const [unlisted] = members;
  if (unlisted) throw invalidArchive(`${unlisted} has no checksum`);
  return checksums;
}

async function readEnvelope(zip: ZipReader): Promise<Archive> {
  // The version comes first: a newer format may have other members and other checksums.
  const manifest = parseManifest(await zip.read(MANIFEST, MAX_JSON_BYTES));
  const checksums = await readChecksums(zip);

  async function read(name: string, maxBytes?: number): Promise<Buffer> {
    const content = await zip.read(name, maxBytes);
    if (sha256(content) !== checksums.get(name)) throw invalidArchive(`${name} does not match its checksum`);
    return content;
  }

  await read(MANIFEST);
  const signed = checksums.has(SIGNATURES) ? parseJson((await read(SIGNATURES, MAX_JSON_BYTES)).toString()) : [];
  const signatures = signaturesSchema.safeParse(signed).data;
  if (!signatures) throw invalidArchive(`${SIGNATURES} is malformed`);
  const names = zip.names.filter((name) => OBJECTS_MEMBER.test(name)).sort();

  return {
    build: buildLink(manifest.buildId),
    base: manifest.base === undefined ? undefined : buildLink(manifest.base),
    signatures,
    async *runs() {
      // The next member inflates on another thread while the caller works through this one.
      let ahead: Promise<Buffer> | undefined;
      try {
        for (const [index, name] of names.entries()) {
          const [current, next] = [ahead ?? read(name), names[index + 1]];
          ahead = next === undefined ? undefined : read(next);
          ahead?.catch(() => {});
          yield await current;
        }
      } finally {
        await ahead?.catch(() => {});
      }
    },
    checkManifest(build) {
      for (const [field, value] of Object.entries(summaryOf(build))) {
        if (!isDeepStrictEqual(manifest[field], value)) throw invalidArchive(`${MANIFEST} misstates the ${field}`);
      }
    },
    [Symbol.dispose]: () => zip.close(),
  };
}

export async function openArchive(path: string, limits: SizeLimits): Promise<Archive> {
  const zip = await ZipReader.open(path, limits);
  try {
    return await readEnvelope(zip);
  } catch (error) {
    zip.close();
    throw error;
  }
}
