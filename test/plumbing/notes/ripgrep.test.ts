import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import ignore from 'ignore';
import { expect, test } from 'vitest';
import { IgnoreScope } from '../../../plumbing/compiler/discovery/ignore-scope.ts';
import { checkNotes } from '../../../plumbing/notes/check.ts';
import { WorkingTree } from '../../../plumbing/notes/working-tree.ts';
import { scratchFolder } from '../../support/cli.ts';
import { library, note } from '../../support/notes.ts';

const stale = '// lore:decision/0001\n';
const awkward = () =>
  library({
    '.ignore': 'hidden-from-ripgrep.ts\n',
    'hidden-from-ripgrep.ts': stale,
    '.github/a.yml': stale,
    'wide.ts': Buffer.from(`\ufeff${stale}`, 'utf16le'),
    'cafe\u0301.ts': stale,
    'docs/dead.md': note('anchors: ["symbol:Nowhere", "symbol:sortKey", "symbol:--files"]'),
    'tools/CONTEXT.md': note('anchors: ["symbol:OnlyInTools"]'),
    'tools/uses.py': 'OnlyInTools',
  });

async function checked(project, PATH) {
  const workspace = await (await WorkingTree.open(project.root)).searchableWorkspace({ PATH });
  return { cleared: (await workspace.code.clearance).paths, problems: (await checkNotes(workspace)).problems };
}

test.skipIf(spawnSync('rg', ['--version']).status !== 0)('ripgrep spares reads, and changes no result', async () => {
  const project = awkward();
  const { cleared, problems } = await checked(project, process.env.PATH);
  expect([cleared.has('lore.yaml'), cleared.has('src/loans/ledger.ts')]).toEqual([true, false]);
  expect(problems).toHaveLength(6);
  expect(problems).toEqual(await project.problems());
});

test.skipIf(process.platform === 'win32')('a ripgrep that fails changes no result', async () => {
  const project = awkward();
  fs.writeFileSync(join(project.home, 'rg'), '#!/bin/sh\nprintf "./wide"\nexit 2\n', { mode: 0o755 });
  expect((await checked(project, project.home)).problems).toEqual(await project.problems());
});

test('the quick test before the rules of a .gitignore never changes their verdict', async () => {
  const folder = scratchFolder();
  const joined = (parts, glue) =>
    fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 4 }).map((list) => list.join(glue));
  const pattern = joined(['a', 'ab', '.b', '*', '**', '?', '/', '!', '[ab]', '\\a', ' '], '');
  const paths = fc.array(joined(['a', 'b', 'ab', 'a.b', 'aab'], '/'), { minLength: 20, maxLength: 20 });
  await fc.assert(
    fc.asyncProperty(fc.array(pattern, { minLength: 1, maxLength: 3 }), paths, async (patterns, tried) => {
      fs.writeFileSync(join(folder, '.gitignore'), patterns.join('\n'));
      const scope = await IgnoreScope.empty.enter(folder, '', ['.gitignore']);
      const rules = ignore({ ignorecase: false }).add(patterns);
      expect(tried.map((path) => scope.judge(path, 'name', false) === 'ignore')).toEqual(
        tried.map((path) => rules.ignores(path)),
      );
    }),
    { numRuns: 300 },
  );
});
