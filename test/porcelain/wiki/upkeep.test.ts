import fs from 'node:fs';
import { expect, test } from 'vitest';
import { projectWith } from '../../support/cli.ts';
import { create, wikiProject } from '../../support/scripted-model.ts';

const read = (project, path) => fs.readFileSync(project.path(path), 'utf8');

async function compiled() {
  const project = await wikiProject({ 'a.md': 'Apples are red.\n', 'b.md': 'Bananas are long.\n' });
  project.model.operations = (request) => [
    request.source === 'a.md'
      ? create(request, 'Apples', 'Red, unlike [[Bananas]].')
      : create(request, 'Bananas', 'Long, unlike [[apples]].'),
  ];
  await project.wiki('compile');
  return project;
}

test('lint names each line that rests on what is gone, and each broken link, orphan and line with no source', async () => {
  const project = await compiled();
  expect(await project.wiki('lint', '--strict')).toMatchObject({ status: 0, articles: 2, problems: [] });
  project.write({
    'a.md': null,
    'b.md': null,
    'moved.md': 'Bananas are long.\n',
    'wiki/mine.md': '# Mine\n\nSee [[Cherries]], `[[code]]` and [[the]].\n',
  });
  const { status, problems } = await project.wiki('lint');
  expect([status, problems.map(({ path, line, code }) => `${path}:${line} ${code}`)]).toEqual([
    2,
    [
      'wiki/apples.md:12 source-gone',
      'wiki/mine.md:1 orphan',
      'wiki/mine.md:3 no-source',
      'wiki/mine.md:3 broken-link',
    ],
  ]);
});

test('a passage that is deleted, or a source that gives nothing, is reported', async () => {
  const project = await wikiProject({ 'a.md': '# One\n\nFirst.\n\n# Two\n\nSecond.\n' });
  expect((await project.wiki('compile')).unused).toEqual(['a.md']);
  project.write({ 'a.md': '# Two\n\nSecond.\n' });
  expect(await project.wiki('compile')).toMatchObject({ shortened: ['a.md'], unchanged: 0, usage: { calls: 0 } });
});

test('index --repair remakes every generated file, so that nothing is sent again', async () => {
  const project = await compiled();
  const whole = read(project, 'wiki/apples.md');
  project.write({
    'wiki/apples.md': whole.slice(0, whole.indexOf('\n## Related')),
    'wiki/concepts.json': null,
    'wiki/compiled.json': '<<<<<<< HEAD\n',
  });
  expect((await project.wiki('compile')).error.remediation).toContain('index --repair');
  expect((await project.wiki('index', '--repair')).status).toBe(0);
  expect(read(project, 'wiki/apples.md')).toBe(whole);
  expect(JSON.parse(read(project, 'wiki/concepts.json')).concepts).toHaveLength(2);
  expect((await project.wiki('compile')).usage.calls).toBe(0);

  project.write({ 'wiki/compiled.json': '{"format":"lorepack-wiki-compiled","version":2}' });
  expect((await project.wiki('index', '--repair')).error.code).toBe('LORE_E_FORMAT_UNSUPPORTED');
});

test('--concepts-only cites what a source holds, with no model, and invents nothing', () => {
  const lines = [
    'Parcels leave the warehouse on weekdays.',
    'On weekdays a parcel leaves.',
    'Pigeons carry urgent letters.',
  ];
  const project = projectWith({ 'a.md': `${lines[0]}\n`, 'wiki/old.md': `# Old\n\n${lines.join('\n\n')}\n` });
  project.lore('wiki', 'compile', '--concepts-only');
  const id = project.json('search', 'warehouse', '--path', 'a.md').hits[0].id.slice(0, 12);
  expect(read(project, 'wiki/old.md')).toBe(
    `# Old\n\n${lines[0]} <!-- sources:${id}(extracted) -->\n\n${lines[1]} <!-- sources:${id}(inferred) -->\n\n${lines[2]}\n`,
  );
});

test('path walks articles and notes, by any of their names, and not through low-signal links', () => {
  const project = projectWith({
    'wiki/rac.md': '# Risk and Access Control\n\nSee [[decision/0001]] and [[it]].\n',
    'wiki/it.md': '# It\n\n[[tokens]]\n',
    'wiki/tokens.md': '# Tokens\n\nSee [[spec/auth]].\n',
    'wiki/alone.md': '# Alone\n',
    'docs/decisions/0001-rotate.md': '# Rotate\n\nAs [[spec/auth]] says.\n',
    'docs/specs/auth.md': '# Auth\n',
  });
  expect(project.lore('wiki', 'path', 'access control and risk', 'Tokens').split('\n')).toEqual([
    '   wiki/rac.md',
    '-> docs/decisions/0001-rotate.md',
    '-> docs/specs/auth.md',
    '<- wiki/tokens.md',
    '3 links.',
    '',
  ]);
  expect(project.failure('wiki', 'path', 'alone', 'tokens').message).toContain('No links lead');
  expect(project.failure('wiki', 'path', 'nothing', 'tokens').message).toContain('No article or note');
});
