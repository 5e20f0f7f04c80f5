import fs from 'node:fs';
import { findProgram, type Machine, runProgram } from '../machine.ts';
import { claudeCode } from './claude-code.ts';
import type { Client } from './client.ts';
import { codex } from './codex.ts';
import { cursor, vscode } from './editors.ts';

export const CLIENTS: Client[] = [claudeCode, codex, vscode, cursor];

export interface Detection {
  program: string | undefined;
  /** Absent when there is no program to ask, or its answer holds no version. */
  version: string | undefined;
  isTooOld: boolean;
}

export const isInstalled = (client: Client, machine: Machine): boolean =>
  findProgram(machine, client.program) !== undefined || client.traces(machine).some((path) => fs.existsSync(path));

function isBefore(version: string, other: string): boolean {
  const theirs = other.split('.').map(Number);
  const differences = version.split('.').map((part, at) => Number(part) - (theirs[at] ?? 0));
  return (differences.find((difference) => difference !== 0) ?? 0) < 0;
}

export async function detect(client: Client, machine: Machine, workspace: string): Promise<Detection> {
  const program = findProgram(machine, client.program);
  const answer = program ? await runProgram(machine, { command: program, args: ['--version'] }, workspace) : undefined;
  const version = answer?.succeeded ? /^(?:[\w-]+ )?v?(\d+\.\d+\.\d+)/m.exec(answer.output)?.[1] : undefined;
  return { program, version, isTooOld: version !== undefined && isBefore(version, client.minimumVersion) };
}
