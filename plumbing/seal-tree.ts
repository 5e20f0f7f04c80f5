import { LoreError } from '../objects/errors.ts';
import type { Build } from '../objects/kinds/build.ts';
import type { Link } from '../objects/link.ts';
import { formatBytes, formatCount } from './command/wording.ts';
import type { Project } from './compiler/project.ts';
import { describeBuild } from './compiler/tally.ts';
import type { Workspace } from './write-tree.ts';

/** The sizes up to which Lorepack promises its speed. Past them it warns and goes on. */
const ENVELOPE = { files: 2500, bytes: 1024 ** 3, chunks: 50_000, tableRows: 500_000 };

export interface Sealed {
  link: Link<'build'>;
  build: Build;
}

/** Names the sizes of `build` that lie past the envelope, if any do. */
export function envelopeWarning({ counts }: Build): string | undefined {
  const past = (count: number, most: number, what: string) =>
    count > most ? [`${formatCount(count)} ${what} (over ${formatCount(most)})`] : [];
  const excess = [
    ...past(counts.artifacts, ENVELOPE.files, 'files'),
    ...(counts.bytes > ENVELOPE.bytes ? [`${formatBytes(counts.bytes)} (over 1 GB)`] : []),
    ...past(counts.chunks, ENVELOPE.chunks, 'chunks'),
    ...past(counts.tableRows, ENVELOPE.tableRows, 'table rows'),
  ];
  if (excess.length === 0) return undefined;
  return `This project is large: ${excess.join(', ')}. It works, but may be slower. --allow-large-project quiets this.`;
}

function refusePastLimit(count: number, limit: number, what: string, setting: string): void {
  if (count <= limit) return;
  throw new LoreError(
    'LORE_E_LIMIT_EXCEEDED',
    `The build would hold ${formatCount(count)} ${what}, and the limit is ${formatCount(limit)}.`,
    `Leave some files out in .loreignore, or raise limits.${setting} in lore.yaml.`,
  );
}

/** Writes the build object for `tree` under the project's settings. A `base` only saves work. */
export async function sealTree(
  { draft, objects }: Workspace,
  project: Project,
  tree: Link<'tree'>,
  base?: Build,
): Promise<Sealed> {
  const build = await describeBuild(objects, tree, project, base);
  const { maxFiles, maxBytes, maxChunks, maxTableRows } = project.config.limits;
  // A survey of changed paths alone cannot tell these two.
  refusePastLimit(build.counts.artifacts + build.counts.skipped, maxFiles, 'files', 'maxFiles');
  refusePastLimit(build.counts.bytes, maxBytes, 'bytes of sources', 'maxBytes');
  refusePastLimit(build.counts.chunks, maxChunks, 'chunks', 'maxChunks');
  refusePastLimit(build.counts.tableRows, maxTableRows, 'table rows', 'maxTableRows');
  return { link: draft.writer.write(build), build };
}
