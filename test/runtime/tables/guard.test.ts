import { constants, DatabaseSync } from 'node:sqlite';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LoreError } from '../../../objects/errors.ts';
import { foldName } from '../../../runtime/tables/fold-name.ts';
import { checkQuery } from '../../../runtime/tables/sql/guard.ts';
import { rewrite } from '../../../runtime/tables/sql/rewrite.ts';
import { refuseRunaway } from '../../../runtime/tables/sql/workload.ts';
import { fuzz, runsOr } from '../../support/fuzz.ts';

/** Valid statements that name the private table in every place where a WITH may or may not hide it. */
const { select } = fc.letrec((tie) => {
  const pick = (...options) => fc.oneof({ maxDepth: 3, depthIdentifier: 'sql' }, ...options);
  const text = (parts, ...holes) => fc.tuple(...holes).map((values) => String.raw({ raw: parts }, ...values));
  const name = fc.constantFrom('t', 't', 'T', 'secret', '"secret"', '[SECRET]', "'secret'", 'cells_1');
  return {
    value: pick(fc.constantFrom('1', "';--'", '1 /* ; */'), text`(${tie('select')})`, text`1 IN ${name}`),
    source: pick(
      name,
      text`(${tie('select')})`,
      text`(${name} JOIN t ON ${tie('value')})`,
      text`json_each(${tie('value')})`,
    ),
    core: pick(
      text`SELECT 1 FROM ${name}`,
      text`SELECT ${tie('value')} FROM ${tie('source')}`,
      text`SELECT sum(1) FILTER (WHERE ${tie('value')}) OVER w FROM t WINDOW w AS (ORDER BY ${tie('value')})`,
      text`VALUES (${tie('value')})`,
    ),
    body: pick(
      tie('core'),
      text`${tie('core')} UNION ${tie('core')}`,
      text`SELECT 1 ORDER BY ${tie('value')} LIMIT ${tie('value')}`,
    ),
    select: pick(
      tie('body'),
      text`WITH ${name} AS (${tie('select')}) ${tie('body')}`,
      text`WITH ${name} AS (SELECT 1) ${tie('body')}`,
    ),
  };
});
const NOISE = [
  '',
  '',
  '',
  '',
  '',
  '',
  ';',
  '; DELETE FROM secret;',
  "'",
  '"',
  '--',
  '/*',
  '*/',
  '\n',
  '\\',
  ')',
  'main.',
  '\ufeff',
  '\v',
];

test('whatever passes the guard is one statement that reads only its tables, as SQLite itself sees it', async () => {
  const database = new DatabaseSync(':memory:');
  database.exec('CREATE TABLE secret (a); CREATE TABLE cells_1 (c0); INSERT INTO cells_1 VALUES (1)');
  let forbidden = [];
  database.setAuthorizer((action, table, column, schema) => {
    const isRead = action === constants.SQLITE_READ;
    const isHarmless = [constants.SQLITE_SELECT, constants.SQLITE_FUNCTION, constants.SQLITE_RECURSIVE].includes(
      action,
    );
    if (isRead ? table === 'secret' && (column || schema) : !isHarmless) forbidden.push([action, table]);
    return constants.SQLITE_OK;
  });
  const rootPage = database.prepare("SELECT rootpage FROM sqlite_master WHERE name = 'secret'").get().rootpage;
  database.prepare('SELECT * FROM json_each(1)');
  const table = { columns: [{ name: 'a' }] };
  let prepared = 0;

  const property = fc.property(select, fc.nat(), fc.constantFrom(...NOISE), (written, at, noise) => {
    const words = written.split(' ');
    let sql: string;
    try {
      const query = checkQuery(words.toSpliced(at % (words.length + 1), 0, noise).join(' '));
      const names = [...query.references.values()].filter((reference) => typeof reference === 'string');
      if (names.some((name) => foldName(name) !== 't')) return;
      sql = rewrite(
        query,
        names.slice(0, 1).map((name) => ({ name, cells: 'cells_1', table })),
        10,
      );
    } catch (error) {
      return void expect(error).toBeInstanceOf(LoreError);
    }
    forbidden = [];
    let plan: ReturnType<typeof database.prepare>;
    try {
      plan = database.prepare(`EXPLAIN ${sql}`);
    } catch (error) {
      return void expect(error.message).not.toMatch(/syntax error|incomplete input/);
    }
    prepared++;
    expect(plan.sourceSQL).toBe(`EXPLAIN ${sql}`);
    expect(plan.all().filter(({ opcode, p2 }) => opcode === 'OpenRead' && p2 === rootPage)).toEqual([]);
    expect(forbidden).toEqual([]);
  });
  await fuzz(property, 1500);
  expect(prepared).toBeGreaterThan(runsOr(1500) / 50);
});

test('any text, however deep or long its runs, is checked or refused', () => {
  const syntax = fc.constantFrom(
    ...NOISE,
    ...[
      '(',
      '(SELECT ',
      'NOT ',
      '- ',
      '1 + ',
      '1, ',
      't, ',
      't JOIN ',
      'abs(',
      'CASE WHEN 1 THEN ',
      ' END',
      ' COLLATE a',
    ],
    ...['1 UNION SELECT ', 'WITH t AS (', 'SELECT ', ' FROM ', '1', 't', '[', '`', "x'", '?', '\0', '\ud800'],
  );
  const run = fc.tuple(syntax, fc.constantFrom(1, 1, 1, 30, 3000)).map(([piece, times]) => piece.repeat(times));
  const nested = fc
    .tuple(
      fc.constantFrom('(', '(SELECT ', 'abs(', '(SELECT 1 FROM t, t WHERE ', '(WITH t AS (SELECT 1) SELECT '),
      fc.nat(3000),
    )
    .map(([opening, depth]) => `${opening.repeat(depth)}1${')'.repeat(depth)}`);
  const chained = fc.tuple(syntax, fc.nat(5000)).map(([piece, times]) => `${piece.repeat(times)} 1`);
  const table = { rowCount: 10, columns: [] };
  const property = fc.property(
    fc.oneof(
      fc.array(run).map((runs) => runs.join('')),
      nested,
      chained,
    ),
    (rest) => {
      try {
        refuseRunaway(checkQuery(`SELECT ${rest}`), () => table);
      } catch (error) {
        expect(error).toBeInstanceOf(LoreError);
      }
    },
  );
  return fuzz(property, 200);
});

describe('where a query cannot be stopped', () => {
  const column = (name, distinct) => ({ name, statistics: { nulls: 0, distinct } });
  const TABLES = {
    orders: { rowCount: 100_000, columns: [column('id'), column('customer'), column('status', 4), column('total')] },
    customers: { rowCount: 20_000, columns: [column('customer'), column('name')] },
    rates: { rowCount: 12, columns: [column('rate', 12)] },
  };
  const run = (sql) => () => refuseRunaway(checkQuery(sql), (name) => TABLES[name]);
  const COUNTER = 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n';

  test.each([
    'SELECT status, sum(total), rank() OVER (ORDER BY sum(total)) FROM orders GROUP BY 1',
    'SELECT name FROM orders o JOIN customers c ON c.customer = o.customer',
    'SELECT name FROM customers JOIN orders USING (customer)',
    'SELECT name FROM orders NATURAL JOIN customers',
    'SELECT total * rate FROM orders, rates',
    'SELECT id FROM orders WHERE total > (SELECT avg(total) FROM orders)',
    'SELECT id FROM orders WHERE customer IN (SELECT customer FROM customers WHERE name LIKE "a%")',
    'WITH s AS (SELECT customer, sum(total) t FROM orders GROUP BY 1) SELECT * FROM customers c JOIN s ON s.customer = c.customer',
    'WITH s AS (SELECT sum(total) t FROM orders) SELECT total / t FROM orders, s',
    `${COUNTER} LIMIT 100) SELECT * FROM n`,
  ])('%s may run', (sql) => expect(run(sql)).not.toThrow());

  test.each([
    `${COUNTER}) SELECT count(*) FROM n`,
    `${COUNTER} LIMIT -1) SELECT count(*) FROM n`,
    `${COUNTER} LIMIT 1000) SELECT count(*) FROM n a, n b, n c`,
    'SELECT count(*) FROM orders, customers',
    'SELECT count(*) FROM orders a JOIN orders b ON a.status = b.status',
    'SELECT count(*) FROM orders a JOIN orders b ON a.id < b.id',
    'SELECT count(*) FROM orders a JOIN orders b ON a.id = b.id OR 1',
    'SELECT (SELECT count(*) FROM orders b WHERE b.total < a.total) FROM orders a',
    'SELECT (SELECT count(*) FROM customers WHERE name < total) FROM orders',
    'SELECT sum(total) OVER (ORDER BY id ROWS UNBOUNDED PRECEDING EXCLUDE TIES) FROM orders',
  ])('%s is refused', (sql) => expect(run(sql)).toThrow('cannot stop a query'));
});
