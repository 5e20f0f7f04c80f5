import { SaxesParser } from 'saxes';
import { expect, test } from 'vitest';
import { LoreError } from '../../../objects/errors.ts';
import { suiteSchema, testReportSchema } from '../../../runtime/contracts/tests.ts';
import { renderJUnit } from '../../../runtime/expectations/report.ts';
import { runContextTests } from '../../../runtime/expectations/run.ts';
import { runtimeOf } from '../../support/memory-runtime.ts';

const FILES = {
  'policy/new.md': '# Refunds\n\nA refund takes\nfive days.\n',
  'policy/old.md': '# Refunds\n\nA refund takes ninety days.\n',
  'prices.csv': 'item,price,stocked\nnail,0.1,true\nbolt,0.2,false\n',
};

async function report(...tests) {
  const runtime = await runtimeOf(FILES, { 'policy/new.md': { supersedes: ['policy/old.md'] } });
  const suite = suiteSchema.parse({ tests: tests.map((each, at) => ({ name: `test ${at}`, ...each })) });
  return testReportSchema.parse(await runContextTests(runtime, suite));
}

const failures = async (...tests) =>
  (await report(...tests)).tests.map((each) =>
    each.failures.map(({ expected, actual }) => `${expected}: ${actual}`).join('; '),
  );

test('what holds passes', async () => {
  const result = await report(
    {
      search: 'refund',
      within: 1,
      expect: { sources: 'policy/new.md', text: 'Takes five days' },
      forbid: { sources: 'old.md' },
    },
    {
      search: 'refund',
      expect: { sources: [{ path: 'policy', heading: 'refunds', line: 4, text: 'five' }], anyOf: ['x.md', 'policy/*'] },
    },
    {
      task: 'refund',
      budget: 2000,
      expect: { omitted: { path: 'policy/old.md', reason: 'superseded' } },
      forbid: { text: 'ninety', sources: 'policy/old.md' },
    },
    { task: 'item price', expect: { sources: 'prices.csv', text: 'nail' } },
    { sql: 'SELECT sum(price) AS total FROM prices', expect: { columns: ['total'], rows: [[0.3]], rowCount: 1 } },
    {
      sql: 'SELECT item, stocked FROM prices',
      expect: {
        rows: [
          ['bolt', false],
          ['nail', true],
        ],
      },
    },
  );
  expect(result).toMatchObject({ passed: 6, failed: 0 });
});

test('each kind of expectation can fail, and says what came instead', async () => {
  expect(
    await failures(
      { search: 'refund', within: 1, expect: { sources: 'policy/old.md' } },
      { search: 'refund', expect: { sources: { path: 'policy/new.md', line: 9 } } },
      { search: 'refund', expect: { anyOf: ['x.md', 'y.md'] } },
      { search: 'refund', forbid: { text: 'ninety' } },
      { task: 'refund', expect: { text: 'ninety' }, forbid: { sources: 'policy' } },
      { task: 'refund', expect: { omitted: { path: 'policy/old.md', reason: 'budget' } } },
      { sql: 'SELECT item FROM prices', expect: { rows: [['nail'], ['nut']] } },
      { sql: 'SELECT item FROM prices ORDER BY item', expect: { rows: [['nail'], ['bolt']] } },
      { sql: 'SELECT item FROM prices', expect: { columns: ['name'], rowCount: 3 } },
      { sql: 'SELECT 1000000000.01', expect: { rows: [[1000000000.02]] } },
      { sql: 'SELECT * FROM gone', expect: { rowCount: 0 } },
    ),
  ).toEqual([
    'policy/old.md as the first hit: policy/old.md:1-3 is hit 2',
    'policy/new.md (line 9) in the first 10 hits: it did not come back',
    'x.md or y.md in the first 10 hits: it did not come back',
    'not the text "ninety" in the first 10 hits: policy/old.md:1-3 is hit 2',
    'the text "ninety" within 12000 tokens: it did not come back; not policy within 12000 tokens: policy/new.md:1-4 is quoted',
    'policy/old.md left out as budget: it is left out as superseded',
    '["nut"]: ["bolt"], besides 1 as expected',
    '["nail"] as row 1: ["bolt"]',
    'the columns name: item; a row count of 3: 2',
    '[1000000000.02]: [1000000000.01]',
    expect.stringMatching(/^an answer: .*gone/),
  ]);
});

test('damage is an error, never a verdict', async () => {
  const damaged = {
    ...(await runtimeOf(FILES)),
    contextForTask: () => Promise.reject(new LoreError('LORE_E_OBJECT_DAMAGED', 'x', 'y')),
  };
  const suite = { tests: [{ name: 'a', task: 'refund', forbid: { text: 'x' } }] };
  await expect(runContextTests(damaged, suite)).rejects.toMatchObject({ code: 'LORE_E_OBJECT_DAMAGED' });
});

test('JUnit is well-formed whatever the names hold', async () => {
  const name = 'a <b> & "c" ]]> 🎉';
  const xml = renderJUnit(
    await report(
      { name, search: 'refund', expect: { text: '\u0001</failure>' } },
      { search: 'refund', expect: { text: 'five' } },
    ),
  );
  const tags = [];
  const parser = new SaxesParser();
  parser.on('opentag', (tag) => tags.push(tag));
  parser.write(xml).close();
  expect(tags[0].attributes).toMatchObject({ tests: '2', failures: '1' });
  expect(tags.slice(-3).map((tag) => [tag.name, tag.attributes.name])).toEqual([
    ['testcase', name],
    ['failure', undefined],
    ['testcase', 'test 1'],
  ]);
});
