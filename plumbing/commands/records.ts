import type { FileEntry } from '../../objects/kinds/tree.ts';
import type { Link } from '../../objects/link.ts';
import type { Flag, Outcome } from '../command/command.ts';

/** Stands where there is no object. */
export const NO_ID = '0'.repeat(64);

export const NUL_FLAG: Flag = { short: 'z', help: 'End each line with NUL, and never quote a path' };

/** A build's ID has its prefix, and no other object's has. */
export const publicId = ({ kind, id }: Link): string => (kind === 'build' ? `lore_${id}` : id);

export const idOutcome = (link: Link, more: object = {}): Outcome => ({
  json: { id: publicId(link), type: link.kind, ...more },
  human: [publicId(link)],
});

export function describeFile(entry: FileEntry) {
  if ('skipped' in entry) return { type: 'skipped', id: NO_ID, reason: entry.skipped };
  const { name: _, artifact, ...standing } = entry;
  return { type: 'artifact', id: artifact.id, ...standing };
}

/** Lines of `<fields>\t<path>`. A path that could be misread is quoted as a JSON string. */
export function pathRecords(records: [fields: string, path: string][], nul: boolean): string {
  const quoted = (path: string) => (JSON.stringify(path) === `"${path}"` ? path : JSON.stringify(path));
  return records.map(([fields, path]) => (nul ? `${fields}\t${path}\0` : `${fields}\t${quoted(path)}\n`)).join('');
}
