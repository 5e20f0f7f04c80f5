import { isDeepStrictEqual } from 'node:util';
import { LoreError } from '../../objects/errors.ts';
import { type Standing, standingOf } from '../../objects/kinds/tree.ts';
import type { Link } from '../../objects/link.ts';
import type { Objects } from '../../objects/reader.ts';
import { findEntry } from '../../objects/tree-walk.ts';
import type { NoteFile } from '../../runtime/notes/notebook.ts';
import { NoteSchema } from '../../runtime/notes/schema.ts';
import { ruleMatchers, unmatchedRules } from '../../runtime/rule-match.ts';
import {
  claimsToSupersede,
  type DeclarationSources,
  declaredStandings,
  declaringFields,
  readNoteFiles,
} from '../notes/declarations.ts';
import type { Compiled } from './compile-sources.ts';
import { isArtifactId } from './inventory.ts';
import type { Project } from './project.ts';
import { Rules, refuseCycles } from './rules.ts';

type Files = ReadonlyMap<string, Compiled>;

/** What the standings of some files depend on, of all the others. */
export interface Bearings {
  /** A sentence for each rule that matches nothing. */
  unmatched: string[];
  /** By rule: one path that it matches. */
  witnesses: (string | undefined)[];
  /** A rule or a note claims to supersede something, so one file's name can change another's standing. */
  hasClaims: boolean;
}

export interface Standings extends Bearings {
  /** An artifact that is not here has the defaults. */
  byPath: Map<string, Standing>;
}

/** Some files of `tree`, compiled again or removed. */
export interface Revision {
  tree: Link<'tree'>;
  files: Files;
  removed: string[];
}

function notesAmong({ settings }: Project, files: Files): Map<string, string> {
  const schema = new NoteSchema(settings.notes);
  const notes = new Map<string, string>();
  for (const [path, { outcome }] of files) if (schema.isNote(path) && isArtifactId(outcome)) notes.set(path, outcome);
  return notes;
}

function applyRules({ settings }: Project, files: Files, notes: NoteFile[]): Map<string, Standing> {
  const byPath = new Map<string, Standing>();
  const declared = declaredStandings(settings, notes);
  if (!settings.rules && declared.size === 0) return byPath;
  const rules = new Rules(settings);
  const exists = (path: string) => files.has(path);
  for (const [path, { outcome }] of files)
    if (isArtifactId(outcome)) byPath.set(path, rules.standing(path, exists, declared.get(path)));
  refuseCycles(new Map([...byPath].map(([path, { supersedes }]) => [path, supersedes])));
  return byPath;
}

/** The status, authority and supersedes of each artifact. Refuses a missing target and a cycle. */
export async function resolveStandings(
  project: Project,
  files: Files,
  sources: DeclarationSources,
): Promise<Standings> {
  const { settings, config } = project;
  const witnesses = ruleMatchers(settings).map((matches) => files.keys().find(matches));
  const unmatched = unmatchedRules(
    settings,
    witnesses.filter((path) => path !== undefined),
  );
  if (unmatched.length > 0 && config.strictRules) {
    throw new LoreError('LORE_E_RULE_INVALID', unmatched.join('\n'), 'Correct the pattern, or turn strictRules off.');
  }
  const notes = await readNoteFiles(notesAmong(project, files), sources);
  const hasClaims = notes.some(claimsToSupersede) || (settings.rules ?? []).some((rule) => rule.supersedes?.length);
  return { byPath: applyRules(project, files, notes), unmatched, witnesses, hasClaims };
}

/** The standings that the files had, if no name came or went and every note declares what it did. */
async function keptStandings(objects: Objects, { tree, files, removed }: Revision, notes: NoteFile[]) {
  if (removed.length > 0) return undefined;
  const fieldsByPath = new Map(notes.map(({ path, fields }) => [path, fields]));
  const byPath = new Map<string, Standing>();
  for (const [path, { outcome }] of files) {
    const held = await findEntry(objects, tree, path);
    if (!held || !('artifact' in held) || !isArtifactId(outcome)) return undefined;
    const fields = fieldsByPath.has(path) ? await declaringFields(objects, held.artifact.id) : undefined;
    if (!isDeepStrictEqual(fields, fieldsByPath.get(path))) return undefined;
    byPath.set(path, standingOf(held));
  }
  return byPath;
}

/**
 * What `resolveStandings` would give for the revised files, at a cost that follows their number. It gives nothing if
 * the revision may bear on any other file, or on which rules match.
 */
export async function reviseStandings(
  project: Project,
  objects: Objects,
  revision: Revision,
  bearings: Bearings,
): Promise<Standings | undefined> {
  const { files, removed } = revision;
  const rulesMatchAsBefore = ruleMatchers(project.settings).every((matches, index) => {
    const witness = bearings.witnesses[index];
    return witness === undefined ? !files.keys().some(matches) : !removed.includes(witness);
  });
  if (!rulesMatchAsBefore) return undefined;
  const notes: NoteFile[] = [];
  for (const [path, id] of notesAmong(project, files)) notes.push({ path, fields: await declaringFields(objects, id) });
  const hasClaims = bearings.hasClaims || notes.some(claimsToSupersede);
  const byPath = hasClaims ? await keptStandings(objects, revision, notes) : applyRules(project, files, notes);
  return byPath && { ...bearings, byPath };
}
