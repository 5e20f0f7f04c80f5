import fs from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import spawn from 'cross-spawn';
import type { Environment } from '../../plumbing/environment.ts';

/** What decides where clients and their settings are. */
export interface Machine {
  env: Environment;
  home: string;
  platform: NodeJS.Platform;
  signal?: AbortSignal | undefined;
}

export function machineOf({ env, signal }: Pick<Machine, 'env' | 'signal'>): Machine {
  return { env, signal, home: homedir(), platform: process.platform };
}

/** A program with its arguments. No shell ever reads it. */
export interface Invocation {
  command: string;
  args: string[];
}

const PROGRAM_TIMEOUT_MS = 45_000;

function isProgram(path: string): boolean {
  try {
    fs.accessSync(path, fs.constants.X_OK);
    return fs.statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Relative folders on the PATH are passed over, so that a project cannot supply the program. */
export function findProgram({ env, platform }: Machine, name: string): string | undefined {
  const endings = platform === 'win32' ? ['.exe', '.cmd', '.bat'] : [''];
  return (env.PATH ?? env.Path ?? '')
    .split(delimiter)
    .filter(isAbsolute)
    .flatMap((folder) => endings.map((ending) => join(folder, name + ending)))
    .find(isProgram);
}

/** Gives both streams as one text. A program that cannot start or takes too long has simply not succeeded. */
export async function runProgram({ env, signal }: Machine, { command, args }: Invocation, cwd: string) {
  const deadline = AbortSignal.timeout(PROGRAM_TIMEOUT_MS);
  const stop = AbortSignal.any(signal ? [signal, deadline] : [deadline]);
  const child = spawn(command, args, { cwd, env, signal: stop, stdio: ['ignore', 'pipe', 'pipe'], windowsHide: true });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding('utf8').on('data', (text: string) => {
      output += text;
    });
  }
  const succeeded = await new Promise<boolean>((resolve) => {
    child.on('close', (status) => resolve(status === 0));
    child.on('error', (error) => {
      output += deadline.aborted ? `No answer within ${PROGRAM_TIMEOUT_MS / 1000} s.` : error.message;
      resolve(false);
    });
  });
  signal?.throwIfAborted();
  return { succeeded, output: stripVTControlCharacters(output).trim() };
}

const posixWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** PowerShell drops a bare `--`, splits a flag at a dot or a colon, and takes curly quotes for straight ones. */
const powerShellWord = (word: string): string =>
  /^(?!--$|-.*[.:])[\w+=:./\\-]+$/.test(word) ? word : `'${word.replace(/['\u2018-\u201b]/g, '$&$&')}'`;

/** For showing. A POSIX shell, or on Windows PowerShell, reads the line back as the same words. */
export function commandLine({ command, args }: Invocation, platform = process.platform): string {
  if (platform !== 'win32') return [command, ...args].map(posixWord).join(' ');
  return [command, ...args].map(powerShellWord).join(' ').replace(/^'/, "& '");
}
