// Times `lore context` and `lore check` on 21,000 files and 300 notes, against Node's start and ripgrep's scan.
// Usage: npm run bench -- notes. It needs `rg` on the path.
import { LORE, lore, nodeStart, printMachine, report, run, scratch, timed } from './harness.mjs';
import { writeRepository } from './notes-repository.mjs';

const root = scratch();
const file = writeRepository(root);

// These also warm the caches of the file system and of Node.
const kinds = JSON.parse(lore(root, 'context', file, '--json')).notes.flatMap(({ reasons }) =>
  reasons.map(({ kind }) => kind),
);
if (new Set(kinds).size !== 5) throw new Error(`Notes reach ${file} only by ${kinds}`);
const { notes, files, citations } = JSON.parse(lore(root, 'check', '--json'));

printMachine();
console.log(`${files} files, ${notes} notes, ${citations} citations`);
const start = await nodeStart();
const scan = await timed(7, () => run(root, 'rg', ['--line-number', 'lore:', '.']));
const allowance = { floor: 3 * scan + start, of: '(3 x ripgrep + start)' };
const withoutRipgrep = () => run(root, process.execPath, [LORE, 'check'], { env: { ...process.env, PATH: '' } });

report("Node's start", start, 'ms');
report("ripgrep's scan", scan, 'ms');
report('lore context', await timed(11, () => lore(root, 'context', file)), 'ms', {
  floor: start,
  of: 'start',
  limit: 3,
});
report('lore check', await timed(7, () => lore(root, 'check')), 'ms', { ...allowance, limit: 1 });
report('lore check, without ripgrep', await timed(3, withoutRipgrep), 'ms', allowance);
