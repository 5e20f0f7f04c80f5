import { LoreError } from '../../objects/errors.ts';
import type { Standing } from '../../objects/kinds/tree.ts';
import { unmatchedRules } from '../../runtime/rule-match.ts';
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

/** The status, authority and supersedes of each artifact. Refuses a missing target and a cycle. */
export async function resolveStandings(project: Project, files: ReadonlyMap<string, Compiled>): Promise<Standings> {
  const byPath = new Map<string, Standing>();
  if (!project.settings.rules) return { byPath, unmatched: [] };
  const unmatched = unmatchedRules(project.settings, [...files.keys()]);
  if (unmatched.length > 0 && project.config.strictRules) {
    throw new LoreError('LORE_E_RULE_INVALID', unmatched.join('\n'), 'Correct the pattern, or turn strictRules off.');
  }
  const rules = new Rules(project.settings);
  const exists = (path: string) => files.has(path);
  for (const [path, { outcome }] of files) if (isArtifactId(outcome)) byPath.set(path, rules.standing(path, exists));
  refuseCycles(new Map([...byPath].map(([path, { supersedes }]) => [path, supersedes])));
  return { byPath, unmatched };
}
