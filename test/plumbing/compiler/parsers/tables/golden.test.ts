import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { REPOSITORY } from '../../../../support/cli.ts';
import { readTables } from '../../../../support/tables.ts';

const FOLDER = join(REPOSITORY, 'fixtures', 'tables');

test.each(fs.readdirSync(FOLDER).filter((name) => /\.(csv|xlsx)$/.test(name)))('%s', async (name) => {
  const { id, tables, text, warnings, skipped, reason } = await readTables(name, fs.readFileSync(join(FOLDER, name)));
  const shortened = tables?.map(({ rows, ...table }) => ({
    ...table,
    rowCount: rows.length,
    rows: rows.slice(0, 5).map((row) => JSON.stringify(row)),
  }));
  const found = JSON.stringify({ skipped, reason, id, tables: shortened, text: text?.split('\n'), warnings }, null, 2);
  await expect(`${found}\n`).toMatchFileSnapshot(join(FOLDER, 'expected', `${name}.json`));
});
