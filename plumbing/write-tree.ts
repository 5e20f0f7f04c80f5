import type { Build } from '../objects/kinds/build.ts';
import { type FileEntry, SKIP_CODES, type Standing, withStanding } from '../objects/kinds/tree.ts';
import { Link } from '../objects/link.ts';
import { baseName } from '../objects/names.ts';
import type { Objects } from '../objects/reader.ts';
import type { Draft } from '../objects/store/draft.ts';
import { diffTrees } from '../objects/tree-diff.ts';
import { editTree, type TreeEdits } from '../objects/tree-edit.ts';
import { tableNameClashes } from '../runtime/tables/name-clashes.ts';
import { pathsConcerned } from './compiler/changed-paths.ts';
import { type Compilation, type Compiled, type CompileOptions, compileSources } from './compiler/compile-sources.ts';
import { type Inventory, inventoryOf, isArtifactId, type Stocked, standingKey, stockOf } from './compiler/inventory.ts';
import type { Project } from './compiler/project.ts';
import { type Bearings, resolveStandings, reviseStandings, type Standings } from './compiler/standings.ts';
import { survey } from './compiler/survey.ts';
import { type BuildHeader, sameHeader } from './compiler/tally.ts';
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
  /** A sentence for each setting that may not do what was meant. */
  settingWarnings: string[];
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

function* artifactsAmong(files: Inventory): Iterable<[string, Link<'artifact'>]> {
  for (const [path, { outcome }] of files) if (isArtifactId(outcome)) yield [path, new Link('artifact', outcome)];
}

/** Learnt with an inventory and under one header, and kept for as long as that inventory is. */
const learnt = new WeakMap<Inventory, { header: BuildHeader; bearings: Bearings }>();

/** Adds to `files` those of `stock` that were not surveyed. */
function keepUnsurveyed(files: Map<string, Compiled>, stock: Inventory, removed: Set<string>): void {
  for (const [path, stocked] of stock) if (!files.has(path) && !removed.has(path)) files.set(path, stocked);
}

/** Compiles the sources into a tree of objects in the workspace. Only what differs from the base is written. */
export async function writeTree(
  repository: Repository,
  project: Project,
  { draft, objects }: Workspace,
  options: WriteTreeOptions,
): Promise<WrittenTree> {
  const { base, signal, progress, onDocument } = options;
  const stock: Inventory = base ? await repository.inventories.of(base.tree) : inventoryOf();
  const paths = base && sameHeader(base, project) ? options.changedPaths : undefined;
  const only = paths && { paths, areKnown: paths.every((path) => stock.get(path)) };
  const surveyed = await survey(project, repository.store.cache, { signal, progress, only });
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
  const sought = base && only ? await pathsConcerned(objects, base.tree, only.paths) : [...stock.keys()];
  const removed = sought.filter((path) => !files.has(path));
  for (const path of removed.filter(isTranscriptName)) repository.store.cache.remove(bookmarksName(path));

  const known = learnt.get(stock);
  let standings: Standings | undefined;
  if (base && only && known && sameHeader(known.header, project)) {
    standings = await reviseStandings(project, objects, { tree: base.tree, files, removed }, known.bearings);
  }
  if (only && !standings) keepUnsurveyed(files, stock, new Set(removed));
  const { byPath, ...bearings } =
    standings ?? (await resolveStandings(project, files, { objects, cache: repository.store.cache }));

  const edits: TreeEdits = new Map(removed.map((path) => [path, undefined]));
  const restocked = new Map<string, Stocked | undefined>(removed.map((path) => [path, undefined]));
  for (const [path, compiled] of files) {
    const [held, declared] = [stock.get(path), byPath.get(path)];
    const standing = declared ? standingKey(entryOf(path, compiled, declared)) : '';
    if (held?.key === compiled.key && held.outcome === compiled.outcome && held.standing === standing) continue;
    restocked.set(path, { key: compiled.key, outcome: compiled.outcome, standing });
    edits.set(path, entryOf(path, compiled, declared));
  }
  const tree = await editTree(objects, draft.writer, base?.tree, edits);
  const inventory = stock.with(restocked);
  learnt.set(inventory, { header: project, bearings });
  const clashes = await tableNameClashes(objects, project.settings, artifactsAmong(inventory));
  const settingWarnings = [...surveyed.warnings, ...bearings.unmatched, ...clashes];
  return { ...counts, tree, inventory, secrets: surveyed.secrets, settingWarnings };
}
