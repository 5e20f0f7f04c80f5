import { shortBuildId } from '../../objects/link.ts';
import type { Style } from '../../plumbing/command/context.ts';
import type { Imported } from '../../plumbing/exchange/import.ts';

/** A signature says little until its key is one that the reader chose. */
export const signerLines = (signers: string[], trusted: string[]): string[] =>
  signers.map((key) =>
    trusted.includes(key) ? `Signed by the trusted key ${key}.` : `Signed by ${key}, which --trust did not name.`,
  );

export const tagLines = (tags: { name: string; buildId: string }[]): string[] =>
  tags.map(({ name, buildId }) => `Tag ${name} now names ${shortBuildId(buildId)}.`);

export function activationLine(style: Style, { buildId, active, previousBuildId }: Imported): string {
  if (!active) return `It is not active. To use it: ${style.bold(`lore activate ${shortBuildId(buildId)}`)}`;
  if (previousBuildId === buildId) return 'It was active already.';
  return previousBuildId ? `It is active and pinned, in place of ${shortBuildId(previousBuildId)}.` : 'It is active.';
}
