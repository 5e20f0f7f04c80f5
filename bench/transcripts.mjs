// Appends a turn to a large transcript, and compares that build's time, bytes and ID with those of a cold one.
// Usage: npm run bench -- transcripts [megabytes, by default 50]
import fs from 'node:fs';
import { join } from 'node:path';
import { bytesIn, lore, measured, nodeStart, printMachine, report, scratch, timed } from './harness.mjs';

const bytes = Number(process.argv.find((argument) => /^\d+$/.test(argument)) ?? 50) * 1e6;
const root = scratch();
const transcript = join(scratch(), 'long.jsonl');

let seed = 1;
function random() {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}
const word = () => (Math.floor(20_000 ** random()) * 7919).toString(36);
const words = (count) => Array.from({ length: count }, word).join(' ');

let records = 0;
function line(role, content) {
  const timestamp = new Date(Date.UTC(2026, 0, 1) + records++ * 20_000).toISOString();
  return `${JSON.stringify({ type: role, uuid: `u${records}`, cwd: '/work/shop', timestamp, message: { role, content } })}\n`;
}

/** A prompt, a file read and a reply. Tool output is about half of the bytes. */
const exchange = () =>
  line('user', words(40)) +
  line('assistant', [{ type: 'tool_use', name: 'Read', input: { file_path: `/work/shop/src/${word()}.ts` } }]) +
  line('user', [{ type: 'tool_result', content: words(500) }]) +
  line('assistant', [{ type: 'text', text: `${words(150)}\n\n${words(150)}` }]);

fs.writeFileSync(transcript, '');
while (fs.statSync(transcript).size < bytes)
  fs.appendFileSync(transcript, Array.from({ length: 50 }, exchange).join(''));
const source = { id: 'chats', kind: 'transcripts', root: join(transcript, '..') };
fs.writeFileSync(join(root, 'lore.yaml'), `version: 1\nname: bench\nsources: [${JSON.stringify(source)}]\n`);

const stored = () => bytesIn(join(root, '.lore', 'objects'));
const activeId = () => lore(root, 'rev-parse', 'active');
function appendAndBuild() {
  fs.appendFileSync(transcript, line('user', words(40)));
  lore(root, 'build');
}

const cold = measured(root, 'build');
const storedCold = stored();
appendAndBuild();
const storedForOne = stored() - storedCold;
const append = await timed(5, appendAndBuild);
const search = await timed(5, () => lore(root, 'search', word(), '--role', 'assistant', '--touched', 'src'));
const warmId = activeId();
fs.rmSync(join(root, '.lore'), { recursive: true });
lore(root, 'build');
if (activeId() !== warmId) throw new Error('The appends gave another build than a cold run');

printMachine();
console.log(`${(fs.statSync(transcript).size / 1e6).toFixed(1)} MB in ${records} lines`);
report('cold build', cold.ms, 'ms');
report('its peak memory', cold.peakMB, 'MB');
report('its objects', storedCold / 1e3, 'kB');
report('append a turn and build', append, 'ms', { floor: cold.ms, of: 'cold', limit: 0.35 });
report('its objects', storedForOne / 1e3, 'kB', { floor: storedCold / 1e3, of: 'cold', limit: 0.01 });
report('lore search, with filters', search, 'ms', { floor: await nodeStart(), of: 'start' });
