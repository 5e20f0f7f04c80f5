import type { KeyObject } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { dirname } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { ZipFile } from 'yazl';
import type { Link } from '../../../objects/link.ts';
import type { ObjectReader } from '../../../objects/reader.ts';
import { renameDurably } from '../../../objects/store/disk.ts';
import { sha256 } from '../../../objects/store/hash.ts';
import { joinRun } from '../framing.ts';
import { heldWith, outgoingBatches, type SendOptions } from '../outgoing.ts';
import { signBuild } from '../signing.ts';
import { CHECKSUMS, MANIFEST, manifestOf, objectsMember, SIGNATURES } from './format.ts';

const MEMBER_BYTES = 1024 * 1024;

/** yazl writes a date's local fields, so a local date gives the same bytes in every time zone. */
const MEMBER_OPTIONS = { mtime: new Date(1980, 0, 1), forceDosTimestamp: true, mode: 0o100644, compressionLevel: 4 };

export interface PackOptions extends SendOptions {
  /** Leaves out what a holder of this build has. */
  base?: Link<'build'> | undefined;
  signingKey?: KeyObject | undefined;
}

type Member = [name: string, content: Buffer];

const jsonMember = (name: string, value: unknown): Member => [name, Buffer.from(`${JSON.stringify(value, null, 2)}\n`)];

/** Resolves once yazl has taken the content, which it does when the members before are written. */
async function addMember(zip: ZipFile, [name, content]: Member, signal: AbortSignal): Promise<void> {
  // yazl keeps this stream until the end, so it must be one that lets go of its content.
  const stream = new Readable({ read() {} });
  stream.push(content);
  stream.push(null);
  zip.addReadStream(stream, name, MEMBER_OPTIONS);
  await once(stream, 'end', { signal });
}

/** Writes the members and then their checksums. `path` appears whole or not at all. */
async function writeZip(path: string, members: AsyncIterable<Member>): Promise<void> {
  const temporary = `${path}.${process.pid}.partial.lorepack`;
  const zip = new ZipFile();
  const stop = new AbortController();
  const file = fs.createWriteStream('', { fd: fs.openSync(temporary, 'w'), flush: true });
  const written = pipeline(zip.outputStream, file, { signal: stop.signal });
  written.catch((error: unknown) => stop.abort(error));
  try {
    let checksums = '';
    for await (const member of members) {
      checksums += `${sha256(member[1])}  ${member[0]}\n`;
      await addMember(zip, member, stop.signal);
    }
    await addMember(zip, [CHECKSUMS, Buffer.from(checksums)], stop.signal);
    zip.end();
    await written;
    renameDurably(temporary, path);
  } catch (error) {
    stop.abort(error);
    await written.catch(() => {});
    fs.rmSync(temporary, { force: true });
    throw stop.signal.reason;
  }
}

/** The bytes depend on the build, its base and the key alone. Gives the number of objects and the size of the file. */
export async function writeArchive(objects: ObjectReader, build: Link<'build'>, path: string, options: PackOptions) {
  const { base, signingKey } = options;
  const held = base ? await heldWith(objects, base, build) : new Set();
  let count = 0;

  async function* members(): AsyncGenerator<Member> {
    yield jsonMember(MANIFEST, manifestOf(build, await objects.read(build), base));
    if (signingKey) yield jsonMember(SIGNATURES, [signBuild(build, signingKey)]);
    const shipment = { ...options, builds: [build], held: (id: string) => held.has(id), batchBytes: MEMBER_BYTES };
    let number = 0;
    for await (const batch of outgoingBatches(objects, shipment)) {
      count += batch.length;
      yield [objectsMember(number++), joinRun(batch)];
    }
  }

  fs.mkdirSync(dirname(path), { recursive: true });
  await writeZip(path, members());
  return { objects: count, bytes: fs.statSync(path).size };
}
