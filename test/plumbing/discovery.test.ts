import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { discover } from '../../plumbing/compiler/discovery/discover.ts';
import { loadProject } from '../../plumbing/compiler/project.ts';
import { projectWith, writeFiles } from '../support/cli.ts';

const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, 'text']));
const sourcesAre = (sources) => ({ 'lore.yaml': `version: 1\nname: t\nsources: ${sources}\n` });

async function found({ root }) {
  const { files, secrets } = await discover(await loadProject(root));
  return { paths: files.map(({ path, skipped }) => (skipped ? `${path} (${skipped})` : path)).sort(), secrets };
}

test('ignore files, secrets and leftovers', async () => {
  const project = projectWith({
    '.gitignore': 'private/\r\n*.log\r\n',
    '.loreignore': '\ufeffdrafts\n!private/keep.md\n!public.pem\n',
    'docs/.gitignore': 'local.md\n',
    ...empty('a.md', 'build/b.md', 'run.log', 'drafts/d.md', 'private/keep.md', 'private/no.md', 'docs/local.md'),
    ...empty('local.md', '.env', 'keys/id_rsa', 'public.pem', '~$x.docx', '.a.md.swp', 'node_modules/x/y.md'),
  });
  expect(await found(project)).toEqual({
    paths: ['a.md', 'build/b.md', 'local.md', 'private/keep.md', 'public.pem'],
    secrets: ['.env', 'keys/id_rsa'],
  });
});

test('a source outside the project is mounted under its id', async () => {
  const project = projectWith(sourcesAre('[../home]'));
  writeFiles(project.home, empty('a.md', 'b.txt'));
  await expect(found(project)).rejects.toThrow(/needs an id/);
  project.write(sourcesAre('[{ id: shared, root: ../home, include: "*.md" }]'));
  expect((await found(project)).paths).toEqual(['shared/a.md']);
});

test.each([
  ['exclude: private', ['docs/a.md', 'docs/b.txt']],
  ['exclude: docs/private', ['docs/a.md', 'docs/b.txt']],
  ['include: [docs, "!./private"]', ['docs/a.md', 'docs/b.txt']],
  ['include: "docs/**/*.md"', ['docs/a.md', 'docs/private/pay.md']],
  ['include: ["**", "!private/**"]', ['docs/a.md', 'docs/b.txt']],
])('a source with %s', async (patterns, expected) => {
  const files = empty('docs/a.md', 'docs/b.txt', 'docs/private/pay.md');
  const project = projectWith({ ...files, ...sourcesAre(`[{ root: docs, ${patterns} }]`) });
  expect((await found(project)).paths).toEqual(expected);
  expect((await discover(await loadProject(project.root))).warnings).toEqual([]);
});

test.each([
  ['exclude: "!*"', ['a.md', 'docs/b.md', 'old/c.md']],
  ['exclude: ["!old", old]', ['a.md', 'docs/b.md']],
  ['include: ["!old", old]', ['!old/d.md', 'old/c.md']],
  ['include: "!*/**"', ['!old/d.md']],
  ['exclude: "docs/**"', ['!old/d.md', 'a.md', 'old/c.md']],
  ['include: "docs/**"', ['docs/b.md']],
])('a name that begins with ! or repeats the source is taken as written in %s', async (patterns, expected) => {
  const files = empty('docs/a.md', 'docs/docs/b.md', 'docs/old/c.md', 'docs/!old/d.md');
  const project = projectWith({ ...files, ...sourcesAre(`[{ root: docs, ${patterns} }]`) });
  expect((await found(project)).paths).toEqual(expected.map((path) => `docs/${path}`));
});

test('an exclusion that matches nothing is named', () => {
  const sources = sourcesAre('[{ root: docs, exclude: [old, "*.txt"], include: ["**", "!drafs"] }]');
  const project = projectWith({ ...empty('docs/a.md', 'docs/old/b.md', 'docs/new/c.txt'), ...sources });
  expect(project.json('plan').warnings).toEqual([
    'The pattern *.txt of the source docs leaves nothing out.',
    'The pattern !drafs of the source docs leaves nothing out.',
  ]);
});

test('an exception in a rule holds however the path is written', () => {
  const { 'lore.yaml': settings } = sourcesAre('[docs]');
  const project = projectWith({
    ...Object.fromEntries(['docs/a.md', 'docs/!b.md', 'docs/new/c.md'].map((path) => [path, `text of ${path}`])),
    'lore.yaml': `${settings}rules:\n  - { match: ["**", "!docs/new"], status: archived }\n  - { match: "!b.md", status: draft }\n`,
  });
  project.lore('build');
  const found = project.json('search', 'text').hits.map(({ locator }) => locator.relativePath);
  expect(found).toEqual(['docs/new/c.md', 'docs/!b.md']);
});

test.runIf(process.platform === 'linux')(
  'a source that links out is named, and one to a credential refused',
  async () => {
    const project = projectWith(empty('.env', 'kept/b.md'));
    writeFiles(project.home, empty('a.md'));
    for (const [link, target] of Object.entries({ docs: '../home', 'notes.txt': '.env', alias: 'kept' })) {
      fs.symlinkSync(target, project.path(link));
    }
    async function warningsWith(sources) {
      project.write(sourcesAre(sources));
      return (await discover(await loadProject(project.root))).warnings;
    }
    const outside = expect.stringMatching(/is a link to .*home.*, outside the project/);
    expect(await warningsWith('[docs]')).toEqual([outside]);
    expect(await warningsWith('[docs/a.md]')).toEqual([outside]);
    expect(await warningsWith('[alias, { root: docs, followSymlinks: true }]')).toEqual([]);
    expect((await found(project)).paths).toEqual(['alias/b.md', 'docs/a.md']);
    await expect(warningsWith('[notes.txt]')).rejects.toMatchObject({ code: 'LORE_E_PATH_ESCAPE' });
  },
);

test('a source may be written from the home folder', () => {
  const project = projectWith(sourcesAre('[{ id: mine, root: ~/research }]'));
  writeFiles(project.home, empty('research/a.md'));
  project.lore('build');
  expect(project.lore('read', 'mine/a.md')).toContain('text');
});

test.runIf(process.platform === 'linux')(
  'links are skipped by name, and followed only within the project',
  async () => {
    const project = projectWith(empty('docs/a.md'));
    fs.symlinkSync('docs', project.path('alias'));
    fs.symlinkSync('..', project.path('docs/loop'));
    expect((await found(project)).paths).toEqual(['alias (symlink)', 'docs/a.md', 'docs/loop (symlink)']);
    project.write(sourcesAre('[{ root: ., followSymlinks: true }]'));
    expect((await found(project)).paths).toEqual([
      'alias/a.md',
      'alias/loop (symlink)',
      'docs/a.md',
      'docs/loop (symlink)',
    ]);
    fs.symlinkSync(join(project.home), project.path('out'));
    await expect(found(project)).rejects.toMatchObject({ code: 'LORE_E_PATH_ESCAPE' });
  },
);

test.runIf(process.platform === 'linux').each([
  ['Readme.md', 'README.md'],
  ['Docs/a.md', 'docs/b.md'],
  ['caf\u00e9.md', 'cafe\u0301.md'],
])('%s and %s collide', (a, b) =>
  expect(found(projectWith(empty(a, b)))).rejects.toMatchObject({ code: 'LORE_E_CASE_COLLISION' }),
);

test('every file that is not read is named, and all broken ones in one run', () => {
  const project = projectWith({ 'a.md': 'a', 'logo.png': 'x', 'data.txt': Buffer.from([0, 1, 2, 0, 255, 0, 0, 3]) });
  const { buildId } = project.json('build');
  project.write({ 'one.ipynb': '{"cells": [', 'two.ipynb': 'nonsense' });
  expect(project.failure('build')).toMatchObject({
    status: 2,
    message: expect.stringMatching(/one.ipynb: .*\n.*two.ipynb: /),
  });
  expect(project.json('status').buildId).toBe(buildId);
  project.lore('build', '--skip-broken');
  const codes = project.json('inspect', 'warnings').warnings.map(({ path, code }) => `${path} ${code}`);
  expect(codes).toEqual(['data.txt binary', 'logo.png unsupported', 'one.ipynb broken', 'two.ipynb broken']);
  expect(project.json('status').sourceState).toBe('clean');
  expect(project.failure('build').code).toBe('LORE_E_PARSE_FAILED');
});

test('a folder is no leftover, and an export is no source however it was saved', () => {
  const exported = '<!-- lorepack: context version=1 -->\r\n';
  const project = projectWith({
    ...empty('4913/ticket.md', '#general#/chat.md', 'docs/4913', 'intro.swf'),
    'praise.md': '<!-- lorepack reads this -->\n',
    'bom.md': `\ufeff${exported}`,
    'wide.md': Buffer.from(`\ufeff${exported}`, 'utf16le'),
    'wide.json': Buffer.from('\ufeff{\r\n  "format": "lorepack-proof"\r\n}', 'utf16le'),
  });
  project.lore('build');
  expect(project.lore('ls-tree', '-r', 'active').match(/(?<=\t).*/g)).toEqual([
    '#general#/chat.md',
    '4913/ticket.md',
    'intro.swf',
    'praise.md',
  ]);
  expect(project.json('checkout', 'active', project.home).files).toBe(3);
});

test.runIf(process.platform === 'linux')('an ignore file may be a link, but not a broken one', async () => {
  const project = projectWith(empty('a.md', 'private.md'));
  fs.symlinkSync('../home/rules', project.path('.loreignore'));
  await expect(found(project)).rejects.toThrow('.loreignore is a link to nothing.');
  writeFiles(project.home, { rules: 'private.md\n' });
  expect((await found(project)).paths).toEqual(['a.md']);
});

test.runIf(process.platform === 'linux')('a source that the system will not resolve is unreadable', async () => {
  const project = projectWith(sourcesAre('[loop]'));
  fs.symlinkSync('loop', project.path('loop'));
  await expect(found(project)).rejects.toMatchObject({ code: 'LORE_E_SOURCE_UNREADABLE' });
});
