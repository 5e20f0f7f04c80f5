import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { folderWith, scratchFolder } from '../support/cli.ts';

describe.skipIf(process.platform === 'win32')('the cache of bytecode', () => {
  function setUp() {
    const TMPDIR = scratchFolder();
    const { run } = folderWith();
    const folder = join(TMPDIR, `lorepack-code-${process.getuid()}`);
    const version = () => expect(run(['--version'], { env: { TMPDIR } }).stdout).toBe(`${manifest.version}\n`);
    return { folder, version };
  }

  test('is made again when damaged', () => {
    const { folder, version } = setUp();
    version();
    const [file] = fs.readdirSync(folder).map((name) => join(folder, name));
    const damaged = fs.readFileSync(file).fill(0xa5, 2000, 50_000);
    fs.writeFileSync(file, damaged);
    version();
    expect(fs.readFileSync(file).subarray(2000, 50_000).equals(damaged.subarray(2000, 50_000))).toBe(false);
  });

  test('is not kept where another user could write', () => {
    const { folder, version } = setUp();
    fs.mkdirSync(folder);
    fs.chmodSync(folder, 0o777);
    version();
    expect(fs.readdirSync(folder)).toEqual([]);
  });
});
