import { hash } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { FileHasher } from '../../../plumbing/compiler/hashing/file-hasher.ts';
import { scratchFolder } from '../../support/cli.ts';

function filesOf(contents) {
  const folder = scratchFolder();
  return contents.map((content, index) => {
    const absolute = join(folder, `é ${index}.md`);
    fs.writeFileSync(absolute, content);
    return { absolute, size: content.length, expected: hash('sha256', content) };
  });
}

/** Resolves once the threads have been through every file, after which this thread can open none. */
async function hashedByThreads(files) {
  const hasher = await FileHasher.start(files, 1);
  onTestFinished(() => hasher.stop());
  const opening = vi.spyOn(fs, 'openSync').mockImplementation(() => {
    throw new Error('Left to the main thread');
  });
  onTestFinished(() => opening.mockRestore());
  await vi.waitFor(() => hasher.hashOf(files[0]), { timeout: 30_000 });
  return hasher;
}

test('other threads give the hash of files of any size', async () => {
  const files = filesOf([0, 1, 2 ** 20 - 1, 2 ** 20, 3 * 2 ** 20 + 5].map((size) => Buffer.alloc(size, `${size} `)));
  const hasher = await hashedByThreads(files);
  expect(files.map((file) => hasher.hashOf(file))).toEqual(files.map(({ expected }) => expected));
});

test('a file that another thread cannot read is left to the main one, which learns the cause', async () => {
  const files = filesOf(['first', 'gone', 'last']);
  fs.rmSync(files[1].absolute);
  const hasher = await hashedByThreads(files);
  expect(() => hasher.hashOf(files[1])).toThrow('Left to the main thread');
  expect(hasher.hashOf(files[2])).toBe(files[2].expected);
});

test('the command ships the script of the threads', () => {
  expect(fs.existsSync(join(import.meta.dirname, '../../../dist/hash-worker.js'))).toBe(true);
});
