import { expect, test } from 'vitest';
import { MINIMAL_CONFIG, projectWith } from '../support/cli.ts';
import { workbookOf } from '../support/tables.ts';

const withRules = (rules) => `${MINIMAL_CONFIG}rules:\n${rules.map((rule) => `  - ${rule}\n`).join('')}`;

test('the rules of lore.yaml say how tables are read, and a change to one reads its files again', async () => {
  const orders = (dateOrder) => `{ match: orders.csv, read: { delimiter: ";", headerRow: 2, table: sales, totals: keep,
      dateOrder: ${dateOrder}, missing: [tbd], columns: { id: text, total: { decimal: "," } } } }`;
  const book = '{ match: book.xlsx, read: { sheets: { Costs: { range: "A2:B3", table: costs } } } }';
  const project = projectWith({
    'lore.yaml': withRules([orders('dmy'), book]),
    'orders.csv': 'Export;of;March\nid;day;total\n7;03/04/2026;1,234\n8;05/06/2026;tbd\n',
    'book.xlsx': await workbookOf({
      Costs: [
        ['a', 'b'],
        ['item', 'cost'],
        ['Tea', 4],
        ['Soup', 6],
      ],
    }),
  });
  project.lore('build');
  expect(project.json('query', 'SELECT * FROM sales').rows).toEqual([
    ['7', '2026-04-03', 1.234],
    ['8', '2026-06-05', null],
  ]);
  expect(project.json('query', 'SELECT item, cost FROM costs').rows).toEqual([['Tea', 4]]);

  project.write({ 'lore.yaml': withRules([orders('mdy'), book]) });
  expect(project.json('build').parsed).toBe(1);
  expect(project.json('query', 'SELECT min(day) FROM sales').rows).toEqual([['2026-03-04']]);
});

test('a faulty option for tables is refused at its line', () => {
  const project = projectWith({
    'lore.yaml': withRules(['{ match: a.csv, read: { range: top } }']),
    'a.csv': 'a\n1\n',
  });
  expect(project.failure('build').message).toMatch(/lore\.yaml:\d+: rules\.0\.read\.range: use a range such as A3:F90/);
});

test('a name that the rules give to several tables is reported', () => {
  const project = projectWith({
    'lore.yaml': withRules(['{ match: "*.csv", read: { table: same } }', '{ match: z.csv, read: { table: own } }']),
    ...Object.fromEntries(['x', 'y', 'z'].map((name) => [`${name}.csv`, `item,cost\n${name},1\n`])),
  });
  const message = expect.stringContaining('2 tables "same"');
  expect(project.json('build').warnings).toEqual([message]);
  expect(project.json('inspect', 'warnings').warnings).toEqual([
    { path: 'lore.yaml', code: 'table-name-clash', message },
  ]);
});
