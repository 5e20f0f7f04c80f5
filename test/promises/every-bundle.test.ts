import fs from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { Repository } from '../../plumbing/repository.ts';
import { buildProject } from '../../porcelain/lifecycle/build.ts';
import { projectWith, REPOSITORY } from '../support/cli.ts';

const fixture = (name) => [name, fs.readFileSync(join(REPOSITORY, 'fixtures/documents', name))];

/** Each needs a library that is loaded only on demand. */
const FILES = {
  'yaml.md': '---\ntitle: >\n  Folded\nweight: 1.5\n---\n# A\n',
  'toml.md': '+++\ntitle = "Toml"\n+++\n# B\n',
  'latin.txt': iconv.encode('Le café de la crème brûlée est déjà fermé à midi.\n', 'windows-1252'),
  'japanese.txt': iconv.encode('これは日本語の文章です。東京の天気は晴れでしょう。\n', 'shift_jis'),
  'prices.csv': 'item;price\nTea;1,50\nCake;12,25\n',
  ...Object.fromEntries(['handbook.html', 'handbook.org', 'firings.ipynb'].map(fixture)),
};

test('the source, the command, its worker threads and the library make the same artifacts', async () => {
  const [source, command, library] = [projectWith(FILES), projectWith(FILES), projectWith(FILES)];
  const repository = new Repository(source.root, source.env);
  const { link } = await buildProject(repository);
  repository.close();
  expect(command.json('build').buildId).toBe(`lore_${link.id}`);
  expect(command.json('cat-object', 'active:yaml.md').frontMatter).toEqual({ title: 'Folded\n', weight: 1.5 });

  const { openProject } = await import(pathToFileURL(join(REPOSITORY, 'dist/lorepack.js')).href);
  const opened = openProject(library.root);
  expect((await opened.build()).buildId).toBe(`lore_${link.id}`);
  opened.close();

  // One binary document sends all of a build's parsing to a thread.
  const threaded = projectWith({ ...FILES, 'z.docx': fixture('handbook.docx')[1] });
  threaded.lore('build');
  expect(threaded.json('ls-tree').entries.slice(0, -1)).toEqual(command.json('ls-tree').entries);
});
