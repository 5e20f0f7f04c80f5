import { LoreError } from '../../objects/errors.ts';
import type { Standing } from '../../objects/kinds/tree.ts';
import { NoteSchema } from '../../runtime/notes/schema.ts';
import { unmatchedRules } from '../../runtime/rule-match.ts';
import { type DeclarationSources, declaredStandings } from '../notes/declarations.ts';
import type { Compiled } from './compile-sources.ts';
import { isArtifactId } from './inventory.ts';
import type { Project } from './project.ts';
import { Rules, refuseCycles } from './rules.ts';

export interface Standings {
  /** An artifact that is not here has the defaults. */
  byPath: Map<string, Standing>;
  /** A sentence for each rule that matches nothing. */
  unmatched: string[];
}

function declaredByNotes({ settings }: Project, files: ReadonlyMap<string, Compiled>, sources: DeclarationSources) {
  const schema = new NoteSchema(settings.notes);
  const notes = new Map<string, string>();
  for (const [path, { outcome }] of files) if (schema.isNote(path) && isArtifactId(outcome)) notes.set(path, outcome);
  return declaredStandings(settings, notes, sources);
}

/** The status, authority and supersedes of each artifact. Refuses a missing target and a cycle. */
export async function resolveStandings(
  project: Project,
  files: ReadonlyMap<string, Compiled>,
  sources: DeclarationSources,
): Promise<Standings> {
  const byPath = new Map<string, Standing>();
  const declared = await declaredByNotes(project, files, sources);
  if (!project.settings.rules && declared.size === 0) return { byPath, unmatched: [] };
  const unmatched = unmatchedRules(project.settings, [...files.keys()]);
  if (unmatched.length > 0 && project.config.strictRules) {
    throw new LoreError('LORE_E_RULE_INVALID', unmatched.join('\n'), 'Correct the pattern, or turn strictRules off.');
  }
  const rules = new Rules(project.settings);
  const exists = (path: string) => files.has(path);
  for (const [path, { outcome }] of files)
    if (isArtifactId(outcome)) byPath.set(path, rules.standing(path, exists, declared.get(path)));
  refuseCycles(new Map([...byPath].map(([path, { supersedes }]) => [path, supersedes])));
  return { byPath, unmatched };
}
