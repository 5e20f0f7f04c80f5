import { EXIT } from '../../objects/errors.ts';
import type { Environment } from '../../plumbing/environment.ts';
import type { Repository } from '../../plumbing/repository.ts';
import type { Task } from '../../plumbing/task.ts';
import { describeFailure } from '../shell/failure.ts';

export interface Finding {
  status: 'ok' | 'warn' | 'fail';
  message: string;
  remediation?: string;
}

export interface CheckContext extends Task {
  env: Environment;
  /** Absent outside a project. */
  repository: Repository | undefined;
}

/** One thing that `lore doctor` looks at. It changes nothing. Whatever it throws is its failure. */
export interface Check {
  name: string;
  /** It concerns a person's machine, so `--ci` leaves it out. */
  workstation?: boolean;
  /** Gives nothing where it does not apply. */
  run(context: CheckContext): Promise<Finding | undefined>;
}

export interface CheckResult extends Finding {
  name: string;
  exitCode: number;
}

export async function runChecks(checks: Check[], context: CheckContext): Promise<CheckResult[]> {
  const results: CheckResult[] = [];
  for (const { name, run } of checks) {
    try {
      const finding = await run(context);
      if (finding) results.push({ name, ...finding, exitCode: finding.status === 'fail' ? EXIT.environment : 0 });
    } catch (thrown) {
      context.signal?.throwIfAborted();
      const { message, remediation, exitCode } = describeFailure(thrown);
      results.push({ name, status: 'fail', message, remediation, exitCode });
    }
  }
  return results;
}
