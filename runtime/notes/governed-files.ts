import { documentText } from '../../objects/document.ts';
import { LoreError } from '../../objects/errors.ts';
import type { Build } from '../../objects/kinds/build.ts';
import type { Objects } from '../../objects/reader.ts';
import { findEntry } from '../../objects/tree-walk.ts';
import type { GovernedFile } from './governing.ts';
import { pathFrom } from './names.ts';

/** The project's folder, for a target that has one. Code that is no source is read from there. */
export interface WorkingFiles {
  /** An absolute path as it would be written from the project's root. Any other comes back as it is. */
  relative(typed: string): string;
  text(path: string): Promise<string | undefined>;
}

/** A path from the project's root, in the form that a build uses. */
export function projectPath(written: string, typed = written): string {
  const slashed = written.replaceAll('\\', '/');
  const path = pathFrom('', slashed);
  if (!/^\/|^\w:\/|\0/.test(slashed) && !/^\.\.(?:\/|$)/.test(path)) return path;
  const step = 'Give its path from the folder that holds lore.yaml.';
  throw new LoreError('LORE_E_INVALID_ARGUMENT', `${typed} is not a path inside the project.`, step);
}

export async function governedFiles(
  objects: Objects,
  build: Build,
  typedPaths: string[],
  working?: WorkingFiles,
): Promise<GovernedFile[]> {
  const files: GovernedFile[] = [];
  for (const path of new Set(typedPaths.map((typed) => projectPath(working?.relative(typed) ?? typed, typed)))) {
    const entry = await findEntry(objects, build.tree, path);
    const text = entry && 'artifact' in entry ? await documentText(objects, entry.artifact) : await working?.text(path);
    files.push({ path, text });
  }
  return files;
}
