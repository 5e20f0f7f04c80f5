// Builds a large CSV file and a large workbook, and compares each with a library that only reads it.
// Usage: npm run bench -- tables [csv|xlsx] [ROWS]
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import ExcelJS from 'exceljs';

const ROOT = dirname(import.meta.dirname);
const FORMAT = process.argv.slice(2).find((argument) => /^(csv|xlsx)$/.test(argument));
const ROWS = Number(process.argv.slice(2).find((argument) => /^\d+$/.test(argument)) ?? 500_000);
const HEADER = ['id', 'reference', 'customer', 'city', 'status', 'ordered', 'quantity', 'total', 'paid', 'note'];
const SYLLABLES = 'an be cor da el fi gor ha is jo ka lin mo nu or pe qui ra so tu'.split(' ');
const NOTES = ['', 'leave at the door', 'call first, then deliver', 'gift wrap', 'fragile', ''];

/** The same rows in every run: one unique text in each, 8,000 surnames, and numbers with no pattern. */
function* rows() {
  let seed = 1;
  const below = (limit) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * limit);
  };
  const word = (length) => Array.from({ length }, () => SYLLABLES[below(SYLLABLES.length)]).join('');
  for (let id = 1; id <= ROWS; id++) {
    const status = ['open', 'packed', 'shipped', 'returned'][below(4)];
    const ordered = new Date(Date.UTC(2024, 0, 1 + below(900)));
    const amounts = [1 + below(20), below(500_000) / 100, below(2) === 1];
    yield [id, `ORD-${1_000_000 + id}`, `${word(2)} ${word(3)}`, word(2), status, ordered, ...amounts, NOTES[below(6)]];
  }
}

function csvLine(row) {
  const field = (cell) => (cell instanceof Date ? cell.toISOString().slice(0, 10) : String(cell));
  return `${row.map((cell) => (field(cell).includes(',') ? `"${cell}"` : field(cell))).join(',')}\n`;
}

async function writeWorkbook(filename) {
  const workbook = new ExcelJS.stream.xlsx.WorkbookWriter({ filename, useSharedStrings: true, useStyles: true });
  const sheet = workbook.addWorksheet('Orders');
  sheet.addRow(HEADER).commit();
  for (const row of rows()) {
    sheet.addRow(row).commit();
    if (row[0] % 5000 === 0) await new Promise(setImmediate);
  }
  await workbook.commit();
}

const REPORT = `import { isMainThread } from 'node:worker_threads';
  if (isMainThread) process.on('exit', () => console.error('\\n' + JSON.stringify(process.resourceUsage())));`;

/** Runs Node to its end. Memory is the peak of the process with all its threads. */
function measure(args, cwd = ROOT) {
  const start = performance.now();
  const preload = `--import=data:text/javascript,${encodeURIComponent(REPORT)}`;
  const run = spawnSync(process.execPath, [preload, ...args], { cwd, encoding: 'utf8' });
  const seconds = (performance.now() - start) / 1000;
  if (run.status !== 0) throw new Error(`${args.join(' ')} failed:\n${run.stdout}${run.stderr}`);
  const usage = JSON.parse(run.stderr.trim().split('\n').at(-1));
  const cpu = (usage.userCPUTime + usage.systemCPUTime) / 1e6;
  return { seconds, cpu, megabytes: (usage.maxRSS * 1024) / 1e6, stdout: run.stdout };
}

const READERS = {
  csv: `const parser = fs.createReadStream(process.argv[1]).pipe(require('csv-parse').parse());
    (async () => { for await (const record of parser); })();`,
  xlsx: `const sheets = new (require('exceljs').stream.xlsx.WorkbookReader)(process.argv[1], { styles: 'cache' });
    (async () => { for await (const sheet of sheets) for await (const row of sheet); })();`,
};

const lore = (project, ...args) => measure([join(ROOT, 'dist', 'lore.cjs'), '--json', ...args], project);

function show(name, { seconds, cpu, megabytes }) {
  console.log(`${name.padEnd(44)}${seconds.toFixed(2)} s, ${cpu.toFixed(2)} s of CPU, ${megabytes.toFixed(0)} MB`);
}

function check(name, value, most) {
  console.log(`${name.padEnd(44)}${value.toFixed(2)}, at most ${most}${value <= most ? '' : '  MISSED'}`);
  if (!(value <= most)) process.exitCode = 1;
}

/** Of the store, without its caches. */
function storedBytes(project) {
  const entries = fs
    .readdirSync(join(project, '.lore'), { recursive: true })
    .filter((path) => !path.startsWith('cache'));
  const files = entries.map((path) => fs.statSync(join(project, '.lore', path))).filter((stats) => stats.isFile());
  return files.reduce((sum, { size }) => sum + size, 0);
}

function compareWithReader(project, format, library, mostRatio) {
  const reading = measure(['-e', READERS[format], join(project, `orders.${format}`)]);
  const build = lore(project, 'build');
  const query = lore(project, 'query', 'SELECT count(*), sum(total) FROM orders');
  if (JSON.parse(query.stdout).rows[0][0] !== ROWS) throw new Error(`Rows were lost: ${query.stdout}`);
  show(`${library} reads it`, reading);
  show('lore build', build);
  show('lore query, a sum over all rows', query);
  show('lore search, for one reference', lore(project, 'search', `ORD-${1_000_000 + ROWS - 7}`));
  check(`build / ${library}`, build.seconds / reading.seconds, mostRatio);
  check('memory of the build, MB', build.megabytes, 600);
}

function measureEdits(project, lines) {
  for (const note of ['one', 'two', 'three']) {
    fs.writeFileSync(join(project, 'note.md'), `# Note\n\n${note}\n`);
    const build = lore(project, 'build');
    show(`lore build, another file edited (${note})`, build);
    check('files parsed', JSON.parse(build.stdout).parsed, 1);
  }
  const before = storedBytes(project);
  const inserted = csvLine([0, 'ORD-0', 'new row', 'anbe', 'open', new Date(0), 1, 1.5, true, '']);
  fs.writeFileSync(join(project, 'orders.csv'), lines.toSpliced(ROWS / 2, 0, inserted).join(''));
  show('lore build, one row inserted', lore(project, 'build'));
  show('lore diff', lore(project, 'diff'));
  check('objects added by that row, KB', (storedBytes(project) - before) / 1000, 200);
}

for (const format of FORMAT ? [FORMAT] : ['csv', 'xlsx']) {
  const project = fs.mkdtempSync(join(tmpdir(), 'lore-bench-'));
  try {
    console.log(`\n${format.toUpperCase()}, ${ROWS} rows by ${HEADER.length} columns`);
    fs.writeFileSync(join(project, 'lore.yaml'), 'version: 1\nname: bench\nsources: [.]\n');
    if (format === 'xlsx') {
      await writeWorkbook(join(project, 'orders.xlsx'));
      compareWithReader(project, format, 'streaming exceljs', 1);
    } else {
      const lines = [csvLine(HEADER), ...rows().map(csvLine)];
      fs.writeFileSync(join(project, 'orders.csv'), lines.join(''));
      compareWithReader(project, format, 'csv-parse', 3);
      measureEdits(project, lines);
    }
  } finally {
    fs.rmSync(project, { recursive: true, force: true });
  }
}
