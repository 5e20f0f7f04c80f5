// Scores search on judged collections: nDCG@10 over documents, beside plain FTS5 on the same data.
// Usage: npm run bench -- relevance FOLDER...
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { Repository } from '../plumbing/repository.ts';
import { buildProject } from '../porcelain/lifecycle/build.ts';
import { DEPTH, markdownOf, ndcg, rankWith, readCollection, writeProject } from './collections.mjs';

async function scoreLorepack(collection) {
  const root = fs.mkdtempSync(join(tmpdir(), 'lore-relevance-'));
  const repository = new Repository(root, {});
  try {
    writeProject(root, collection);
    const runtime = await repository.runtime((await buildProject(repository)).link, 'clean');
    return await ndcg(collection, rankWith(runtime, 'lexical'));
  } finally {
    repository.close();
    fs.rmSync(root, { recursive: true, force: true });
  }
}

/** BM25 over whole documents, with Porter stems, for any word of the query. */
function scorePlainFts(collection) {
  const database = new DatabaseSync(':memory:');
  database.exec("CREATE VIRTUAL TABLE plain USING fts5(text, content='', tokenize='porter unicode61')");
  const insert = database.prepare('INSERT INTO plain (rowid, text) VALUES (?, ?)');
  database.exec('BEGIN');
  for (const [at, document] of collection.documents.entries()) insert.run(BigInt(at), markdownOf(document));
  database.exec('COMMIT');
  const select = database.prepare(`SELECT rowid FROM plain WHERE plain MATCH ? ORDER BY rank LIMIT ${DEPTH}`);
  const anyWord = (query) => (query.match(/[\p{L}\p{N}]+/gu) ?? ['']).map((word) => `"${word}"`).join(' OR ');
  return ndcg(collection, (query) => select.all(anyWord(query)).map(({ rowid }) => rowid));
}

const folders = process.argv.slice(2).map((folder) => resolve(process.env.INIT_CWD ?? '.', folder));
if (folders.length === 0) {
  console.error('Name one or more folders of judged collections. docs/search.md tells where to get them.');
  process.exit(1);
}
for (const folder of folders) {
  const collection = readCollection(folder);
  const [ours, plain] = [await scoreLorepack(collection), await scorePlainFts(collection)];
  console.log(`${basename(folder)}: nDCG@${DEPTH} ${ours.toFixed(3)}, plain FTS5 ${plain.toFixed(3)}`);
}
