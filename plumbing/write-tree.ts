import type { Build } from '../objects/kinds/build.ts';
import { type FileEntry, SKIP_CODES, type Standing, withStanding } from '../objects/kinds/tree.ts';
import { Link } from '../objects/link.ts';
import { baseName, isWithin } from '../objects/names.ts';
import type { Objects } from '../objects/reader.ts';
import type { Draft } from '../objects/store/draft.ts';
import { diffTrees } from '../objects/tree-diff.ts';
import { editTree, type TreeEdits } from '../objects/tree-edit.ts';
import { type Compilation, type Compiled, type CompileOptions, compileSources } from './compiler/compile-sources.ts';
import { foldPath } from './compiler/discovery/collisions.ts';
import { type Inventory, type Stocked, standingKey, stockOf } from './compiler/inventory.ts';
import type { Project } from './compiler/project.ts';
import { resolveStandings } from './compiler/standings.ts';
import { survey } from './compiler/survey.ts';
import { sameHeader } from './compiler/tally.ts';
import { bookmarksName, isTranscriptName } from './compiler/transcripts/format.ts';
import type { Repository } from './repository.ts';
import type { Task } from './task.ts';

/** Where new objects go, and how they are read back beside those of the store. */
export interface Workspace {
  draft: Draft;
  objects: Objects;
}

export interface WriteTreeOptions extends Task, Pick<CompileOptions, 'onDocument'> {
  /** A whole build to start from. It saves work and never changes the result. */
  base?: Build | undefined;
  /** Another whole build whose artifacts may be reused. */
  spare?: Build | undefined;
  skipBroken?: boolean | undefined;
  /** The caller's word that, since `base`, nothing changed but at or under these paths: no setting, no ignore file. */
  changedPaths?: string[] | undefined;
}

export interface WrittenTree extends Omit<Compilation, 'files'> {
  tree: Link<'tree'>;
  inventory: Inventory;
  /** Paths left out because their names look like credentials. */
  secrets: string[];
  unmatchedRules: string[];
}

function entryOf(path: string, { key, outcome }: Compiled, standing: Standing | undefined): FileEntry {
  const name = baseName(path);
  const skipped = SKIP_CODES.find((code) => code === outcome);
  const [hash, reading] = key.split(' ');
  if (skipped) return { name, skipped, ...(key !== '' && { hash, reading }) };
  const entry = { name, artifact: new Link('artifact', outcome) };
  return standing ? withStanding(entry, standing) : entry;
}

async function sparesOf(objects: Objects, { base, spare }: WriteTreeOptions): Promise<Compiled[]> {
  const spares: Compiled[] = [];
  if (!spare) return spares;
  for await (const { after } of diffTrees(objects, base?.tree, spare.tree)) {
    if (after) spares.push(await stockOf(objects, after));
  }
  return spares;
}

function keepUnsurveyed(files: Map<string, Compiled>, stock: Inventory, surveyed: string[]): void {
  const folded = surveyed.map(foldPath);
  for (const [path, stocked] of stock) {
    const candidate = foldPath(path);
    if (!folded.some((changed) => isWithin(candidate, changed) || isWithin(changed, candidate)))
      files.set(path, stocked);
  }
}

/** Compiles the sources into a tree of objects in the workspace. Only what differs from the base is written. */
export async function writeTree(
  repository: Repository,
  project: Project,
  { draft, objects }: Workspace,
  options: WriteTreeOptions,
): Promise<WrittenTree> {
  const { base, signal, progress, onDocument } = options;
  const only = base && sameHeader(base, project) ? options.changedPaths : undefined;
  const surveyed = await survey(project, repository.store.cache, { signal, progress, only });
  const stock: Inventory = base ? await repository.inventories.of(base.tree) : new Map();
  const { files, ...counts } = await compileSources(surveyed.files, {
    signal,
    progress,
    onDocument,
    draft,
    cache: repository.store.cache,
    stock,
    limits: project.config.limits,
    skipBroken: options.skipBroken || project.config.onParseError === 'skip',
    spares: () => sparesOf(objects, options),
  });
  if (only) keepUnsurveyed(files, stock, only);
  const standings = await resolveStandings(project, files, { objects, cache: repository.store.cache });

  const inventory = new Map<string, Stocked>();
  const edits: TreeEdits = new Map();
  for (const path of stock.keys()) {
    if (files.has(path)) continue;
    edits.set(path, undefined);
    if (isTranscriptName(path)) repository.store.cache.remove(bookmarksName(path));
  }
  for (const [path, compiled] of files) {
    const [held, declared] = [stock.get(path), standings.byPath.get(path)];
    const standing = declared ? standingKey(entryOf(path, compiled, declared)) : '';
    const isSame = held?.key === compiled.key && held.outcome === compiled.outcome && held.standing === standing;
    inventory.set(path, isSame ? held : { key: compiled.key, outcome: compiled.outcome, standing });
    if (!isSame) edits.set(path, entryOf(path, compiled, declared));
  }
  const tree = await editTree(objects, draft.writer, base?.tree, edits);
  return { ...counts, tree, inventory, secrets: surveyed.secrets, unmatchedRules: standings.unmatched };
}
