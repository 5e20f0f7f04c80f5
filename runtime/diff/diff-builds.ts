import { documentText } from '../../objects/document.ts';
import type { Build } from '../../objects/kinds/build.ts';
import {
  type ArtifactEntry,
  DEFAULT_AUTHORITY,
  type FileEntry,
  type Standing,
  standingOf,
} from '../../objects/kinds/tree.ts';
import { buildIdOf, type Link } from '../../objects/link.ts';
import { isWithin } from '../../objects/names.ts';
import type { Objects } from '../../objects/reader.ts';
import { diffTrees } from '../../objects/tree-diff.ts';
import type { BuildDiff, FileDiff, RuleChange, SettingChange } from '../contracts/diff.ts';
import { type FilePair, pairRenames } from './renames.ts';
import { diffSections } from './sections.ts';

export interface DiffOptions {
  /** Adds the changed text of each file. */
  patch?: boolean | undefined;
  /** The most changed rows to list for each table. They are all counted. */
  rows?: number | undefined;
  /** Only files at or under these normalised paths. */
  paths?: string[] | undefined;
}

const DEFAULT_ROWS = 50;
const NO_RULES: Standing = { status: 'active', authority: DEFAULT_AUTHORITY, supersedes: [] };

const readable = (entry: FileEntry | undefined): ArtifactEntry | undefined =>
  entry && 'artifact' in entry ? entry : undefined;

const differ = (a: unknown, b: unknown): boolean => JSON.stringify(a) !== JSON.stringify(b);

/** Whether only the file's standing changed. */
function hasSameContent({ previousPath, before, after }: FilePair): boolean {
  const old = readable(before);
  return !previousPath && old !== undefined && old.artifact.id === readable(after)?.artifact.id;
}

function ruleChanges({ path, before, after }: FilePair): RuleChange[] {
  const [old, fresh] = [readable(before), readable(after)];
  if (!fresh) return [];
  const [was, is] = [old ? standingOf(old) : NO_RULES, standingOf(fresh)];
  return (['status', 'authority', 'supersedes'] as const)
    .filter((field) => differ(was[field], is[field]))
    .map((field) => ({ path, field, before: was[field], after: is[field] }));
}

async function contentChange(objects: Objects, old?: ArtifactEntry, fresh?: ArtifactEntry) {
  const chunksOf = async (entry?: ArtifactEntry) => (entry ? (await objects.read(entry.artifact)).counts.chunks : 0);
  if (!old || !fresh) {
    return { sections: [], chunks: { added: await chunksOf(fresh), changed: 0, removed: await chunksOf(old) } };
  }
  if (old.artifact.id !== fresh.artifact.id) return diffSections(objects, old.artifact, fresh.artifact);
  return { sections: [], chunks: { added: 0, changed: 0, removed: 0 } };
}

async function patchOf(objects: Objects, old?: ArtifactEntry, fresh?: ArtifactEntry): Promise<string> {
  if (old?.artifact.id === fresh?.artifact.id) return '';
  const { unifiedHunks } = await import('./patch.ts');
  const textOf = (entry?: ArtifactEntry) => (entry ? documentText(objects, entry.artifact) : '');
  return unifiedHunks(await textOf(old), await textOf(fresh));
}

async function tableChanges(objects: Objects, rows: number, old?: ArtifactEntry, fresh?: ArtifactEntry) {
  const tablesOf = async (entry?: ArtifactEntry) => (entry ? (await objects.read(entry.artifact)).tables : []);
  const [before, after] = [await tablesOf(old), await tablesOf(fresh)];
  if (before.length + after.length === 0) return {};
  const { diffTables } = await import('../tables/diff/diff-tables.ts');
  return { tables: await diffTables(objects, before, after, rows) };
}

async function diffFile(objects: Objects, pair: FilePair, options: DiffOptions): Promise<FileDiff> {
  const { path, previousPath, before, after } = pair;
  const [old, fresh] = [readable(before), readable(after)];
  const latest = after ?? before;
  return {
    change: previousPath ? 'renamed' : before && after ? 'changed' : after ? 'added' : 'removed',
    path,
    ...(previousPath && { previousPath }),
    ...(latest && 'skipped' in latest && { skipped: latest.skipped }),
    ...(await contentChange(objects, old, fresh)),
    ...(await tableChanges(objects, options.rows ?? DEFAULT_ROWS, old, fresh)),
    ...(options.patch && { patch: await patchOf(objects, old, fresh) }),
  };
}

function settingChanges(before: Build, after: Build): SettingChange[] {
  const settingsOf = ({ name, settings }: Build) => new Map<string, unknown>(Object.entries({ name, ...settings }));
  const [old, fresh] = [settingsOf(before), settingsOf(after)];
  for (const { name, version } of after.parsers) {
    const was = before.parsers.find((parser) => parser.name === name);
    old.set(`${name} parser`, was?.version ?? version);
    fresh.set(`${name} parser`, version);
  }
  return [...new Set([...old.keys(), ...fresh.keys()])]
    .map((name) => ({ name, before: old.get(name) ?? null, after: fresh.get(name) ?? null }))
    .filter((setting) => differ(setting.before, setting.after));
}

/** What changed from one build, or from nothing, to another. Its cost follows the change. */
export async function diffBuilds(
  objects: Objects,
  from: Link<'build'> | undefined,
  to: Link<'build'>,
  options: DiffOptions = {},
): Promise<BuildDiff> {
  const [before, after] = [from && (await objects.read(from)), await objects.read(to)];
  const pairs = await pairRenames(objects, await Array.fromAsync(diffTrees(objects, before?.tree, after.tree)));
  const isWanted = (path?: string) => path !== undefined && (options.paths ?? ['']).some((one) => isWithin(path, one));
  const wanted = pairs.filter(({ path, previousPath }) => isWanted(path) || isWanted(previousPath));

  const files: FileDiff[] = [];
  for (const pair of wanted) if (!hasSameContent(pair)) files.push(await diffFile(objects, pair, options));
  const total = (key: keyof FileDiff['chunks']) => files.reduce((sum, { chunks }) => sum + chunks[key], 0);
  const had = before?.capabilities ?? [];
  return {
    from: from ? buildIdOf(from) : null,
    to: buildIdOf(to),
    files,
    unchangedFiles:
      after.counts.artifacts +
      after.counts.skipped -
      pairs.filter((pair) => pair.after && !hasSameContent(pair)).length,
    rules: wanted.flatMap(ruleChanges),
    chunks: { added: total('added'), changed: total('changed'), removed: total('removed') },
    settings: before ? settingChanges(before, after) : [],
    capabilities: {
      added: after.capabilities.filter((one) => !had.includes(one)),
      removed: had.filter((one) => !after.capabilities.includes(one)),
      kept: had.filter((one) => after.capabilities.includes(one)),
    },
  };
}
