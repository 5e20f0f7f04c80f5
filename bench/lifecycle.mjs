// Build, rebuild, search, diff and rollback, against floors measured in the same run, and beside git and qmd.
// Usage: npm run bench -- lifecycle [FILES=2500] [KB_PER_FILE=40]
// qmd is measured if it is on PATH, or if QMD names its command.
import fs from 'node:fs';
import { join } from 'node:path';
import { writeCorpus } from './corpus.mjs';
import { bareIndex, hashAll } from './floors.mjs';
import { bytesIn, filesIn, lore, measured, nodeStart, printMachine, report, scratch, timed } from './harness.mjs';
import { measurePeers } from './peers.mjs';

const [files = 2500, kilobytes = 40] = process.argv.slice(2).map(Number);
const root = scratch();
const questions = writeCorpus(root, { files, kilobytes });
const sources = filesIn(root);
const sourceMB = bytesIn(root) / 1e6;
const objectBytes = () => bytesIn(join(root, '.lore', 'objects'));

printMachine();
const start = await nodeStart();
const hashing = await hashAll(sources);
const index = (await bareIndex(sources, join(scratch(), 'bare.sqlite'))).ms;
report('floor: Node start', start, 'ms');
report('floor: hash all', hashing, 'ms');
report('floor: bare FTS5 insert', index, 'ms');

lore(root, 'init');
const first = measured(root, 'build');
report('first build', first.ms, 'ms', { floor: index, of: 'bare FTS5 insert', limit: 2 });
report('first build, peak memory', first.peakMB, 'MB', { floor: 600, of: '600 MB', limit: 1 });
report('objects', objectBytes() / 1e6, 'MB', { floor: sourceMB, of: 'the sources', limit: 0.75 });

const before = objectBytes();
const rebuild = await timed(7, (run) => {
  fs.appendFileSync(sources[7], `\nA line about revision${run}.\n`);
  lore(root, 'build');
});
report('one-line rebuild', rebuild, 'ms', { floor: start + hashing, of: '(Node start + hash all)', limit: 3 });
const editedKB = fs.statSync(sources[7]).size / 1e3;
report('objects per edit', (objectBytes() - before) / 7e3, 'KB', {
  floor: editedKB,
  of: 'the edited file',
  limit: 0.5,
});
report('all of .lore', bytesIn(join(root, '.lore')) / 1e6, 'MB', { floor: sourceMB, of: 'the sources', limit: 3.6 });

const starts = (limit) => ({ floor: start, of: 'Node start', limit });
report('search', await timed(7, (run) => lore(root, 'search', questions[run])), 'ms', starts(3.5));
report('diff', await timed(5, () => lore(root, 'diff')), 'ms', starts(2.5));
report('rollback', await timed(5, () => lore(root, 'rollback')), 'ms', starts(3));

await measurePeers(join(root, 'docs'), questions);
