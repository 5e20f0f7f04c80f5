import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { LoreError } from '../../../objects/errors.ts';
import { buildIdOf, shortBuildId } from '../../../objects/link.ts';
import { ObjectReader } from '../../../objects/reader.ts';
import { Draft } from '../../../objects/store/draft.ts';
import { sha256 } from '../../../objects/store/hash.ts';
import { Packs } from '../../../objects/store/packs.ts';
import type { Environment } from '../../environment.ts';
import { Repository } from '../../repository.ts';
import { type ImportOptions, importBuilds, importing } from '../import.ts';
import { sizeLimits } from '../limits.ts';
import { checkDelivery, type Delivery, type ReceiveOptions } from '../receive.ts';
import { checkSignatures } from '../signing.ts';
import { type Archive, openArchive } from './read.ts';

export interface ArchiveOptions extends ReceiveOptions {
  /** Public keys in hex. If there are any, one of them must have signed the build. */
  trust?: string[] | undefined;
}

function requireBase({ build, base }: Archive, packs: Packs): void {
  if (!base || packs.has(base.id) || packs.has(build.id)) return;
  throw new LoreError(
    'LORE_E_BASE_MISSING',
    `This is a thin archive of ${shortBuildId(build)}. It needs the build ${buildIdOf(base)}, which is not here.`,
    'Unpack or pull that build first, or ask for a full archive.',
  );
}

const deliveryOf = (archive: Archive): Delivery => ({
  builds: [archive.build],
  runs: archive.runs(),
  accept: archive.checkManifest,
});

/** Imports the build in an archive. If the archive is refused, the folder is as it was. */
export async function unpack(repository: Repository, path: string, options: ArchiveOptions & ImportOptions = {}) {
  using archive = await openArchive(path, sizeLimits(options.allowLarge));
  const signers = checkSignatures(archive.build, archive.signatures, options.trust);
  requireBase(archive, repository.store.packs);
  const arrival = { ...deliveryOf(archive), head: archive.build, message: `Unpacked from ${basename(path)}` };
  const imported = await importing(repository, options, (change) => importBuilds(repository, change, arrival, options));
  return { ...imported, signers };
}

/** Makes every check of `unpack`, and stores nothing. A thin archive needs the `packs` that hold its base. */
export async function verifyArchive(path: string, packs: Packs | undefined, options: ArchiveOptions = {}) {
  using archive = await openArchive(path, sizeLimits(options.allowLarge));
  const signers = checkSignatures(archive.build, archive.signatures, options.trust);
  using scratch = fs.mkdtempDisposableSync(join(tmpdir(), 'lore-verify-'));
  // A full archive must stand alone, whatever this project happens to hold.
  const held = archive.base && packs ? packs : new Packs(scratch.path);
  requireBase(archive, held);
  const draft = new Draft(held, scratch.path);
  try {
    await checkDelivery(draft, deliveryOf(archive), options);
    const { name, counts } = await new ObjectReader(draft, sha256).read(archive.build);
    const base = archive.base ? buildIdOf(archive.base) : null;
    return { buildId: buildIdOf(archive.build), name, base, counts, signers };
  } finally {
    draft.discard();
  }
}

/** A project in a temporary folder, with the archive's build active. The folder goes when the process ends. */
export async function unpackTemporarily(path: string, env: Environment, options: ArchiveOptions): Promise<Repository> {
  const repository = new Repository(fs.mkdtempSync(join(tmpdir(), 'lore-archive-')), env);
  process.once('exit', () => {
    repository.close();
    fs.rmSync(repository.root, { recursive: true, force: true });
  });
  await unpack(repository, path, options);
  return repository;
}
