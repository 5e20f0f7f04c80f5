// Requests and saved edits under `lore dev`, against floors measured in the same run.
// Usage: npm run bench -- serving [FILES=2500] [KB_PER_FILE=40]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createClient } from '../runtime/sdk/sdk.ts';
import { writeCorpus } from './corpus.mjs';
import { bareIndex } from './floors.mjs';
import { filesIn, LORE, nodeStart, printMachine, report, scratch, timed } from './harness.mjs';

const [files = 2500, kilobytes = 40] = process.argv.slice(2).map(Number);
const SMALL_PROJECT = 25;
const SAVES = 11;

async function served(count) {
  const root = scratch();
  const questions = writeCorpus(root, { files: count, kilobytes });
  const sources = filesIn(root);
  const child = spawn(process.execPath, [LORE, 'dev', root, '--port', '0', '--json'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  process.on('exit', () => child.kill());
  const [line] = await once(child.stdout, 'data');
  const stop = () => Promise.all([once(child, 'exit'), child.kill()]);
  return { api: createClient(JSON.parse(line)), questions, sources, stop };
}

async function untilFound(api, word) {
  const deadline = performance.now() + 120_000;
  while (!(await api.search({ query: word })).hits.some(({ text }) => text.includes(word))) {
    if (performance.now() > deadline) throw new Error('A saved edit was never served.');
    await sleep(5);
  }
}

const saveToServed = ({ api, sources }) =>
  timed(SAVES, (run) => {
    fs.appendFileSync(sources[run], `\nA line about saved${run}.\n`);
    return untilFound(api, `saved${run}`);
  });

/** The slowest searches while a tenth of the files are rebuilt. */
async function searchWhileBuilding({ api, sources, questions }) {
  for (const source of sources.slice(0, Math.ceil(sources.length / 10)))
    fs.appendFileSync(source, '\nA line about storm7.\n');
  const times = [];
  const { buildId } = await api.describeBuild();
  for (let latest = buildId; latest === buildId; ) {
    const began = performance.now();
    latest = (await api.search({ query: questions[times.length % questions.length] })).buildId;
    times.push(performance.now() - began);
  }
  return times.sort((a, b) => a - b)[Math.floor(times.length * 0.95)];
}

printMachine();
const start = await nodeStart();
const small = await served(SMALL_PROJECT);
const smallSave = await saveToServed(small);
await small.stop();

const project = await served(files);
const { api, questions } = project;
const { database } = await bareIndex(project.sources, join(scratch(), 'bare.sqlite'));
const rank = database.prepare('SELECT rowid FROM sections WHERE sections MATCH ? ORDER BY bm25(sections) LIMIT 100');
const p95 = (action) => timed(questions.length, (run) => action(questions[run]), 0.95);
const query = await p95((question) => rank.all(question.split(' ').join(' OR ')));
report('floor: Node start', start, 'ms');
report('floor: bare BM25 query, p95', query, 'ms');

await timed(30, (run) => api.search({ query: `${questions[run % questions.length]} warm` }));
const bare = { floor: query, of: 'bare BM25 query' };
report('search, p95', await p95((question) => api.search({ query: question })), 'ms', { ...bare, limit: 0.35 });
report('context, p95', await p95((task) => api.contextForTask({ task })), 'ms', { ...bare, limit: 0.7 });
const quick = { floor: start, of: 'Node start', limit: 4 };
report(`save to served, ${SMALL_PROJECT} files`, smallSave, 'ms', quick);
report(`save to served, ${files} files`, await saveToServed(project), 'ms', quick);
report('search while building, p95', await searchWhileBuilding(project), 'ms', bare);
await project.stop();
