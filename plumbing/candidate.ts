import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Link } from '../objects/link.ts';
import { ObjectReader } from '../objects/reader.ts';
import { Draft } from '../objects/store/draft.ts';
import { sha256 } from '../objects/store/hash.ts';
import type { Project } from './compiler/project.ts';
import type { Repository } from './repository.ts';
import { type Sealed, sealTree } from './seal-tree.ts';
import { type WriteTreeOptions, type WrittenTree, writeTree } from './write-tree.ts';

/** The build that the sources would give now. It is in no store. */
export interface Candidate extends Sealed, WrittenTree {
  project: Project;
  /** Reads the candidate's objects and the store's. */
  objects: ObjectReader;
  active: Link<'build'> | undefined;
}

/** Compiles the sources into a scratch folder that lasts while `use` runs. Takes no lock and stores nothing. */
export async function withCandidate<Result>(
  repository: Repository,
  options: Pick<WriteTreeOptions, 'signal' | 'progress' | 'skipBroken'>,
  use: (candidate: Candidate) => Promise<Result>,
): Promise<Result> {
  const project = await repository.project();
  const activeId = repository.store.refs().active;
  const active = activeId === undefined ? undefined : new Link('build', activeId);
  const base = active && (await repository.objects.read(active));
  const scratch = fs.mkdtempSync(join(tmpdir(), 'lore-plan-'));
  const draft = new Draft(repository.store.packs, scratch);
  try {
    const workspace = { draft, objects: new ObjectReader(draft, sha256, () => repository.store.doubtPacks()) };
    const { signal, progress, skipBroken } = options;
    const written = await writeTree(repository, project, workspace, { signal, progress, skipBroken, base });
    const sealed = await sealTree(workspace, project, written.tree, base);
    return await use({ ...written, ...sealed, project, objects: workspace.objects, active });
  } finally {
    draft.discard();
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}
