import { hasCode, LoreError, messageOf } from '../../objects/errors.ts';
import { type Link, shortBuildId } from '../../objects/link.ts';
import type { Suite, TestReport } from '../../runtime/contracts/tests.ts';
import { explainFailure } from '../../runtime/expectations/report.ts';
import { counted } from '../command/wording.ts';
import type { Repository } from '../repository.ts';
import type { Task } from '../task.ts';
import { readSuite } from './suite.ts';

/** `require` keeps a failing build from becoming active. `warn` is for builds that no person is waiting on. */
export type TestPolicy = 'require' | 'warn' | 'skip';

const MAX_FAILURES_SHOWN = 10;

export function describeFailures(build: Link<'build'>, { failed, tests }: TestReport): string {
  const shown = tests.filter(({ passed }) => !passed).slice(0, MAX_FAILURES_SHOWN);
  return [
    `Build ${shortBuildId(build)} fails ${failed} of ${counted(tests.length, 'test')}.`,
    ...shown.flatMap((test) => [`  ${test.name}`, ...explainFailure(test).map((line) => `    ${line}`)]),
    ...(failed > shown.length ? [`  and ${failed - shown.length} more`] : []),
  ].join('\n');
}

function testsFailed({ store }: Repository, build: Link<'build'>, report: TestReport): LoreError {
  const { active } = store.refs();
  const state = active === build.id ? 'It was active already.' : 'It was not activated.';
  const step = `${state} Correct the sources or the tests, or build with --skip-tests.`;
  return new LoreError('LORE_E_TESTS_FAILED', describeFailures(build, report), step);
}

async function suiteUnder(policy: TestPolicy, { root }: Repository, task: Task): Promise<Suite | undefined> {
  try {
    return policy === 'skip' ? undefined : await readSuite(root);
  } catch (error) {
    if (policy === 'require' || !hasCode(error, 'LORE_E_CONFIG_INVALID')) throw error;
    task.note?.(`Warning: no tests were run. ${messageOf(error)}`);
    return undefined;
  }
}

/** Reads the tests now, so that a faulty file costs no build, and gives the function that puts a candidate to them. */
export async function openGate(repository: Repository, policy: TestPolicy, task: Task) {
  const suite = await suiteUnder(policy, repository, task);
  return async (candidate: Link<'build'>): Promise<TestReport | undefined> => {
    if (!suite?.tests.length) return undefined;
    // The active build gave its warnings when it was built.
    if (policy === 'warn' && repository.store.refs().active === candidate.id) return undefined;
    const { runContextTests } = await import('../../runtime/expectations/run.ts');
    const { idleChecks } = await import('./idle-checks.ts');
    const runtime = await repository.runtime(candidate, 'clean');
    for (const idle of await idleChecks(repository.objects, candidate, runtime, suite.tests))
      task.note?.(`Warning: ${idle}`);
    const report = await runContextTests(runtime, suite, task.signal);
    if (report.failed === 0) return report;
    if (policy === 'require') throw testsFailed(repository, candidate, report);
    task.note?.(`Warning: ${describeFailures(candidate, report)}`);
    return report;
  };
}
