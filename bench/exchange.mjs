// Packs, unpacks, pushes and pulls a Markdown project, against building it and rolling it back.
// Usage: npm run bench -- exchange [FILES]
import fs from 'node:fs';
import { join } from 'node:path';
import { writeCorpus } from './corpus.mjs';
import { bytesIn, filesIn, lore, measured, printMachine, report, scratch, timed } from './harness.mjs';

const MEMORY = { floor: 600, of: '600 MB', limit: 1 };
const EDITS = 5;

const work = scratch();
const [author, reader, remote] = ['author', 'reader', 'remote'].map((name) => join(work, name));
const [full, thin] = ['full', 'thin'].map((name) => join(work, `${name}.lorepack`));
const questions = writeCorpus(author, { files: Number(process.argv[2] ?? 2500) });
const [edited] = filesIn(author);
const sources = { floor: bytesIn(author) / 1e6, of: 'sources' };
fs.mkdirSync(reader);
printMachine();

lore(author, 'init');
const build = measured(author, 'build');
const pack = measured(author, 'pack', '--output', full);
const unpack = measured(reader, 'unpack', full);
report('build', build.ms, 'ms');
report('pack', pack.ms, 'ms', { floor: build.ms, of: 'build' });
report('unpack', unpack.ms, 'ms', { floor: build.ms, of: 'build', limit: 1 });
report('full archive', fs.statSync(full).size / 1e6, 'MB', { ...sources, limit: 0.75 });
report('pack memory', pack.peakMB, 'MB', MEMORY);
report('unpack memory', unpack.peakMB, 'MB', MEMORY);

for (const question of questions.slice(0, 10)) {
  const [here, there] = [author, reader].map((folder) => {
    const { buildId, hits } = JSON.parse(lore(folder, 'search', question, '--json'));
    return JSON.stringify([buildId, hits]);
  });
  if (here !== there) throw new Error(`The unpacked build answers "${question}" differently`);
}

report('first push', measured(author, 'push', remote).ms, 'ms', { floor: build.ms, of: 'build' });
const pulls = [];
for (let edit = 0; edit < EDITS; edit++) {
  fs.appendFileSync(edited, `\nEdit number ${edit}.\n`);
  lore(author, 'build');
  lore(author, 'push', remote);
  pulls.push(await timed(1, () => lore(reader, 'pull', remote)));
}
lore(author, 'pack', '--since', 'active~1', '--output', thin);
report('thin archive', fs.statSync(thin).size / 1e3, 'KB', { floor: 30, of: '30 KB', limit: 1 });
const rollback = await timed(EDITS, () => lore(reader, 'rollback'));
report('pull of one edit', pulls.sort((a, b) => a - b)[EDITS >> 1], 'ms', {
  floor: rollback,
  of: 'rollback',
  limit: 2,
});
