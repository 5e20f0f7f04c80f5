import fs from 'node:fs';
import { dirname, resolve } from 'node:path';
import { readAt, withFile } from '../../objects/store/disk.ts';
import type { Context } from '../../plumbing/command/context.ts';
import { invalidArgument } from '../../plumbing/command/input.ts';
import { isOwnOutput } from '../../plumbing/compiler/discovery/exclusions.ts';

const MARK_BYTES = 64;

/** Writes an export or a report. It replaces an earlier one, and never a file that Lorepack did not write. */
export function writeOutputFile({ cwd }: Context, typedPath: string, text: string): void {
  const path = resolve(cwd, typedPath);
  const existing = fs.statSync(path, { throwIfNoEntry: false });
  if (existing?.isDirectory()) throw invalidArgument(`${typedPath} is a folder.`, 'Name a file to write.');
  if (existing?.isFile() && existing.size > 0 && !isOwnOutput(withFile(path, 'r', (fd) => readAt(fd, 0, MARK_BYTES)))) {
    throw invalidArgument(
      `${typedPath} exists, and Lorepack did not write it.`,
      'Choose another name, or delete that file.',
    );
  }
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, text);
}
