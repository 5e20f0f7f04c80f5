import { expect, test } from 'vitest';
import { projectWith } from '../../support/cli.ts';

test('a query is stopped at its limit of memory', () => {
  const project = projectWith({ 'orders.csv': 'id,total\n1,5\n' });
  project.lore('build');
  // Each aggregate holds a text of its own, just under the longest that SQLite is allowed.
  const hoards = Array.from({ length: 120 }, (_, at) => `length(group_concat(text, '${at}'))`);
  const sql = `WITH n(i, text) AS (SELECT 1, printf('%.*c', 1000000, 'x') UNION ALL SELECT i + 1, text FROM n LIMIT 15)
    SELECT ${hoards.join(', ')} FROM n`;
  const { stdout } = project.run(['query', sql, '--timeout', '120', '--json']);
  expect(JSON.parse(stdout).error).toMatchObject({
    code: 'LORE_E_SQL_REFUSED',
    message: expect.stringContaining('1024 MB of memory'),
  });
}, 180_000);
