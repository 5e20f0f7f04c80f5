import fs from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readSuite } from '../../../plumbing/context-tests/suite.ts';
import { Repository } from '../../../plumbing/repository.ts';
import { buildProject } from '../../../porcelain/lifecycle/build.ts';
import { folderWith, projectWith, REPOSITORY } from '../../support/cli.ts';

const SUITE = `tests:
  - name: refund period
    search: how long does a refund take
    expect:
      text: five days
`;
const refunds = (days) => ({ 'refunds.md': `# Refunds\n\nA refund takes ${days} days.\n\n## Fees\n\nNone.\n` });

test('a build that fails a test stays inactive, and says what was expected and what came', () => {
  const { json, failure, write, run, lore, path } = projectWith({ ...refunds('five'), 'lore.test.yaml': SUITE });
  const good = json('build');
  expect(good.testsPassed).toBe(1);
  write(refunds('nine'));
  const refusal = failure('build');
  expect(refusal).toMatchObject({ status: 2, code: 'LORE_E_TESTS_FAILED' });
  expect(refusal.message).toMatch(/expected +the text "five days".*\n.*did not come back\n.*refunds\.md:1-4/);
  expect(json('status').buildId).toBe(good.buildId);

  const candidate = /lore_\w+/.exec(refusal.message)[0];
  expect(run(['test', '--build', candidate, '--junit', 'report.xml']).status).toBe(2);
  expect(fs.readFileSync(path('report.xml'), 'utf8')).toContain('failures="1"');
  expect(json('bisect', 'refund', '--build', candidate).lastPassing.buildId).toBe(good.buildId);
  expect(lore('test')).toContain('1 passed, 0 failed');
  expect(json('build', '--skip-tests').buildId).toContain(candidate);
});

test('where nobody waits on the build, a failure or a faulty file only warns', async () => {
  const { root, write } = projectWith({ ...refunds('nine'), 'lore.test.yaml': SUITE });
  const repository = new Repository(root, {});
  onTestFinished(() => repository.close());
  const notes = [];
  const build = () => buildProject(repository, { tests: 'warn', note: (note) => notes.push(note) });
  expect(await build()).toMatchObject({ state: 'activated', tests: { failed: 1 } });
  write({ ...refunds('ten'), 'lore.test.yaml': 'tests: 3' });
  expect((await build()).state).toBe('activated');
  expect(notes).toEqual([expect.stringContaining('fails 1 of 1 test'), expect.stringContaining('no tests were run')]);
});

test('lore dev serves a build that fails a test, and warns', async () => {
  const { start, json } = projectWith({ ...refunds('nine'), 'lore.test.yaml': SUITE });
  const { output, child, ended } = start(['dev', '--port', '0', '--json']);
  await expect.poll(() => output.stdout, { timeout: 100_000 }).toContain('\n');
  child.kill();
  expect((await ended).stderr).toContain('fails 1 of 1 test');
  expect(JSON.parse(output.stdout.split('\n')[0]).buildId).toBe(json('status').buildId);
});

test('bisect, blame, log and diff agree on the build that broke an answer', () => {
  const { json, write, run } = projectWith();
  const steps = [{ 'a.md': 'a' }, refunds('five'), refunds('nine'), { 'a.md': 'b' }, { 'a.md': 'c' }];
  const ids = steps.map((files) => {
    write(files);
    return json('build').buildId;
  });
  write({ 'lore.test.yaml': SUITE });
  expect(json('bisect', 'refund period')).toMatchObject({
    firstFailing: { buildId: ids[2] },
    lastPassing: { buildId: ids[1] },
    diff: { files: [{ path: 'refunds.md' }] },
  });
  expect(json('blame', 'refunds.md').sections.map(({ buildId }) => buildId)).toEqual([ids[2], ids[1]]);
  expect(json('log', 'refunds.md').changes).toMatchObject([
    { buildId: ids[2], change: 'changed', files: [{ sections: [{ headingPath: ['Refunds'] }] }] },
    { buildId: ids[1], change: 'added' },
  ]);
  expect(json('diff', ids[1], '--query', 'days').hits).toMatchObject([{ change: 'changed' }]);
  expect(run(['diff', '--query', 'days', '--exit-code']).status).toBe(0);
});

test('the example passes its own tests', () => {
  const { root, json } = folderWith();
  fs.cpSync(join(REPOSITORY, 'fixtures', 'product-research'), root, { recursive: true });
  expect(json('build').testsPassed).toBeGreaterThan(2);
});

test('a run of no tests is an error', () => {
  const { failure, write } = projectWith();
  expect(failure('test').message).toBe('There is no lore.test.yaml.');
  write({ 'lore.test.yaml': SUITE });
  expect(failure('test', 'shipping')).toMatchObject({ status: 1, code: 'LORE_E_NOT_FOUND' });
});

const suiteIn = (content) => readSuite(folderWith({ 'lore.test.yaml': content }).root);

test.each([
  ['a BOM and CRLF', `\ufeff${SUITE.replaceAll('\n', '\r\n')}`],
  ['UTF-16', Buffer.from(`\ufeff${SUITE}`, 'utf16le')],
])('a file with %s reads the same', async (_, content) => {
  expect(await suiteIn(content)).toEqual(await suiteIn(SUITE));
});

test.each([
  [SUITE.replace('expect', 'expects'), /:4: .*expects/],
  [SUITE.replace('five days', ''), /:2: .*needs something under expect or forbid/],
  [SUITE.replace('five days', '1.10'), /:5: .*text/],
  [`${SUITE}    budget: 100\n`, /:6: .*does not apply to a search test/],
  [`${SUITE}    sql: SELECT 1\n`, /exactly one of search, task and sql/],
  [SUITE + SUITE.slice('tests:\n'.length), /:6: .*an earlier test has this name/],
  [`version: 2\n${SUITE}`, /:1: .*reads version 1/],
])('a faulty file is refused at its line (%#)', async (content, message) => {
  await expect(suiteIn(content)).rejects.toThrow(message);
});

test('a path by which a test cannot fail is named', () => {
  const suite = `tests:
  - { name: a, search: refund, forbid: { sources: [olld.md, old.md, 'archive/*', archive] } }
  - { name: b, search: refund, filters: { paths: [archiv] }, forbid: { text: nothing } }
`;
  const { run, json } = projectWith({ ...refunds('five'), 'archive/old.md': 'Nothing.', 'lore.test.yaml': suite });
  expect(run(['build'])).toMatchObject({ status: 0, stderr: expect.stringContaining('"a" forbids olld.md') });
  expect(json('test').warnings).toEqual([
    expect.stringContaining('"a" forbids olld.md, which matches no file'),
    expect.stringContaining('"b" looks in archiv, which matches no file'),
  ]);
});

test('a forbidden heading, place or text that the build lacks is named, and fails nothing', () => {
  const sources = (...passages) => `{ sources: [${passages.map((each) => `{ path: old.md, ${each} }`)}] }`;
  const suite = `tests:
  - { name: a, search: refund, forbid: ${sources('heading: Feees', 'page: 2', 'text: ninty days', 'heading: Hours, text: ninety')} }
  - { name: b, search: refund, forbid: { text: [ninty days, five hours] } }
  - { name: c, search: refund, forbid: ${sources('heading: fees', 'line: 3', 'heading: Fees, text: Ninety days')} }
  - { name: d, search: refund, forbid: { text: ['"late"  fee, of $9', Ottoline, '$$', the] } }
`;
  const old = '# Fees\n\nThe "late" fee, of $9, is due in ninety days.\n\n# Hours\n\nNone.\n';
  const files = {
    ...refunds('five'),
    'old.md': old,
    'staff.csv': 'name,age\nAda,1\nBo,2\nCy,3\nOttoline,4\n',
    'lore.test.yaml': suite,
  };
  const { run, json } = projectWith(files);
  expect(run(['build'])).toMatchObject({ status: 0, stderr: expect.stringContaining('(heading "Feees")') });
  expect(json('test').warnings).toEqual(
    [
      '"a" forbids old.md (heading "Feees"), which matches no passage',
      '"a" forbids old.md (page 2), which matches no passage',
      '"a" forbids the text "ninty days" in old.md, which a search does not find there',
      '"a" forbids the text "ninety" in old.md (heading "Hours"), which a search does not find there',
      '"b" forbids the text "ninty days", which a search does not find',
      '"b" forbids the text "five hours", which a search does not find',
    ].map((part) => `The test ${part} in the build. Check its spelling.`),
  );
});

test('tests under a near name, or with a number for a text, are refused with the reason', async () => {
  const read = (files) => readSuite(folderWith(files).root);
  await expect(read({ 'lore.test.yml': SUITE })).rejects.toThrow('lore.test.yml are not run');
  const stray = SUITE.replace('text: five days', 'sources: [{ path: a.md, haeding: Fees }]');
  await expect(read({ 'lore.test.yaml': stray })).rejects.toThrow('haeding');
  for (const text of ['54', '[54]']) {
    await expect(read({ 'lore.test.yaml': SUITE.replace('five days', text) })).rejects.toThrow(/:5: .*expected string/);
  }
});
