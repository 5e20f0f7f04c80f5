// Scores search on judged collections: nDCG@10 over documents, beside plain FTS5 on the same data.
// Usage: npm run bench -- relevance FOLDER...
// A folder is in the BEIR layout: corpus.jsonl, queries.jsonl (either may be gzipped), and qrels.tsv or qrels/test.tsv.
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { gunzipSync } from 'node:zlib';
import { Repository } from '../plumbing/repository.ts';
import { buildProject } from '../porcelain/lifecycle/build.ts';

const DEPTH = 10;
const HITS = 100;

function linesOf(folder, ...names) {
  const path = names.map((name) => join(folder, name)).find((each) => fs.existsSync(each));
  if (!path) throw new Error(`${folder} has no ${names.join(' or ')}`);
  const bytes = fs.readFileSync(path);
  return (path.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString().trim().split(/\r?\n/);
}

function readCollection(folder) {
  const records = (name) => linesOf(folder, name, `${name}.gz`).map((line) => JSON.parse(line));
  const judgments = linesOf(folder, 'qrels.tsv', 'qrels/test.tsv')
    .slice(1)
    .map((line) => line.split('\t'));
  const relevant = Map.groupBy(
    judgments.filter(([, , gain]) => gain > 0),
    ([query]) => query,
  );
  const queries = records('queries.jsonl')
    .filter(({ _id }) => relevant.has(_id))
    .map(({ _id, text }) => ({
      text,
      gains: new Map(relevant.get(_id).map(([, document, gain]) => [document, Number(gain)])),
    }));
  return { documents: records('corpus.jsonl'), queries };
}

const discounted = (gains) => gains.slice(0, DEPTH).reduce((sum, gain, rank) => sum + gain / Math.log2(rank + 2), 0);

/** `rank` gives the positions of the documents that a query finds, best first. */
async function ndcg({ documents, queries }, rank) {
  let sum = 0;
  for (const { text, gains } of queries) {
    const found = [...new Set(await rank(text))].map((position) => gains.get(documents[position]._id) ?? 0);
    sum += discounted(found) / discounted([...gains.values()].sort((a, b) => b - a));
  }
  return sum / queries.length;
}

const markdownOf = ({ title, text }) => `${title ? `# ${title}\n\n` : ''}${text}\n`;

async function scoreLorepack(collection) {
  const root = fs.mkdtempSync(join(tmpdir(), 'lore-relevance-'));
  const repository = new Repository(root, {});
  try {
    fs.writeFileSync(join(root, 'lore.yaml'), 'version: 1\nname: relevance\nsources: [.]\n');
    // The names say nothing, so paths cannot help the ranking.
    for (const [at, document] of collection.documents.entries())
      fs.writeFileSync(join(root, `zq${at}.md`), markdownOf(document));
    const runtime = await repository.runtime((await buildProject(repository)).link, 'clean');
    return await ndcg(collection, async (query) => {
      const { hits } = await runtime.search({ query, limit: HITS });
      return hits.map(({ locator }) => Number.parseInt(locator.relativePath.slice(2), 10));
    });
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
