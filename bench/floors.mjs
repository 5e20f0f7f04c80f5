// The least that any tool on Node could spend on the same files.
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { timed } from './harness.mjs';

export const hashAll = (files) =>
  timed(3, () => {
    for (const file of files) hash('sha256', readFileSync(file));
  });

/** One thread putting every section into a bare contentless FTS5 table, with no journal and no sync. */
export async function bareIndex(files, path) {
  const database = new DatabaseSync(path);
  database.exec(`PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
    CREATE VIRTUAL TABLE sections USING fts5(body, content = '', tokenize = 'porter unicode61');
    INSERT INTO sections (sections, rank) VALUES ('hashsize', 67108864); BEGIN`);
  const insert = database.prepare('INSERT INTO sections (body) VALUES (?)');
  const ms = await timed(1, () => {
    for (const file of files) for (const section of readFileSync(file, 'utf8').split(/\n(?=#+ )/)) insert.run(section);
    database.exec('COMMIT');
  });
  return { database, ms };
}
