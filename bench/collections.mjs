// Judged collections in the BEIR layout: corpus.jsonl, queries.jsonl (either may be gzipped), and qrels.tsv or
// qrels/test.tsv.
import fs from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';

export const DEPTH = 10;
const HITS = 100;

function linesOf(folder, ...names) {
  const path = names.map((name) => join(folder, name)).find((each) => fs.existsSync(each));
  if (!path) throw new Error(`${folder} has no ${names.join(' or ')}`);
  const bytes = fs.readFileSync(path);
  return (path.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString().trim().split(/\r?\n/);
}

export function readCollection(folder) {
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
export async function ndcg({ documents, queries }, rank) {
  let sum = 0;
  for (const { text, gains } of queries) {
    const found = [...new Set(await rank(text))].map((position) => gains.get(documents[position]._id) ?? 0);
    sum += discounted(found) / discounted([...gains.values()].sort((a, b) => b - a));
  }
  return sum / queries.length;
}

export const markdownOf = ({ title, text }) => `${title ? `# ${title}\n\n` : ''}${text}\n`;

/** Makes `root` a project with a file for each document. The names say nothing, so paths cannot help the ranking. */
export function writeProject(root, { documents }) {
  fs.writeFileSync(join(root, 'lore.yaml'), 'version: 1\nname: relevance\nsources: [.]\n');
  for (const [at, document] of documents.entries()) fs.writeFileSync(join(root, `zq${at}.md`), markdownOf(document));
}

/** The `rank` of a runtime that answers from such a project. */
export const rankWith = (runtime, mode) => async (query) => {
  const { hits, mode: ran } = await runtime.search({ query, limit: HITS, mode });
  if (ran !== mode) throw new Error(`A ${mode} search fell back to ${ran}`);
  return hits.map(({ locator }) => Number.parseInt(locator.relativePath.slice(2), 10));
};
