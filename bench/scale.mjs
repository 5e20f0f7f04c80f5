// How time and memory grow with the size of a project and with the length of its history.
// Usage: npm run bench -- scale [SHAPE...]

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { openProject } from '../dist/lorepack.js';
import { writeCorpus } from './corpus.mjs';
import { filesIn, LORE, lore, measured, nodeStart, printMachine, report, scratch, timed } from './harness.mjs';

const SHAPES = {
  base: { files: 2500, kilobytes: 40 },
  'large-files': { files: 2500, kilobytes: 400 },
  'many-files': { files: 25_000, kilobytes: 40 },
  'one-folder': { files: 20_000, kilobytes: 1, folders: 1 },
  history: { files: 250, kilobytes: 40, builds: 1000 },
};

async function saveToServed(root, edit) {
  const dev = spawn(process.execPath, [LORE, 'dev'], { cwd: root, stdio: 'ignore' });
  async function served(word) {
    for (const deadline = Date.now() + 120_000; Date.now() < deadline; await sleep(10)) {
      try {
        const { url } = JSON.parse(fs.readFileSync(join(root, '.lore', 'dev.json'), 'utf8'));
        const reply = await fetch(`${url}/v1/search`, { method: 'POST', body: JSON.stringify({ query: word }) });
        if ((await reply.json()).hits.some(({ text }) => text.includes(word))) return;
      } catch {
        // It is still starting.
      }
    }
    throw new Error('A saved edit was never served');
  }
  const saveAndWait = (word) => {
    edit(word);
    return served(word);
  };
  try {
    await saveAndWait('warm');
    return await timed(7, (run) => saveAndWait(`watched${run}`));
  } finally {
    dev.kill('SIGINT');
    await once(dev, 'exit');
  }
}

async function measure(name, { builds = 0, ...shape }, start) {
  const root = scratch();
  writeCorpus(root, shape);
  const edited = filesIn(root)[7];
  const edit = (word) => fs.appendFileSync(edited, `\nA line about ${word}.\n`);
  const starts = { floor: start, of: 'Node start' };
  console.log(`\n${name}: ${shape.files} files of ${shape.kilobytes} KB${builds ? `, ${builds} builds` : ''}`);

  lore(root, 'init');
  const first = measured(root, 'build');
  report('first build', first.ms, 'ms', { floor: (shape.files * shape.kilobytes) / 1000, of: 'megabytes' });
  report('peak memory', first.peakMB, 'MB', { floor: 1000, of: '1 GB', limit: 1 });
  const project = openProject(root);
  for (let build = 0; build < builds; build++) {
    edit(`edition${build}`);
    await project.build();
  }
  project.close();

  const rebuild = (run) => {
    edit(`revision${run}`);
    lore(root, 'build');
  };
  report('one-line rebuild, hashing all', await timed(5, rebuild), 'ms', starts);
  report('search', await timed(5, () => lore(root, 'search', 'revision4')), 'ms', starts);
  report('diff', await timed(5, () => lore(root, 'diff')), 'ms', starts);
  report('save to served', await saveToServed(root, edit), 'ms', starts);
  report('rollback', await timed(5, () => lore(root, 'rollback')), 'ms', starts);
  fs.rmSync(root, { recursive: true });
}

printMachine();
const start = await nodeStart();
report('floor: Node start', start, 'ms');
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SHAPES)) {
  await measure(name, SHAPES[name], start);
}
