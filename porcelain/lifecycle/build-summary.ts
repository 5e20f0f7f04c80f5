import type { Build, Counts } from '../../objects/kinds/build.ts';
import { counted, someOf } from '../../plumbing/command/wording.ts';
import { envelopeWarning } from '../../plumbing/seal-tree.ts';
import type { WrittenTree } from '../../plumbing/write-tree.ts';

type Findings = Pick<WrittenTree, 'broken' | 'secrets' | 'settingWarnings'> & { build: Build };

export function describeCounts({ artifacts, chunks, tables, tableRows }: Counts): string {
  const prose = `${counted(artifacts, 'file')}, ${counted(chunks, 'chunk')}`;
  return tables > 0 ? `${prose}, ${counted(tables, 'table')} with ${counted(tableRows, 'row')}` : prose;
}

export function describeLosses({ skipped, warnings }: Counts): string | undefined {
  const losses = [
    ...(skipped > 0 ? [`${counted(skipped, 'file')} skipped`] : []),
    ...(warnings > 0 ? [`${counted(warnings, 'warning')} from parsers`] : []),
  ];
  return losses.length > 0 ? `${losses.join(', ')}. \`lore inspect warnings\` gives each path and reason.` : undefined;
}

export const secretsWarning = (secrets: string[]): string[] =>
  secrets.length > 0 ? [`Left out because the name looks like a credential: ${someOf(secrets)}.`] : [];

/** What a person should know about a build or a plan, a sentence each. */
export function buildWarnings({ build, broken, secrets, settingWarnings }: Findings, allowLarge = false): string[] {
  return [
    ...(build.counts.artifacts === 0 ? ['The build is empty: no readable file was found under `sources`.'] : []),
    ...broken.map(({ path, reason }) => `Skipped ${path}: ${reason}`),
    ...secretsWarning(secrets),
    ...settingWarnings,
    allowLarge ? undefined : envelopeWarning(build),
    describeLosses(build.counts),
  ].filter((warning) => warning !== undefined);
}
