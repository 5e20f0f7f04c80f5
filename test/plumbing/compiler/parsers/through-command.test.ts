import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { MINIMAL_CONFIG, projectWith, REPOSITORY, scratchFolder } from '../../../support/cli.ts';
import { drawn, endlessPdf, pdfOf } from '../../../support/pdf-files.ts';

const FIXTURES = join(REPOSITORY, 'fixtures', 'documents');
const fixtures = (names) => Object.fromEntries(names.map((name) => [name, fs.readFileSync(join(FIXTURES, name))]));
const limited = (limit) => `${MINIMAL_CONFIG}limits: { ${limit} }\n`;

test('a copy of the package with no node_modules makes the golden artifacts, in any locale', () => {
  const installed = scratchFolder();
  for (const name of ['dist', 'package.json']) {
    fs.cpSync(join(REPOSITORY, name), join(installed, name), { recursive: true });
  }
  const golden = fs
    .readdirSync(join(FIXTURES, 'expected'))
    .map((file) => [file.replace(/\.json$/, ''), JSON.parse(fs.readFileSync(join(FIXTURES, 'expected', file))).id])
    .filter(([, id]) => id);
  const project = projectWith(fixtures(golden.map(([name]) => name)));
  const env = { ...project.env, LC_ALL: 'tr_TR.UTF-8', TZ: 'Pacific/Kiritimati' };
  execFileSync(process.execPath, [join(installed, 'dist', 'lore.cjs'), 'build'], { cwd: project.root, env });

  const tree = project.lore('ls-tree', 'active');
  expect(golden.length).toBeGreaterThan(10);
  for (const [name, id] of golden) expect(tree).toContain(`${id}\t${name}`);
  expect(project.json('search', '点火').hits[0].locator).toMatchObject({ page: 1 });
});

test('every damaged file is named in one run, and the rest can be built', () => {
  const project = projectWith({
    ...fixtures(['cut-short.docx', 'locked.pdf', 'handbook.md']),
    'deep.html': '<div>'.repeat(10_000),
    'error.pdf': 'Not found',
  });
  const { status, message } = project.failure('build');
  expect(status).toBe(2);
  for (const line of [/cut-short\.docx.*cut short/, /deep\.html.*nests deeper/, /error\.pdf.*not a PDF/]) {
    expect(message).toMatch(line);
  }
  expect(message).not.toContain('locked.pdf');
  project.lore('build', '--skip-broken');
  expect(project.lore('read', 'handbook.md')).toContain('bisque');
});

test('a parse that never ends is stopped at its limit, and is never skipped', () => {
  const project = projectWith({ 'lore.yaml': limited('parseSeconds: 1'), 'endless.pdf': endlessPdf(drawn('Again')) });
  expect(project.failure('build', '--skip-broken')).toMatchObject({
    code: 'LORE_E_LIMIT_EXCEEDED',
    message: expect.stringMatching(/endless\.pdf took more than 1 s/),
  });
});

test('a PDF that inflates without end is stopped at the limit on memory', () => {
  const twice = deflateSync(deflateSync(Buffer.alloc(400_000_000, ' '), { level: 1 })).toString('latin1');
  const bomb = pdfOf([twice], { filter: '[/FlateDecode /FlateDecode]' });
  const project = projectWith({ 'lore.yaml': limited('parseMemoryMB: 150'), 'bomb.pdf': bomb });
  expect(project.failure('build')).toMatchObject({
    code: 'LORE_E_LIMIT_EXCEEDED',
    message: expect.stringMatching(/bomb\.pdf took more than 150 MB/),
  });
});

test('the least limit on memory gives an error, not a crash', () => {
  const project = projectWith({
    'lore.yaml': limited('parseMemoryMB: 1'),
    'page.html': '<p>Words.</p>'.repeat(50_000),
  });
  expect(project.failure('build').code).toBe('LORE_E_LIMIT_EXCEEDED');
});
