import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectWith, REPOSITORY, scratchFolder, writeFiles } from '../support/cli.ts';

const PROGRAM = `
import { LoreError, openProject, type LoreApi } from 'lorepack';
import { createClient, type Locator } from 'lorepack/sdk';

const project = openProject(ROOT);
const { buildId } = await project.build({ message: 'first' });
const apis: LoreApi[] = [project, createClient()];
const { hits, sourceState } = await project.search({ query: 'teapot', filters: { types: ['md'] } });
const locator: Locator | undefined = hits[0]?.locator;
const { rows } = await project.queryTable({ sql: 'SELECT sum(price) FROM prices', build: buildId });
// @ts-expect-error
const refused = await project.search({ limit: 'ten' }).catch((error) => error instanceof LoreError && error.code);
project.close();
console.log(JSON.stringify({ apis: apis.length, sourceState, path: locator?.relativePath, rows, refused }));
`;

test('a program type-checks and runs against the package alone', () => {
  const project = projectWith({ 'a.md': '# Teapot\n', 'prices.csv': 'item,price\nteapot,12\nkettle,30\n' });
  const cwd = scratchFolder();
  for (const name of ['package.json', 'dist']) {
    fs.cpSync(join(REPOSITORY, name), join(cwd, 'node_modules', 'lorepack', name), { recursive: true });
  }
  writeFiles(cwd, { 'main.mts': PROGRAM.replace('ROOT', JSON.stringify(project.root)) });
  const node = (...args) => spawnSync(process.execPath, args, { cwd, encoding: 'utf8', timeout: 50_000 });

  const tsc = join(REPOSITORY, 'node_modules', 'typescript', 'bin', 'tsc');
  expect(node(tsc, '--noEmit', '--strict', '--module', 'nodenext', 'main.mts')).toMatchObject({
    stdout: '',
    status: 0,
  });
  const { status, stdout, stderr } = node('main.mts');
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(JSON.parse(stdout)).toEqual({
    apis: 2,
    sourceState: 'clean',
    path: 'a.md',
    rows: [[42]],
    refused: 'LORE_E_INVALID_ARGUMENT',
  });
});
