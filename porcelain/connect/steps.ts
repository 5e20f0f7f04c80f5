import { LoreError } from '../../objects/errors.ts';
import { commandLine, type Invocation, type Machine, runProgram } from './machine.ts';
import { applyEdit, type FileEdit } from './settings/settings-file.ts';

/** One change to a client's settings, as it is shown and as it is carried out. */
export type Step = ({ kind: 'run'; cwd: string } & Invocation) | ({ kind: 'edit' } & FileEdit);

/** Stops at the first step that fails. Gives the backups that it made. */
export async function carryOut(steps: Step[], machine: Machine): Promise<string[]> {
  const backups: string[] = [];
  for (const step of steps) {
    if (step.kind === 'edit') {
      const backup = applyEdit(step);
      if (backup) backups.push(backup);
      continue;
    }
    const { succeeded, output } = await runProgram(machine, step, step.cwd);
    if (!succeeded) {
      const message = `The client's own command failed: ${output || 'it gave no reason'}`;
      throw new LoreError('LORE_E_ENVIRONMENT', message, `Run it by hand in ${step.cwd}: ${commandLine(step)}`);
    }
  }
  return backups;
}
