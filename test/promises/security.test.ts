import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MINIMAL_CONFIG, projectWith, writeFiles } from '../support/cli.ts';
import { unzip } from '../support/independent-reader.ts';
import { startServer } from '../support/servers.ts';

const SECRET = 'zebrafish8841';

test('a file that looks like a credential reaches no object, manifest, index or log', () => {
  const project = projectWith({
    'lore.yaml': `${MINIMAL_CONFIG}package: { includeOriginals: true }\n`,
    'a.md': '# Lantern\n',
    ...Object.fromEntries(['.env', 'keys/id_rsa', 'keys/site.pem'].map((path) => [path, `KEY=${SECRET}\n`])),
  });
  const archive = join(project.home, 'a.lorepack');
  const runs = [['plan'], ['build'], ['inspect', 'warnings'], ['log'], ['pack', '--output', archive]];
  const printed = runs.map((args) => project.run([...args, '--verbose']).output.join('')).join('');
  const stored = fs
    .readdirSync(project.path('.lore'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => fs.readFileSync(join(parentPath, name), 'latin1'));
  const packed = [...unzip(fs.readFileSync(archive)).values()].join('');

  expect(printed).toContain('keys/id_rsa');
  expect(packed).toContain('Lantern');
  expect(packed).not.toContain('id_rsa');
  for (const text of [printed, packed, ...stored]) expect(text).not.toContain(SECRET);
});

test.each([
  ['an id that climbs', 'sources: [{ id: ../up, root: ../home }]'],
  ['an id that is absolute', 'sources: [{ id: /up, root: ../home }]'],
  ['a notes folder outside', 'sources: [.]\nnotes: { folder: ../home }'],
  ['a home of notes outside', 'sources: [.]\nnotes: { types: { Spec: { home: ../../home } } }'],
  ['a template outside', 'sources: [.]\nnotes: { types: { Spec: { template: ../home/private.md } } }'],
  ['a tag that would run code', 'sources: !!js/function "() => process.exit(9)"'],
])('a lore.yaml with %s is refused', (_, setting) => {
  const project = projectWith({ 'lore.yaml': `version: 1\nname: test\n${setting}\n` });
  writeFiles(project.home, { 'private.md': SECRET });
  expect(project.failure('new', 'Spec', 'Holds')).toMatchObject({
    status: 1,
    code: expect.stringMatching(/CONFIG_INVALID|PATH_ESCAPE/),
  });
  expect([fs.readdirSync(project.root), fs.readdirSync(project.home)]).toEqual([['lore.yaml'], ['private.md']]);
});

test('a glob does not reach out of its source', () => {
  const project = projectWith({
    'lore.yaml': 'version: 1\nname: test\nsources: [{ root: docs, include: ["../**", "../../home/*", "*.md"] }]\n',
    'docs/a.md': '# A\n',
    'beside.md': SECRET,
  });
  writeFiles(project.home, { 'private.md': SECRET });
  project.lore('build');
  expect(project.lore('ls-tree', '-r', 'active').match(/(?<=\t).*/g)).toEqual(['docs/a.md']);
});

test('a request that states no length is cut off at the limit, and the server goes on', async () => {
  const project = projectWith({ 'a.md': '# Lantern\n' });
  project.lore('build');
  const { url, found } = await startServer(project, ['serve']);
  for (const path of ['/v1/search', '/mcp']) {
    const body = ReadableStream.from([Buffer.alloc(2 ** 20, ' '), Buffer.from('{"query":"lantern"}')]);
    const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
    expect((await fetch(url + path, { method: 'POST', headers, body, duplex: 'half' })).status, path).toBe(413);
  }
  expect(await found('lantern')).toEqual(['a.md']);
});
