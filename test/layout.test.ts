import fs from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { expect, test } from 'vitest';
import { REPOSITORY } from './support/cli.ts';

const LAYERS = ['objects', 'runtime', 'targets', 'plumbing', 'porcelain'];
const posix = (path) => relative(REPOSITORY, path).split(sep).join('/');

const imports = LAYERS.flatMap((layer) => fs.globSync(`${layer}/**/*.{ts,tsx}`, { cwd: REPOSITORY })).flatMap(
  (name) => {
    const file = join(REPOSITORY, name);
    const found = fs.readFileSync(file, 'utf8').matchAll(/(?:\bfrom |\bimport\(|^import )\s*'([^']+)'/gm);
    return [...found].map(([, target]) => ({
      from: posix(file),
      to: target.startsWith('.') ? posix(join(dirname(file), target)) : target,
    }));
  },
);

const layerOf = (path) => LAYERS.indexOf(path.split('/')[0]);

test('each folder imports only from those above it', () => {
  expect(imports.filter(({ from, to }) => layerOf(to) < layerOf(from)).length).toBeGreaterThan(100);
  expect(imports.filter(({ from, to }) => layerOf(to) > layerOf(from))).toEqual([]);
});

test('objects and the runtime use nothing of Node', () => {
  const portable = imports.filter(({ from }) => /^(objects\/(?!store\/)|runtime\/)/.test(from));
  expect(portable.filter(({ to }) => /^(node:|objects\/store\/)/.test(to))).toEqual([]);
});

test('porcelain opens no pack', () => {
  expect(imports.filter(({ from, to }) => layerOf(from) === 4 && /^objects\/store\/(pack|repack)/.test(to))).toEqual(
    [],
  );
});

test('the entry file loads nothing before it has checked the version of Node', () => {
  const statically = (path) => fs.readFileSync(join(REPOSITORY, path), 'utf8').match(/^import .*/gm) ?? [];
  expect(statically('porcelain/lore.ts')).toEqual(["import { unsupportedNode } from './shell/node-version.ts';"]);
  expect(statically('porcelain/shell/node-version.ts')).toEqual([]);
});

test('no named export of a CommonJS library is imported lazily, which a split bundle would lose', () => {
  const files = fs.globSync(`{${LAYERS}}/**/*.ts`, { cwd: REPOSITORY });
  const lines = files.flatMap((file) => fs.readFileSync(join(REPOSITORY, file), 'utf8').split('\n'));
  const lazy = lines.filter((line) => /\bimport\('(?!\.|node:|pdfjs-dist)/.test(line));
  expect(lazy.filter((line) => !line.includes('{ default: '))).toEqual([]);
});

test('no export can be assigned to, since the bundled command copies what it imports', () => {
  const files = fs.globSync(`{${LAYERS}}/**/*.ts`, { cwd: REPOSITORY });
  expect(files.filter((file) => /^export (let|var) /m.test(fs.readFileSync(join(REPOSITORY, file), 'utf8')))).toEqual(
    [],
  );
});
