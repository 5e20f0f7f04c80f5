import fs from 'node:fs';
import { join } from 'node:path';
import { isInside } from '../../plumbing/compiler/project.ts';
import type { Repository } from '../../plumbing/repository.ts';

/** Keeps a folder of Lorepack's output from becoming sources, if it lies within the project. */
export function keepOutOfBuilds({ root }: Repository, folder: string): void {
  const isWithinProject = folder !== root && isInside(root, folder) && fs.existsSync(join(root, 'lore.yaml'));
  const ignoreFile = join(folder, '.loreignore');
  if (isWithinProject && fs.existsSync(folder) && !fs.existsSync(ignoreFile)) fs.writeFileSync(ignoreFile, '*\n');
}
