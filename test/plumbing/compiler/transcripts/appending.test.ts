import fs from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CacheFiles } from '../../../../objects/store/cache-files.ts';
import { sha256 } from '../../../../objects/store/hash.ts';
import { objectWriter } from '../../../../objects/writer.ts';
import { digestOf, readingOf } from '../../../../plumbing/compiler/reading.ts';
import { compileTranscript } from '../../../../plumbing/compiler/transcripts/compile-transcript.ts';
import { Conversation } from '../../../../plumbing/compiler/transcripts/conversation.ts';
import { TRANSCRIPT_FORMAT } from '../../../../plumbing/compiler/transcripts/format.ts';
import { scratchFolder } from '../../../support/cli.ts';
import { CLAUDE_FILE, CODEX_FILE, fixture, line, readTranscript } from '../../../support/transcripts.ts';

/** A transcript on disk, which is compiled again and again as builds would. */
function growingFile() {
  const folder = scratchFolder();
  const [absolute, cache] = [join(folder, 'a.jsonl'), new CacheFiles(join(folder, 'cache'))];
  fs.writeFileSync(absolute, '');
  let held: string | undefined;
  async function compile({ options = {}, isPlan = false } = {}) {
    const reading = readingOf(TRANSCRIPT_FORMAT, options, false);
    const written = [];
    const writer = objectWriter(sha256, (object) => written.push(object));
    const file = { path: 'a.jsonl', absolute, size: 0, reading, digest: digestOf(reading) };
    const { artifact } = await compileTranscript(file, { writer, cache, held });
    if (!isPlan) held = artifact;
    return { artifact, written };
  }
  return { absolute, cache, compile, append: (bytes) => fs.appendFileSync(absolute, bytes) };
}

const prompts = (count, from = 0) =>
  Array.from({ length: count }, (_, at) => line('user', `Step ${from + at}`)).join('');

const piece = fc.oneof(
  { weight: 6, arbitrary: fc.constantFrom(...(fixture(CLAUDE_FILE) + fixture(CODEX_FILE)).split(/(?<=\n)/)) },
  fc.string({ unit: 'binary' }).map((text) => line('assistant', `Déjà 漢 ${text}`)),
  fc.nat(1500).map((count) => line('assistant', 'A long reply. '.repeat(count))),
  fc.tuple(fc.nat(140), fc.nat()).map(([count, from]) => prompts(count, from)),
  fc.constantFrom('{"type":', '\n', '\r\n', '{"type":"hologram"}\n'),
);
const MISHAPS = ['plan', 'cache lost', 'cache damaged', 'byte changed', 'cut short', 'other options'];
const step = fc.record({
  share: fc.double({ min: 0, max: 1, noNaN: true }),
  mishap: fc.option(fc.constantFrom(...MISHAPS), { freq: 2 }),
});

test('however a transcript grew, and whatever befell it or the cache, it gives the artifact of a cold read', async () => {
  const steps = fc.array(step, { minLength: 3, maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { minLength: 10, maxLength: 40 }), steps, async (pieces, steps) => {
      const { absolute, cache, compile, append } = growingFile();
      const bytes = Buffer.from(pieces.join(''));
      const ends = steps.map((_, at) => Math.floor((bytes.length * (at + steps[at].share)) / steps.length));
      for (const [at, { share, mishap }] of steps.entries()) {
        append(bytes.subarray(ends[at - 1] ?? 0, at === steps.length - 1 ? undefined : ends[at]));
        const now = fs.readFileSync(absolute);
        const somewhere = Math.floor(now.length * share);
        if (mishap === 'cache lost') fs.rmSync(cache.folder, { recursive: true, force: true });
        if (mishap === 'cache damaged') {
          for (const name of fs.globSync('*', { cwd: cache.folder })) fs.truncateSync(join(cache.folder, name), 90);
        }
        if (mishap === 'byte changed')
          fs.writeFileSync(absolute, now.fill('#', somewhere, Math.min(somewhere + 1, now.length)));
        if (mishap === 'cut short') fs.truncateSync(absolute, somewhere);
        const options = mishap === 'other options' ? { toolOutput: true } : {};
        const { artifact } = await compile({ options, isPlan: mishap === 'plan' });
        expect(artifact).toBe((await readTranscript(fs.readFileSync(absolute), options)).id);
      }
    }),
    { numRuns: 20 },
  );
});

test('an append parses and writes only the tail, also after a plan, in a tree of three levels', async () => {
  const { absolute, compile, append } = growingFile();
  append(prompts(12_000));
  const groups = (await compile()).written.length - 2 * 12_000 - 2;
  expect(groups).toBeGreaterThan(129);
  const tail = line('assistant', 'Done.');
  append(tail);
  await compile({ isPlan: true });

  const read = vi.spyOn(Conversation.prototype, 'read');
  onTestFinished(() => read.mockRestore());
  const { artifact, written } = await compile();
  expect(read.mock.calls.map(([bytes]) => bytes.length)).toEqual([tail.length]);
  expect(written.length).toBeLessThan(9);
  expect(artifact).toBe((await readTranscript(fs.readFileSync(absolute))).id);
});

test.each([
  ['a line longer than a block', line('user', [{ type: 'image', source: 'A'.repeat(3 << 20) }]) + prompts(2)],
  ['a turn of more chunks than a node lists', line('user', prompts(5000))],
  ['UTF-16', Buffer.from(`\ufeff${prompts(2)}`, 'utf16le')],
])('%s gives the artifact of a cold read', async (_, content) => {
  const { compile, append } = growingFile();
  append(content);
  expect((await compile()).artifact).toBe((await readTranscript(content)).id);
});
