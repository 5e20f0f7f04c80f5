import { LoreError } from '../../objects/errors.ts';
import type { Note } from '../../runtime/notes/note.ts';
import { invalidArgument } from '../command/input.ts';
import { frozenIn, hashOfBody, isEffort, isOpen, specsOf } from './efforts.ts';
import { type NoteWrite, planEdit, writeNotes } from './note-writer.ts';
import type { WorkingTree } from './working-tree.ts';
import type { Workspace } from './workspace.ts';

export interface Frozen {
  name: string;
  path: string;
  /** Whether the effort's file was written. */
  changed: boolean;
  specs: { name: string; path: string; hash: string }[];
}

/** Freezing says that an effort's tasks fit its specs, so it is never done to several efforts unasked. */
function onlyOpenEffort(workspace: Workspace): Note {
  const { notes, names } = workspace.notebook;
  const [effort, ...others] = notes.filter((note) => isEffort(note) && isOpen(workspace, note));
  if (!effort) throw invalidArgument('There is no open effort to freeze.', 'Start one with `lore new Effort <title>`.');
  if (others.length === 0) return effort;
  const open = [effort, ...others].map((each) => `  ${names.of(each)}  ${each.path}`);
  throw invalidArgument([`${open.length} efforts are open:`, ...open].join('\n'), 'Name the one to freeze.');
}

function specsToFreeze(workspace: Workspace, effort: Note): Note[] {
  const { names } = workspace.notebook;
  const name = names.of(effort);
  const { fault } = workspace.documentOf(effort);
  if (!isEffort(effort)) throw invalidArgument(`${name} is not an effort.`, 'Name the effort that builds it.');
  if (fault) throw new LoreError('LORE_E_NOTE_INVALID', `${effort.path}: ${fault.message}`, fault.fix);
  if (effort.status === 'done' && frozenIn(effort).size > 0) {
    throw invalidArgument(`${name} is done, so its frozen versions are history.`, 'Plan the change as a new effort.');
  }
  const unclear = effort.links.find(
    ({ field, target }) => /^specs?$/.test(field) && !names.resolve(target, effort.path),
  );
  if (unclear) {
    const message = `[[${unclear.target}]] in ${effort.path} does not name exactly one note.`;
    throw new LoreError('LORE_E_NOTE_INVALID', message, 'Run `lore check` to see the fix.');
  }
  const specs = specsOf(workspace, effort);
  if (specs.length > 0) return specs;
  throw invalidArgument(`${name} links no spec.`, `List them in ${effort.path}, as in specs: ["[[spec/auth]]"].`);
}

/** Records in each named effort the hashes of its specs as they are now. */
export async function freezeEfforts(tree: WorkingTree, typedNames: string[]): Promise<Frozen[]> {
  const workspace = await tree.workspace();
  const { names } = workspace.notebook;
  const named = typedNames.map((name) => names.require(name, isEffort));
  const results: Frozen[] = [];
  const writes: NoteWrite[] = [];
  for (const effort of named.length > 0 ? new Set(named) : [onlyOpenEffort(workspace)]) {
    const specs = specsToFreeze(workspace, effort).map((spec) => ({
      name: names.of(spec),
      path: spec.path,
      hash: hashOfBody(workspace, spec),
    }));
    const held = frozenIn(effort);
    const changed = held.size !== specs.length || specs.some(({ path, hash }) => held.get(path) !== hash);
    const frozen = Object.fromEntries(specs.map(({ path, hash }) => [path, hash]));
    if (changed) writes.push(await planEdit(tree, effort.path, { frozen }));
    results.push({ name: names.of(effort), path: effort.path, changed, specs });
  }
  writeNotes(writes);
  return results;
}
