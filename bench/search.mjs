// Search and context over HTTP, against a plain FTS5 query for any word, measured in the same run.
// Usage: npm run bench -- search [FILES=2500] [KB_PER_FILE=40]
// The limits are for the default size, about 50,000 chunks.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { writeCorpus } from './corpus.mjs';
import { bareIndex } from './floors.mjs';
import { filesIn, LORE, lore, printMachine, report, scratch, timed } from './harness.mjs';

const WARM_UP = 30;

/** Starts `lore serve` on a free port, and gives a function that posts to it. */
async function serve(root) {
  const server = spawn(process.execPath, [LORE, 'serve', '--port', '0', '--json'], {
    cwd: root,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  process.on('exit', () => server.kill());
  const [announcement] = await once(server.stdout, 'data');
  const { url, error } = JSON.parse(announcement);
  if (error) throw new Error(error.message);
  async function post(path, body) {
    const reply = await fetch(url + path, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
    if (!reply.ok) throw new Error(`${path} answered ${reply.status}: ${await reply.text()}`);
    return reply.json();
  }
  return { post, stop: () => server.kill() && once(server, 'exit') };
}

const [files = 2500, kilobytes = 40] = process.argv.slice(2).map(Number);
const root = scratch();
const questions = writeCorpus(root, { files, kilobytes });
const p95 = (ask) => timed(questions.length, (at) => ask(questions[at]), 0.95);

printMachine();
const { database } = await bareIndex(filesIn(root), join(scratch(), 'bare.sqlite'));
const rank = database.prepare('SELECT rowid FROM sections WHERE sections MATCH ? ORDER BY bm25(sections) LIMIT 100');
const floor = await p95((question) => rank.all(question.split(' ').join(' OR ')));
database.close();
report('floor: plain FTS5 query, p95', floor, 'ms');

lore(root, 'init');
lore(root, 'build');
const of = 'plain FTS5 query';
// Each route gets a server of its own, so that neither finds the other's postings in memory.
for (const [route, field, limit] of [
  ['search', 'query', 0.35],
  ['context', 'task', 0.7],
]) {
  const { post, stop } = await serve(root);
  const ask = (question) => post(`/v1/${route}`, { [field]: question });
  for (const question of questions.slice(0, WARM_UP)) await ask(`${question} warm`);
  report(`${route}, p95`, await p95(ask), 'ms', { floor, of, limit });
  await stop();
}
