// How time and memory grow with the size of a project and with the length of its history.
// Usage: npm run bench -- scale [SHAPE...]

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { openProject } from '../dist/lorepack.js';
import { writeCorpus } from './corpus.mjs';
import { filesIn, LORE, lore, measured, printMachine, report, scratch, timed } from './harness.mjs';

const SHAPES = {
  base: { files: 2500, kilobytes: 40 },
  'large-files': { files: 2500, kilobytes: 400 },
  'many-files': { files: 25_000, kilobytes: 40 },
  'one-folder': { files: 20_000, kilobytes: 1, folders: 1 },
  history: { files: 250, kilobytes: 40, builds: 1000 },
};

/** How far a time may exceed what it should be, since runs vary by up to a third. */
const LEEWAY = 1.5;
/** Enough for each of the three slots to merge its index several times. */
const SAVES = 150;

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
    const times = [];
    for (let run = 0; run < SAVES; run++) times.push(await timed(1, () => saveAndWait(`watched${run}`)));
    times.sort((a, b) => a - b);
    return { median: times[SAVES >> 1], worst: times.at(-1) };
  } finally {
    dev.kill('SIGINT');
    await once(dev, 'exit');
  }
}

async function addHistory(root, edit, builds) {
  const project = openProject(root);
  for (let build = 0; build < builds; build++) {
    edit(`edition${build}`);
    await project.build();
  }
  project.close();
}

/** The times, in milliseconds, and the peak memory of one shape. Each shape edits a file of the same size. */
async function measure({ builds = 0, ...shape }) {
  const root = scratch();
  writeCorpus(root, shape);
  writeCorpus(join(root, 'edited'), { files: 1, kilobytes: SHAPES.base.kilobytes });
  const [edited] = filesIn(join(root, 'edited'));
  const edit = (word) => fs.appendFileSync(edited, `\nA line about ${word}.\n`);
  const rebuild = (run) => {
    edit(`revision${run}`);
    lore(root, 'build');
  };

  lore(root, 'init');
  const first = measured(root, 'build');
  await addHistory(root, edit, builds);
  const figures = {
    first,
    firstRebuild: await timed(1, () => rebuild('first')),
    rebuild: await timed(7, rebuild),
    unchanged: await timed(5, () => lore(root, 'build'), 0.95),
    search: await timed(7, () => lore(root, 'search', 'revision6')),
    diff: await timed(11, () => lore(root, 'diff')),
    saves: await saveToServed(root, edit),
    rollback: await timed(11, () => lore(root, 'rollback')),
  };
  fs.rmSync(root, { recursive: true });
  return figures;
}

const workOf = ({ files, kilobytes }) => files * kilobytes;

printMachine();
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SHAPES);
let base;
for (const name of new Set(['base', ...names])) {
  const shape = SHAPES[name];
  console.log(
    `\n${name}: ${shape.files} files of ${shape.kilobytes} KB${shape.builds ? `, ${shape.builds} builds` : ''}`,
  );
  const figures = await measure(shape);
  base ??= figures;
  const times = workOf(shape) / workOf(SHAPES.base);
  const inProportion = times > 1 ? { floor: times * base.first.ms, of: 'base, for each byte', limit: LEEWAY } : {};
  report('first build', figures.first.ms, 'ms', inProportion);
  report('peak memory', figures.first.peakMB, 'MB', { floor: 1000, of: '1 GB', limit: 1 });
  report('build that only hashes, worst', figures.unchanged, 'ms', { floor: 4000, of: '4 s', limit: 1 });
  report('rebuild that copies a slot', figures.firstRebuild, 'ms', { floor: figures.first.ms, of: 'the first build' });
  report('one-line rebuild', figures.rebuild, 'ms', { floor: base.rebuild, of: 'base' });
  report('search', figures.search, 'ms', { floor: base.search, of: 'base' });
  const flat = (what, of) => report(what, of(figures), 'ms', { floor: of(base), of: 'base', limit: LEEWAY });
  flat('diff', ({ diff }) => diff);
  flat('rollback', ({ rollback }) => rollback);
  flat('save to served', ({ saves }) => saves.median);
  report('save to served, worst', figures.saves.worst, 'ms', {
    floor: figures.saves.median,
    of: 'its median',
    limit: 10,
  });
}
