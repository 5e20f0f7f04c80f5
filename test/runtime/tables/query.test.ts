import { describe, expect, test } from 'vitest';
import { runtimeOf } from '../../support/memory-runtime.ts';

const FILES = {
  'data/orders.csv':
    'id,customer,total,paid,day\n1,c1,"$1,200.50",true,2026-01-02\n2,c2,$80.00,false,2026-01-03\n3,c1,,true,2026-02-01\n',
  'data/customers.csv': 'id,Full name,zip\nc1,Ann Lee,00123\nc2,Bo Chen,90210\n',
  'documents.csv': 'title\nMine\nYours\n',
  'guide.md': '# Guide\n\nText.\n',
};

describe('tables', () => {
  test('are listed with their types, ranges and names', async () => {
    const { tables, buildId } = await (await runtimeOf(FILES)).listTables();
    expect(buildId).toMatch(/^lore_/);
    expect(tables.map(({ sqlName }) => sqlName)).toEqual(['customers', 'orders', 'documents']);
    expect(tables[1]).toMatchObject({
      rowCount: 3,
      locator: { relativePath: 'data/orders.csv', cellRange: 'A1:E4' },
      columns: [
        { name: 'id', type: 'integer', nullable: false },
        { name: 'customer', type: 'text' },
        { name: 'total', type: 'real', unit: '$', nullable: true },
        { name: 'paid', type: 'boolean' },
        { name: 'day', type: 'date' },
      ],
    });
  });

  test('are described by name, alias or path', async () => {
    const runtime = await runtimeOf(FILES);
    for (const name of ['orders', 'DATA_ORDERS', './data/orders.csv']) {
      const { sqlName, sample, columns } = await runtime.describeTable(name);
      expect(sqlName).toBe('orders');
      expect(sample[0]).toEqual([1, 'c1', 1200.5, 1, '2026-01-02']);
      expect(columns[2]).toMatchObject({ sourceColumn: 'C', statistics: { nulls: 1, min: 80, max: 1200.5 } });
    }
    await expect(runtime.describeTable('order')).rejects.toMatchObject({
      code: 'LORE_E_NOT_FOUND',
      remediation: expect.stringMatching(/^Use one of orders, /),
    });
  });
});

describe('a query', () => {
  test('joins files, and names its tables', async () => {
    const runtime = await runtimeOf(FILES);
    const result = await runtime.queryTable({
      sql: `WITH sums AS (SELECT customer, sum(total) AS spent FROM orders GROUP BY 1)
        SELECT "Full name", zip, spent, rank() OVER (ORDER BY spent DESC) AS place
        FROM sums JOIN Customers c ON c.id = customer ORDER BY place; -- the end`,
    });
    expect(result).toMatchObject({
      columns: ['Full name', 'zip', 'spent', 'place'],
      rows: [
        ['Ann Lee', '00123', 1200.5, 1],
        ['Bo Chen', '90210', 80, 2],
      ],
      truncated: false,
      tables: [
        { sqlName: 'orders', locator: { relativePath: 'data/orders.csv', cellRange: 'A1:E4' } },
        { sqlName: 'customers' },
      ],
    });
  });

  test.each([
    ['SELECT count(*) FROM orders', [[3]]],
    ['SELECT * FROM documents', [['Mine'], ['Yours']]],
    ['SELECT id FROM "data/orders.csv" WHERE NOT paid', [[2]]],
    ["SELECT 'Mine' IN documents", [[1]]],
    ['SELECT a.id, b.id FROM orders a JOIN orders b ON a.id = b.id + 2', [[3, 1]]],
    ['SELECT id FROM orders LIMIT 1, 1', [[2]]],
    ['SELECT id FROM orders LIMIT (SELECT count(*) FROM customers) - 1 OFFSET 2', [[3]]],
    ['SELECT id FROM orders UNION VALUES (9)', [[1], [2], [3], [9]]],
    ['/* first */ VALUES (1)', [[1]]],
    ['WITH orders AS (SELECT 7) SELECT * FROM orders', [[7]]],
    ['WITH cells_1 AS (SELECT 7 AS c0) SELECT min(id) FROM orders', [[1]]],
    ['WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 4) SELECT count(*) FROM n', [[4]]],
    [`SELECT value, '{"a":2}' ->> 'a' FROM json_each('[5]')`, [[5, 2]]],
    ["SELECT 9007199254740993, x'0aff', 1e999, length(current_date)", [['9007199254740993', '0aff', 'Infinity', 10]]],
    [
      "SELECT strftime('%m', day), count(*) FROM orders WHERE customer LIKE 'C%' GROUP BY 1",
      [
        ['01', 2],
        ['02', 1],
      ],
    ],
  ])('%s', async (sql, rows) => {
    expect((await (await runtimeOf(FILES)).queryTable({ sql })).rows).toEqual(rows);
  });

  test('is cut at its limits, and says so', async () => {
    const runtime = await runtimeOf(FILES);
    const endless = 'WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n';
    for (const sql of [endless, `${endless} LIMIT -1`, `${endless} LIMIT 5000`]) {
      const { rows, truncatedBy } = await runtime.queryTable({ sql });
      expect([rows.length, truncatedBy]).toEqual([1000, 'rows']);
    }
    expect(await runtime.queryTable({ sql: 'SELECT id FROM orders', limit: 3 })).toMatchObject({ truncated: false });
    expect(await runtime.queryTable({ sql: endless }, { maxBytes: 9 })).toMatchObject({
      rows: [[1], [2]],
      truncatedBy: 'bytes',
    });
    await expect(runtime.queryTable({ sql: endless, limit: 10_001 })).rejects.toThrow('at most 10000');
  });

  test('that never ends dies at its deadline, beside and before others that work', async () => {
    const runtime = await runtimeOf(FILES);
    const sql = 'WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n';
    const endless = runtime.queryTable({ sql }, { milliseconds: 400 }).catch((error) => error.code);
    expect((await runtime.queryTable({ sql: 'SELECT 1' })).rows).toEqual([[1]]);
    expect(await endless).toBe('LORE_E_SQL_TIMEOUT');
    expect((await runtime.queryTable({ sql: 'SELECT 2' })).rows).toEqual([[2]]);
  }, 30_000);

  test('with a wrong column is told the right ones', async () => {
    await expect((await runtimeOf(FILES)).queryTable({ sql: 'SELECT "name" FROM customers' })).rejects.toMatchObject({
      code: 'LORE_E_SQL_INVALID',
      remediation: 'Use one of the columns: customers has "id", "Full name", "zip".',
    });
  });

  test.each([
    ['DELETE FROM orders', 'LORE_E_SQL_REFUSED'],
    ['WITH x AS (SELECT 1) DELETE FROM orders', 'LORE_E_SQL_REFUSED'],
    ['SELECT 1; /* */ DROP TABLE orders', 'LORE_E_SQL_REFUSED'],
    ["SELECT '\\'; SELECT 2 --'", 'LORE_E_SQL_REFUSED'],
    ['PRAGMA table_list', 'LORE_E_SQL_REFUSED'],
    ['EXPLAIN SELECT 1', 'LORE_E_SQL_REFUSED'],
    ["ATTACH ':memory:' AS other", 'LORE_E_SQL_REFUSED'],
    ['SELECT "load_extension"(1)', 'LORE_E_SQL_REFUSED'],
    ['SELECT zeroblob(1e9)', 'LORE_E_SQL_REFUSED'],
    ["SELECT * FROM pragma_table_info('state')", 'LORE_E_SQL_REFUSED'],
    ['SELECT * FROM main.documents', 'LORE_E_SQL_REFUSED'],
    ['SELECT ?', 'LORE_E_SQL_REFUSED'],
    [`SELECT ${'('.repeat(300)}1${')'.repeat(300)}`, 'LORE_E_SQL_REFUSED'],
    ['SELECT * FROM sqlite_master', 'LORE_E_NOT_FOUND'],
    ['SELECT * FROM cells_1', 'LORE_E_NOT_FOUND'],
    ['SELECT 1 IN pragma_table_list', 'LORE_E_NOT_FOUND'],
    ['SELECT (WITH state AS (SELECT 1) SELECT 1), (SELECT stamp FROM state)', 'LORE_E_NOT_FOUND'],
    ['SELECT sum(1) OVER w WINDOW w AS (ORDER BY (SELECT stamp FROM state))', 'LORE_E_NOT_FOUND'],
    ['SELECT rowid FROM orders', 'LORE_E_SQL_INVALID'],
    ["SELECT printf('%.*c', 1e7, 'x') || printf('%.*c', 1e7, 'x')", 'LORE_E_SQL_INVALID'],
    ['SELECT 1 \0 FROM state', 'LORE_E_SQL_INVALID'],
    ['SELECT FROM', 'LORE_E_SQL_INVALID'],
    ['; -- nothing', 'LORE_E_SQL_INVALID'],
  ])('%s fails with %s', async (sql, code) => {
    await expect((await runtimeOf(FILES)).queryTable({ sql })).rejects.toMatchObject({ code });
  });
});
