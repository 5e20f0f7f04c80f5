import type { Build } from '../objects/kinds/build.ts';
import type { SkipCode } from '../objects/kinds/tree.ts';
import type { Link } from '../objects/link.ts';
import type { Objects } from '../objects/reader.ts';
import { walkFiles } from '../objects/tree-walk.ts';
import { unmatchedRules } from './rule-match.ts';
import { tableNameClashes } from './tables/name-clashes.ts';

export interface BuildWarning {
  path: string;
  code: string;
  message: string;
}

export const SKIP_MESSAGES: Record<SkipCode, string> = {
  unsupported: 'Skipped: Lorepack does not read this kind of file. Save it in a supported format, or ignore it.',
  binary: 'Skipped: it holds binary data, not text.',
  symlink: 'Skipped: a symbolic link is followed only with followSymlinks, and never in a loop or to nothing.',
  'special-file': 'Skipped: it is a device, socket or pipe, not a file.',
  'invalid-name': 'Skipped: its name is not valid Unicode. Rename it.',
  'too-large': 'Skipped: it is larger than limits.maxFileBytes.',
  encrypted: 'Skipped: it is locked with a password. Save a copy without one.',
  'no-text': 'Skipped: it has no text layer, as with a scanned document. Run OCR on it first.',
  broken: 'Skipped: it is damaged and cannot be parsed. A build without --skip-broken names the cause.',
};

/** All that a build left out, guessed or could not apply. */
export async function listWarnings(objects: Objects, build: Build): Promise<BuildWarning[]> {
  const warnings: BuildWarning[] = [];
  const paths: string[] = [];
  const artifacts = new Map<string, Link<'artifact'>>();
  for await (const { path, entry } of walkFiles(objects, build.tree)) {
    paths.push(path);
    if ('artifact' in entry) artifacts.set(path, entry.artifact);
    if ('skipped' in entry) warnings.push({ path, code: entry.skipped, message: SKIP_MESSAGES[entry.skipped] });
    else if (build.counts.warnings > 0) {
      for (const warning of (await objects.read(entry.artifact)).warnings) warnings.push({ path, ...warning });
    }
  }
  const ofSettings = (code: string, messages: string[]) =>
    messages.map((message) => ({ path: 'lore.yaml', code, message }));
  return [
    ...warnings,
    ...ofSettings('rule-unmatched', unmatchedRules(build.settings, paths)),
    ...ofSettings('table-name-clash', await tableNameClashes(objects, build.settings, artifacts)),
  ];
}
