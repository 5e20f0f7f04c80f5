import { spawnSync } from 'node:child_process';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { REPOSITORY } from '../support/cli.ts';

/** Fuzzes a parser that does `fault` on one input, in a process that the watchdog may end. */
function fuzzed(fault, caps) {
  const script = `
    import * as fc from 'fast-check';
    import { fuzz } from './test/support/fuzz.ts';
    const kept = [];
    const parse = async (input) => { if (input === 'bomb') { ${fault} } };
    await fuzz(fc.asyncProperty(fc.constant('bomb'), parse), 1, ${JSON.stringify(caps)});`;
  const env = { ...process.env, LORE_FUZZ_RUNS: '1' };
  return spawnSync(process.execPath, ['--input-type=module', '-e', script], { cwd: REPOSITORY, env, encoding: 'utf8' });
}

const MEMORY = [{ megabytes: 32 }, '32 MiB'];

test.each([
  ['fills the heap for ever', 'for (;;) kept.push(new Array(1e4).fill(0.5));', ...MEMORY],
  ['fills buffers for ever', 'for (;;) kept.push(Buffer.alloc(1e6, 1));', ...MEMORY],
  ['allocates a stated length and never writes to it', 'kept.push(Buffer.alloc(1e9));', ...MEMORY],
  ['never yields', 'for (;;);', { cpuSeconds: 0.1 }, '0.1 s'],
  ['never settles', 'await new Promise(() => {});', { idleSeconds: 0.1 }, '0.1 s by the clock'],
])('a case that %s fails, and its input is named', (_, fault, caps, excess) => {
  const { status, stderr } = fuzzed(fault, caps);
  expect(stderr).toContain(`A case took over ${excess}`);
  expect(stderr).toContain('["bomb"]');
  expect(status).not.toBe(0);
});

test('a case within the caps passes', () => {
  expect(fuzzed('kept.push(Buffer.alloc(1e6, 1));', { megabytes: 32 })).toMatchObject({ status: 0, stderr: '' });
});

test('a property that names no seed draws the same cases each time', async () => {
  expect(await fc.sample(fc.nat())).toEqual(await fc.sample(fc.nat()));
});
