import { expect, test } from 'vitest';
import { Link } from '../../objects/link.ts';
import { checkPlan } from '../../plumbing/prune.ts';

const build = new Link('build', 'a'.repeat(64));

test.each([
  [7, 'LORE_E_INVALID_ARGUMENT'],
  [6, 'LORE_E_REF_CONFLICT'],
])('a plan from generation %i that drops the build active at 7 gives %s', (generation, code) => {
  const check = () => checkPlan({ generation: 7, active: build.id }, generation, [build]);
  expect(check).toThrow(expect.objectContaining({ code }));
});
