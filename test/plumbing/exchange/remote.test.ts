import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { buildIdOf } from '../../../objects/link.ts';
import { pull } from '../../../plumbing/exchange/remote/pull.ts';
import { push } from '../../../plumbing/exchange/remote/push.ts';
import { publicKeyOf } from '../../../plumbing/exchange/signing.ts';
import { deleteTag, setTag } from '../../../plumbing/update-ref.ts';
import { scratchFolder } from '../../support/cli.ts';
import { build, emptyRepository, filler, HANDBOOK } from '../../support/exchange.ts';

const at = (location) => ({ name: 'origin', location });
const tag = (repository, name, link) => repository.exclusive({}, (change) => setTag(change, name, link, {}));
const tagsOf = ({ store }) => Object.fromEntries(store.refs().tags.map(({ name, build }) => [name, build]));
const segmentsIn = (folder) => fs.globSync('segments/*/*.seg', { cwd: folder });
const LARGE = Object.fromEntries(Array.from({ length: 8 }, (_, n) => [`${n}.txt`, filler(n, 2500)]));

async function published(files = HANDBOOK) {
  const [author, folder] = [emptyRepository(), scratchFolder()];
  const link = await build(author, files);
  await push(author.store, link, folder);
  return { author, folder, link };
}

/** A static host on loopback. `answer` may take a request over by returning true. */
async function host(folder, answer = () => false) {
  const served = [];
  const server = createServer(({ url }, response) => {
    const path = join(folder, url.replace('/site/', ''));
    if (answer(path, response)) return;
    if (!fs.existsSync(path)) return void response.writeHead(404).end();
    served.push(url);
    response.end(fs.readFileSync(path));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { remote: at(`http://127.0.0.1:${server.address().port}/site`), served };
}

test('after an edit, only the new objects travel', async () => {
  const { author, folder } = await published();
  const [reader, { remote, served }] = [emptyRepository(), await host(folder)];
  await pull(reader, remote);
  const next = await build(author, { 'docs/shipping.md': '# Shipping\n\nParcels leave at dawn.\n' });
  // The build, two trees, the artifact, two nodes and the chunk.
  expect(await push(author.store, next, folder)).toMatchObject({ objects: 7, changed: true });
  served.length = 0;
  expect(await pull(reader, remote)).toMatchObject({ buildId: buildIdOf(next), objects: 7, active: true });
  expect(served.map((url) => url.split('.').at(-1))).toEqual(['json', 'idx', 'seg']);
  expect(await push(author.store, next, folder)).toMatchObject({ objects: 0, changed: false });
  expect(await pull(reader, remote)).toMatchObject({ bytes: 0, changed: false });
});

test('an interrupted push and an interrupted pull both resume', async () => {
  const [author, reader, folder] = [emptyRepository(), emptyRepository(), scratchFolder()];
  const link = await build(author, LARGE);
  const stopAtTwo = () => expect(segmentsIn(folder).length, 'stopped').toBeLessThan(2);
  await expect(push(author.store, link, folder, { progress: stopAtTwo })).rejects.toThrow('stopped');
  await expect(pull(reader, at(folder))).rejects.toMatchObject({ code: 'LORE_E_NO_BUILD' });
  const inodes = () =>
    Object.fromEntries(segmentsIn(folder).map((path) => [path, fs.statSync(join(folder, path)).ino]));
  const written = inodes();
  await push(author.store, link, folder);
  expect(inodes()).toMatchObject(written);

  let allowed = 2;
  const { remote, served } = await host(
    folder,
    (path, response) => path.endsWith('.seg') && allowed-- <= 0 && response.writeHead(401).end(),
  );
  await expect(pull(reader, remote)).rejects.toMatchObject({ code: 'LORE_E_REMOTE' });
  expect(reader.store.packs.ids()).toEqual([]);
  allowed = Infinity;
  expect(await pull(reader, remote)).toMatchObject({ buildId: buildIdOf(link) });
  expect(served.filter((url) => url.endsWith('.seg'))).toHaveLength(segmentsIn(folder).length);
});

test('pushes at once lose no build and no tag, even if the summary lags', async () => {
  const folder = join(scratchFolder(), 'new');
  const authors = ['a', 'b', 'c'].map((name) => ({ name, repository: emptyRepository() }));
  for (const author of authors) {
    author.link = await build(author.repository, { ...HANDBOOK, 'who.txt': author.name });
    await tag(author.repository, author.name, author.link);
  }
  await Promise.all(authors.map(({ repository, link }) => push(repository.store, link, folder)));
  fs.writeFileSync(join(folder, 'remote.json'), '{"format":"lorepack-remote","version":1,"journal":[]}');
  const reader = emptyRepository();
  await pull(reader, (await host(folder)).remote);
  expect(tagsOf(reader)).toEqual(Object.fromEntries(authors.map(({ name, link }) => [name, link.id])));
});

test('a tag follows the side that moved it, and stays where both did', async () => {
  const { author, folder, link: first } = await published();
  const reader = emptyRepository();
  await tag(author, 'stable', first);
  await push(author.store, first, folder);
  await pull(reader, at(folder));
  const second = await build(author, { 'new.txt': 'two' });
  await tag(author, 'stable', second);
  await push(author.store, second, folder);
  expect(await push(reader.store, first, folder)).toMatchObject({ tags: [] });
  await pull(reader, at(folder));
  expect(tagsOf(reader)).toEqual({ stable: second.id });

  const [theirs, ours] = [await build(author, { 'new.txt': 'three' }), await build(reader, { 'own.txt': 'four' })];
  await Promise.all([tag(author, 'stable', theirs), tag(reader, 'stable', ours)]);
  await push(author.store, theirs, folder);
  await expect(push(reader.store, ours, folder)).rejects.toMatchObject({ code: 'LORE_E_REF_CONFLICT' });
  expect(await pull(reader, at(folder))).toMatchObject({ tagConflicts: [{ name: 'stable' }] });
  expect(tagsOf(reader)).toEqual({ stable: ours.id });
  await pull(reader, at(folder), { force: true });
  expect(tagsOf(reader)).toEqual({ stable: theirs.id });
  await reader.exclusive({}, (change) => deleteTag(change, 'stable'));
  await pull(reader, at(folder));
  expect(tagsOf(reader)).toEqual({});
});

test('a pull that trusts a key takes only what it signed', async () => {
  const { author, folder, link } = await published();
  const { privateKey } = generateKeyPairSync('ed25519');
  const trusting = () => pull(emptyRepository(), at(folder), { trust: [publicKeyOf(privateKey)] });
  await expect(trusting()).rejects.toMatchObject({ code: 'LORE_E_UNTRUSTED' });
  await push(author.store, link, folder, { signingKey: privateKey });
  expect(await trusting()).toMatchObject({ signers: [publicKeyOf(privateKey)] });
});

test('a host that answers unknown paths with its home page, and fails once, will do', async () => {
  const { folder, link } = await published();
  let failures = 1;
  const { remote } = await host(folder, (path, response) => {
    if (path.endsWith('.idx') && failures-- > 0) return response.writeHead(503).end();
    return !fs.existsSync(path) && response.end('<!doctype html>');
  });
  expect(await pull(emptyRepository(), remote)).toMatchObject({ buildId: buildIdOf(link) });
});

test.each([
  ['segments/*/*.seg', (path) => fs.truncateSync(path, 40), 'LORE_E_REMOTE'],
  ['segments/*/*.seg', fs.rmSync, 'LORE_E_REMOTE'],
  ['indexes/*', (path) => fs.appendFileSync(path, 'x'), 'LORE_E_REMOTE'],
  ['remote.json', (path) => fs.writeFileSync(path, '{'), 'LORE_E_REMOTE'],
  [
    'remote.json',
    (path) => fs.writeFileSync(path, '{"format":"lorepack-remote","version":2}'),
    'LORE_E_FORMAT_UNSUPPORTED',
  ],
])('damage to %s is refused, and nothing is stored', async (pattern, damage, code) => {
  const [{ folder }, reader] = [await published(), emptyRepository()];
  damage(join(folder, fs.globSync(pattern, { cwd: folder })[0]));
  await expect(pull(reader, at(folder))).rejects.toMatchObject({ code });
  expect(fs.readdirSync(reader.root)).toEqual([]);
});

test('a folder with other files does not become a remote', async () => {
  const { author, link } = await published();
  await expect(push(author.store, link, join(author.root, 'docs'))).rejects.toThrow('holds other files');
});

test('a push that repairs mends a remote with a damaged segment and a lost index', async () => {
  const { author, folder } = await published();
  const [[segment], [index]] = [segmentsIn(folder), fs.globSync('indexes/*', { cwd: folder })];
  const next = await build(author, { 'docs/shipping.md': '# Shipping\n\nParcels leave at dawn.\n' });
  await push(author.store, next, folder);
  fs.truncateSync(join(folder, segment), 20);
  fs.rmSync(join(folder, index));
  await expect(pull(emptyRepository(), at(folder))).rejects.toMatchObject({ code: 'LORE_E_REMOTE' });
  await push(author.store, next, folder, { repair: true });
  expect(await pull(emptyRepository(), at(folder))).toMatchObject({ buildId: buildIdOf(next), active: true });
});
