import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, isAbsolute, join, sep } from 'node:path';
import { readAt, temporaryPath } from '../../objects/store/disk.ts';
import type { Environment } from '../environment.ts';

/** Files that are known to hold none of `words`. It says nothing about any other file. */
export interface Clearance {
  words: Set<string>;
  paths: Set<string>;
}

/** Settings of the person or the machine would only make ripgrep clear fewer files. */
const FLAGS = [
  ...['--no-config', '--no-ignore-dot', '--no-ignore-global', '--no-ignore-parent', '--no-require-git', '--hidden'],
  ...['--glob=!.git', '--glob=!.lore', '--glob=!node_modules'],
  ...['--count', '--include-zero', '--max-count=1', '--null', '--fixed-strings'],
];

/** A relative entry of the path would run a program out of the project. */
const findRipgrep = (env: Environment): string | undefined =>
  (env.PATH ?? '')
    .split(delimiter)
    .filter(isAbsolute)
    .map((folder) => join(folder, process.platform === 'win32' ? 'rg.exe' : 'rg'))
    .find(fs.existsSync);

function clearedPaths(output: string): Set<string> {
  const paths = new Set<string>();
  const posix = sep === '/' ? output : output.replaceAll(sep, '/');
  // Each record is `./`, the path, a NUL, the count and a line feed.
  for (let start = 0, end = posix.indexOf('\0'); end >= 0; end = posix.indexOf('\0', start)) {
    if (posix.startsWith('0\n', end + 1)) paths.add(posix.slice(start + 2, end));
    start = posix.indexOf('\n', end) + 1 || posix.length;
  }
  return paths;
}

/**
 * What the program prints, however it ends. That goes to a file without a name: ripgrep writes a line at a time, and a
 * pipe would hold it up whenever this process is busy walking the tree.
 */
async function outputOf(program: string, args: string[], cwd: string, signal?: AbortSignal): Promise<string> {
  const path = temporaryPath(tmpdir());
  const fd = fs.openSync(path, 'wx+', 0o600);
  try {
    fs.unlinkSync(path);
    await once(spawn(program, args, { cwd, signal, stdio: ['ignore', fd, 'ignore'], windowsHide: true }), 'close');
    return readAt(fd, 0, fs.fstatSync(fd).size).toString();
  } finally {
    fs.closeSync(fd);
  }
}

/**
 * Asks ripgrep, if it is installed, which files need not be read. Every file that it does not clear is still read here,
 * so the results are the same with it, without it, and when it fails.
 */
export async function clearWithRipgrep(
  root: string,
  words: string[],
  env: Environment,
  signal?: AbortSignal,
): Promise<Clearance> {
  const program = findRipgrep(env);
  const args = [...FLAGS, ...words.map((word) => `--regexp=${word}`), '.'];
  const output = program ? await outputOf(program, args, root, signal).catch(() => '') : '';
  return { words: new Set(words), paths: clearedPaths(output) };
}
