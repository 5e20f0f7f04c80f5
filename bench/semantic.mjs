// Times the exact scan, and with folders of judged collections scores each mode of search with the default model.
// Usage: npm run bench -- semantic [--keep FOLDER] [COLLECTION[:N]...]
// With :N, only the judged documents and every Nth of the others are used. --keep leaves the projects and their
// vectors in a folder, so that a second run embeds nothing.
import fs from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { Repository } from '../plumbing/repository.ts';
import { activeBuild } from '../plumbing/revisions.ts';
import { fuse } from '../runtime/semantic/fusion.ts';
import { VectorMatrix } from '../runtime/semantic/matrix.ts';
import { DEPTH, ndcg, rankWith, readCollection, writeProject } from './collections.mjs';
import { lore, printMachine, report, scratch, timed } from './harness.mjs';

const DIMENSIONS = 384;
const MODES = ['lexical', 'semantic', 'hybrid'];

const randomVectors = (count) => crypto.getRandomValues(new Int8Array(count * DIMENSIONS));

/** Scanning, and choosing the nearest passages. */
async function timeScan(passages, windows) {
  const all = Array.from({ length: passages }, (_, passage) => passage);
  const matrix = new VectorMatrix(
    all.map(() => randomVectors(windows)),
    DIMENSIONS,
  );
  const scan = () => fuse({ mode: 'semantic', similarities: matrix.similarities(randomVectors(1)) }, all, 0);
  report(`scan ${passages} x ${windows}, p95`, await timed(60, scan, 0.95), 'ms');
  report(`matrix ${passages} x ${windows}`, matrix.bytes / 2 ** 20, 'MiB', { floor: 50, of: 'its bound', limit: 1 });
}

function thinned({ documents, queries }, step) {
  const judged = new Set(queries.flatMap(({ gains }) => [...gains.keys()]));
  return { documents: documents.filter(({ _id }, at) => judged.has(_id) || at % step === 0), queries };
}

async function scoreModes(collection, root) {
  for (const name of fs.existsSync(root) ? fs.globSync('zq*.md', { cwd: root }) : []) fs.rmSync(join(root, name));
  fs.mkdirSync(root, { recursive: true });
  writeProject(root, collection);
  lore(root, 'build');
  lore(root, 'enhance', 'semantic', '--yes');
  const repository = new Repository(root);
  try {
    const runtime = await repository.runtime(activeBuild(repository.store), 'clean');
    const scores = [];
    for (const mode of MODES) scores.push(await ndcg(collection, rankWith(runtime, mode)));
    return scores;
  } finally {
    repository.close();
  }
}

const printScores = (name, scores) =>
  console.log(`${name}: nDCG@${DEPTH} ${MODES.map((mode, at) => `${mode} ${scores[at].toFixed(3)}`).join(', ')}`);

const { values, positionals } = parseArgs({ options: { keep: { type: 'string' } }, allowPositionals: true });
const fromCaller = (path) => resolve(process.env.INIT_CWD ?? '.', path);

if (positionals.length === 0) {
  printMachine();
  await timeScan(25_000, 1);
  await timeScan(50_000, 5);
  await timeScan(135_000, 1);
} else {
  const parent = values.keep ? fromCaller(values.keep) : scratch();
  const all = [];
  for (const argument of positionals) {
    const [, folder, step = 1] = /^(.*?)(?::(\d+))?$/.exec(argument);
    const collection = thinned(readCollection(fromCaller(folder)), Number(step));
    all.push(await scoreModes(collection, join(parent, basename(folder))));
    printScores(`${basename(folder)} (${collection.documents.length} documents)`, all.at(-1));
  }
  printScores(
    'mean',
    MODES.map((_, at) => all.reduce((sum, scores) => sum + scores[at], 0) / all.length),
  );
}
