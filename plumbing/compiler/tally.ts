import { encodeValue } from '../../objects/codec.ts';
import type { Build, Capability, Counts, Settings } from '../../objects/kinds/build.ts';
import { FORMAT_VERSION, SCHEMA_VERSION } from '../../objects/kinds/build.ts';
import type { FileEntry } from '../../objects/kinds/tree.ts';
import type { Link } from '../../objects/link.ts';
import { compareText } from '../../objects/names.ts';
import type { Objects } from '../../objects/reader.ts';
import { diffTrees } from '../../objects/tree-diff.ts';

const NOTHING: Counts = {
  artifacts: 0,
  skipped: 0,
  warnings: 0,
  bytes: 0,
  nodes: 0,
  chunks: 0,
  tables: 0,
  tableRows: 0,
};

export interface BuildHeader {
  name: string;
  settings: Settings;
}

export const sameHeader = (a: BuildHeader, b: BuildHeader): boolean =>
  a.name === b.name && Buffer.compare(encodeValue(a.settings), encodeValue(b.settings)) === 0;

/** The build object for `tree`. With a `base`, only the files that differ from it are read. */
export async function describeBuild(
  objects: Objects,
  tree: Link<'tree'>,
  { name, settings }: BuildHeader,
  base?: Build,
): Promise<Build> {
  const counts = { ...(base?.counts ?? NOTHING) };
  const parsers = new Map(base?.parsers.map((parser) => [`${parser.name} ${parser.version}`, { ...parser }]));

  async function tally(entry: FileEntry, sign: 1 | -1): Promise<void> {
    if ('skipped' in entry) {
      counts.skipped += sign;
      return;
    }
    const artifact = await objects.read(entry.artifact);
    counts.artifacts += sign;
    counts.warnings += sign * artifact.warnings.length;
    counts.bytes += sign * artifact.size;
    counts.nodes += sign * artifact.counts.nodes;
    counts.chunks += sign * artifact.counts.chunks;
    counts.tables += sign * artifact.tables.length;
    counts.tableRows += sign * artifact.counts.tableRows;
    const key = `${artifact.parser.name} ${artifact.parser.version}`;
    const files = (parsers.get(key)?.files ?? 0) + sign;
    if (files === 0) parsers.delete(key);
    else parsers.set(key, { name: artifact.parser.name, version: artifact.parser.version, files });
  }

  for await (const { before, after } of diffTrees(objects, base?.tree, tree)) {
    if (before) await tally(before, -1);
    if (after) await tally(after, 1);
  }

  const capabilities: Capability[] = ['lexical-search', 'structured-context'];
  if (counts.tables > 0) capabilities.push('table-query');
  if (settings.semantic) capabilities.push('semantic-search');
  return {
    type: 'build',
    format: FORMAT_VERSION,
    schema: SCHEMA_VERSION,
    name,
    settings,
    parsers: [...parsers].sort(([a], [b]) => compareText(a, b)).map(([, parser]) => parser),
    capabilities,
    counts,
    tree,
  };
}
