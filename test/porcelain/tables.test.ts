import fs from 'node:fs';
import ExcelJS from 'exceljs';
import { expect, test } from 'vitest';
import { csvOf } from '../../runtime/tables/csv-output.ts';
import { projectWith } from '../support/cli.ts';

const ORDERS = 'id,note,total\n1,=1+1,$10.50\n2,_x0041_,-$2.00\n';

test('tables are listed, described, queried and compared', async () => {
  const project = projectWith({ 'orders.csv': ORDERS });
  project.lore('build');
  expect(project.lore('tables')).toMatch(/^orders +2 +3 +orders\.csv, A1:C3$/m);
  expect(project.lore('describe', 'orders')).toMatch(/^total +real \(\$\) +0 +2 +-2 to 10\.5$/m);
  expect(project.lore('query', 'SELECT sum(total) FROM orders')).toMatch(/ 8\.5\n[\s\S]*orders: orders\.csv, A1:C3/);

  project.lore('query', 'SELECT * FROM orders', '--output', '../out.xlsx');
  const workbook = await new ExcelJS.Workbook().xlsx.readFile(project.path('../out.xlsx'));
  const rows = workbook.getWorksheet('Result').getSheetValues();
  expect(rows.slice(2).map((row) => row.slice(1))).toEqual([
    [1, '=1+1', 10.5],
    [2, '_x0041_', -2],
  ]);
  expect(project.failure('query', 'SELECT 1', '--output', 'orders.csv').message).toBe('orders.csv exists already.');
  expect(fs.readFileSync(project.path('orders.csv'), 'utf8')).toBe(ORDERS);

  project.write({ 'orders.csv': 'id,note,total,tax\n1,=1+1,$11.50,1\n2,_x0041_,-$2.00,0\n3,new,$1.00,0\n' });
  expect(project.lore('plan')).toMatch(/2 rows -> 3 rows\n +\+ column tax \(integer\)\n +rows: 1 added, 1 changed\n\n/);
  project.lore('build');
  expect(project.lore('diff')).toContain('~ row 2 (id 1): total 10.5 -> 11.5');
  expect(project.json('query', 'SELECT count(*) FROM orders', '--build', 'active~1').rows).toEqual([[2]]);
}, 120_000);

test('in CSV, no text becomes a formula', () => {
  const rows = [
    ['=1+1', -5],
    ['@x', null],
    [' +1', ''],
    ['a;=1', 'say "hi"'],
  ];
  expect(csvOf({ columns: ['-a', 'b'], rows })).toBe(`'-a,b\n'=1+1,-5\n'@x,\n' +1,""\n"a;=1","say ""hi"""\n`);
});
