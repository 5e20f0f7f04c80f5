import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DEFAULT_PROFILE } from '../../../../targets/local/semantic/profiles.ts';
import { VectorCache, vectorFolder } from '../../../../targets/local/semantic/vector-cache.ts';
import { scratchFolder } from '../../../support/cli.ts';

const ENTRIES = new Map([
  ['one', Int8Array.of(-127, 11, 22, 33, 44, 55)],
  ['two', Int8Array.of(1, 2, 3, 4, 5, 6)],
]);

function filled() {
  const folder = scratchFolder();
  const open = (profile = DEFAULT_PROFILE) => new VectorCache(folder, profile);
  open().write(ENTRIES);
  return { open, file: join(vectorFolder(folder), fs.readdirSync(vectorFolder(folder))[0]) };
}

test('vectors are found under their own profile only', () => {
  const { open } = filled();
  expect(open().read(['one', 'two', 'three'])).toEqual(ENTRIES);
  expect(open({ ...DEFAULT_PROFILE, pooling: 'cls' }).read(['one']).size).toBe(0);
});

test('a damaged vector is absent, and a damaged file is made again', () => {
  const { open, file } = filled();
  const bytes = fs.readFileSync(file);
  bytes[bytes.indexOf(Buffer.of(11, 22, 33, 44, 55))] ^= 1;
  fs.writeFileSync(file, bytes);
  expect([...open().read(['one', 'two']).keys()]).toEqual(['two']);

  fs.writeFileSync(file, 'rubbish'.repeat(1000));
  expect(open().read(['two']).size).toBe(0);
  open().write(ENTRIES);
  expect(open().read(['one', 'two'])).toEqual(ENTRIES);
});

test('what cannot be written is kept in memory', () => {
  const folder = scratchFolder();
  fs.writeFileSync(vectorFolder(folder), 'in the way');
  const cache = new VectorCache(folder, DEFAULT_PROFILE);
  cache.write(ENTRIES);
  expect(cache.read(['one', 'two'])).toEqual(ENTRIES);
});
