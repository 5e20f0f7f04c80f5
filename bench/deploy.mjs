// What a deploy costs, as sent to and counted by real D1 and R2 in wrangler's local mode. No figure here is a time.
import fs from 'node:fs';
import { join } from 'node:path';
import { writeCorpus } from './corpus.mjs';
import { bytesIn, filesIn, lore, report, scratch } from './harness.mjs';

const SLOTS = 3;
const EDITS = 2;

/** Fills each slot, and then gives the dearest of some more deploys, each after `edit(number)`. */
function costOfEdits(root, edit) {
  fs.writeFileSync(join(root, 'lore.yaml'), 'version: 1\nname: bench\nsources: [docs]\n');
  lore(root, 'target', 'add', 'cloudflare', '--local', '--yes');
  const deploys = Array.from({ length: SLOTS + EDITS }, (_, number) => {
    edit(number);
    return JSON.parse(lore(root, 'deploy', '--yes', '--json'));
  });
  const [first] = deploys;
  report('  first: sent', first.usage.bytesSent / 1000, 'KB');
  report('  first: rows written', first.usage.rowsWritten, 'rows', { floor: first.plan.rowsWritten, of: 'the plan' });
  report('  first: API calls', first.usage.apiCalls, 'calls');
  const { databaseBytes } = JSON.parse(lore(root, 'target', 'status', '--json'));
  report('  database, three slots', databaseBytes / 1e6, 'MB', {
    floor: deploys[SLOTS - 1].plan.databaseBytes / 1e6,
    of: 'the plan',
  });
  const most = (measure) => Math.max(...deploys.slice(SLOTS).map(({ usage }) => usage[measure]));
  report('  edit: API calls', most('apiCalls'), 'calls');
  return { kilobytes: most('bytesSent') / 1000, rows: most('rowsWritten') };
}

function editLine(path, share, change) {
  const lines = fs.readFileSync(path, 'utf8').split('\n');
  const at = lines.findIndex((line, index) => index >= lines.length * share && /^\w/.test(line));
  fs.writeFileSync(path, lines.with(at, change(lines[at])).join('\n'));
}

const within = (limit) => ({ floor: limit, of: String(limit), limit: 1 });

const prose = scratch();
writeCorpus(prose, { files: 250 });
const files = filesIn(join(prose, 'docs'));
console.log(`One line of ${(bytesIn(join(prose, 'docs')) / 1e6).toFixed(1)} MB of Markdown, in another file each time`);
const ofLine = costOfEdits(prose, (number) => editLine(files[number * 41], 0.5, (line) => `${line} Edited.`));
report('  edit: sent', ofLine.kilobytes, 'KB', within(50));
report('  edit: rows written', ofLine.rows, 'rows', within(200));

const tabular = scratch();
const table = join(tabular, 'docs', 'orders.csv');
const row = (_, id) => `${id + 1},customer${(id * 7919) % 5000},2026-01-${10 + (id % 19)},${(id * 37) % 1000}.25\n`;
fs.mkdirSync(join(tabular, 'docs'));
fs.writeFileSync(table, `id,customer,day,total\n${Array.from({ length: 100_000 }, row).join('')}`);
console.log('One row of 100,000, at another place each time');
const ofRow = costOfEdits(tabular, (number) => editLine(table, (number + 1) / 7, (line) => line.replace('.25', '.75')));
report('  edit: sent', ofRow.kilobytes, 'KB');
report('  edit: rows written', ofRow.rows, 'rows', within(5000));
