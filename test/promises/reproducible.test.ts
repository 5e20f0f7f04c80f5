import fs from 'node:fs';
import { expect, test } from 'vitest';
import { projectWith } from '../support/cli.ts';

const GOLDEN = {
  'guide.md':
    '---\ntitle: Guide\nweight: 1.5\n---\n\n# Straße İ\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n## 東京\n\n```js\nx\n```\n',
  'cafe\u0301/notes.txt': Buffer.from('\ufeffcrème\r\nbrûlée\r\n', 'utf16le'),
  'src/main.py': 'def main():\n    return 1\n',
  'logo.png': 'not read',
};

test('a fixed project has a fixed build ID', () => {
  expect(projectWith(GOLDEN).json('build').buildId).toBe(
    'lore_3b2a42d217ebdab205a3c779bf5c1dd5974a8d07de76f167227c95423b6bd23f',
  );
});

test.runIf(process.env.LORE_NODE)('the Node that was asked for is the one that runs', () => {
  expect(process.versions.node.split('.')[0]).toBe(process.env.LORE_NODE);
});

test('every file of the cache may be garbage', () => {
  const project = projectWith({ 'a.md': '# Harbour\n\nA lantern.\n' });
  const { buildId } = project.json('build');
  const before = project.json('search', 'lantern');
  for (const entry of fs.readdirSync(project.path('.lore/cache'), { recursive: true, withFileTypes: true })) {
    if (entry.isFile()) fs.writeFileSync(`${entry.parentPath}/${entry.name}`, 'garbage '.repeat(999));
  }
  expect(project.json('search', 'lantern')).toEqual(before);
  expect(project.json('build')).toMatchObject({ buildId, parsed: 0 });
});
