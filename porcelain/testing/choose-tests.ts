import { resolve } from 'node:path';
import { LoreError } from '../../objects/errors.ts';
import type { Flag } from '../../plumbing/command/command.ts';
import type { Context } from '../../plumbing/command/context.ts';
import { someOf } from '../../plumbing/command/wording.ts';
import { readSuite, readSuiteFile, SUITE_FILE } from '../../plumbing/context-tests/suite.ts';
import type { ContextTest } from '../../runtime/contracts/tests.ts';

export const FILE_FLAG: Flag = { value: 'file', help: `Take the tests from this file instead of ${SUITE_FILE}` };

const EXAMPLE = 'tests: [{ name: refunds, search: how long do refunds take, expect: { sources: [refunds.md] } }]';

export const namesOf = (tests: ContextTest[]): string => someOf(tests.map(({ name }) => `"${name}"`));

/** The test that has this very name, or else those whose names hold it. */
function named(tests: ContextTest[], wanted: string): ContextTest[] {
  const exact = tests.filter(({ name }) => name === wanted);
  const found =
    exact.length > 0 ? exact : tests.filter(({ name }) => name.toLowerCase().includes(wanted.toLowerCase()));
  if (found.length > 0) return found;
  throw new LoreError('LORE_E_NOT_FOUND', `No test is named "${wanted}".`, `Choose among ${namesOf(tests)}.`);
}

/** All tests, if `names` is empty. It never gives none, since a run of no tests would pass. */
export async function chooseTests(context: Context, file: string | undefined, names: string[]): Promise<ContextTest[]> {
  const suite = await (file === undefined
    ? readSuite(context.repository().root)
    : readSuiteFile(resolve(context.cwd, file), file));
  if (!suite?.tests.length) {
    const cause = suite ? `${file ?? SUITE_FILE} holds no tests.` : `There is no ${file ?? SUITE_FILE}.`;
    throw new LoreError('LORE_E_NOT_FOUND', cause, `Write one, such as: ${EXAMPLE}`);
  }
  const chosen = new Set(names.flatMap((name) => named(suite.tests, name)));
  return suite.tests.filter((test) => names.length === 0 || chosen.has(test));
}
