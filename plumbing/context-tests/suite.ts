import fs from 'node:fs';
import { join } from 'node:path';
import { LoreError } from '../../objects/errors.ts';
import { ifPresent } from '../../objects/store/disk.ts';
import type { Suite } from '../../runtime/contracts/tests.ts';

export const SUITE_FILE = 'lore.test.yaml';
const NEAR_NAMES = ['lore.test.yml', 'lore.tests.yaml', 'lore.tests.yml'];
const MAX_SUITE_BYTES = 4_000_000;

/** The tests in the file at `path`, which messages call `name`. Nothing if there is no such file. */
export async function readSuiteFile(path: string, name: string): Promise<Suite | undefined> {
  const size = ifPresent(() => fs.statSync(path).size);
  if (size === undefined) return undefined;
  if (size > MAX_SUITE_BYTES) {
    throw new LoreError(
      'LORE_E_CONFIG_INVALID',
      `${name} is larger than 4 MB.`,
      'Split it, and run the parts with `lore test --file`.',
    );
  }
  const [{ parseSettings, settingsText }, { suiteSchema }] = await Promise.all([
    import('../compiler/settings-file.ts'),
    import('../../runtime/contracts/tests.ts'),
  ]);
  return parseSettings(name, await settingsText(name, fs.readFileSync(path)), suiteSchema);
}

/** The project's tests, if it has any. Tests under a slightly wrong name are refused, since they would never run. */
export async function readSuite(root: string): Promise<Suite | undefined> {
  const suite = await readSuiteFile(join(root, SUITE_FILE), SUITE_FILE);
  const misnamed = suite ? undefined : NEAR_NAMES.find((name) => fs.existsSync(join(root, name)));
  if (misnamed === undefined) return suite;
  throw new LoreError('LORE_E_CONFIG_INVALID', `The tests in ${misnamed} are not run.`, `Rename it to ${SUITE_FILE}.`);
}
