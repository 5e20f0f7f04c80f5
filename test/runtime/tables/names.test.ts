import { expect, test } from 'vitest';
import { nameTables } from '../../../runtime/tables/names.ts';

/** Each table is `path`, `path#sheet` or `path=name from a rule`. */
const namesOf = (tables) =>
  nameTables(
    tables.map((table) => {
      const [, path, sheet = null, name = null] = /^([^#=]*)(?:#([^=]*))?(?:=(.*))?$/.exec(table);
      return { path, sheet, name, title: null };
    }),
  );

test.each([
  [['data/Q1 Orders (final).csv'], ['q1_orders_final']],
  [
    ['2024.csv', 'order.csv', '売上.csv', '---.csv'],
    ['t_2024', 'order_table', '売上', 'table_table'],
  ],
  [
    ['a/orders.csv', 'b/orders.csv', 'orders.csv'],
    ['a_orders', 'b_orders', 'orders'],
  ],
  [
    ['orders.csv', 'orders.xlsx#Sheet1'],
    ['orders_csv', 'orders_xlsx'],
  ],
  [
    ['plan.xlsx#Plan', 'plan.xlsx#Costs', 'plan.xlsx#Costs'],
    ['plan', 'plan_costs', 'plan_costs_2'],
  ],
  [
    ['a b.csv', 'a-b.csv'],
    ['a_b_csv_1', 'a_b_csv_2'],
  ],
  [
    ['export.csv=orders', 'orders.csv'],
    ['orders', 'orders_csv'],
  ],
])('%j are called %j', (tables, names) => {
  expect(namesOf(tables).map(({ sqlName }) => sqlName)).toEqual(names);
});

test('a new sheet renames nothing, and a new file leaves the full name working', () => {
  const [alone] = namesOf(['hr/staff.xlsx#People']);
  expect(alone).toMatchObject({
    sqlName: 'staff_people',
    aliases: expect.arrayContaining(['staff', 'people', 'hr_staff_people']),
  });
  expect(namesOf(['hr/staff.xlsx#People', 'hr/staff.xlsx#Teams'])[0].sqlName).toBe('staff_people');
  expect(namesOf(['hr/staff.xlsx#People', 'old/staff.xlsx#People'])[0].sqlName).toBe('hr_staff_people');
});
