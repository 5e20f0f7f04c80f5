import fs from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, test, vi } from 'vitest';
import { ZipFile } from 'yazl';
import { ZipReader } from '../../../plumbing/exchange/archive/zip-reader.ts';
import { sizeLimits } from '../../../plumbing/exchange/limits.ts';
import { verifyProof } from '../../../runtime/sdk/sdk.ts';
import { folderWith, LORE, MINIMAL_CONFIG, projectWith, scratchFolder } from '../../support/cli.ts';
import { filler, HANDBOOK } from '../../support/exchange.ts';
import { readArchive } from '../../support/independent-reader.ts';

function packed(files = HANDBOOK, ...flags) {
  const author = projectWith(files);
  author.lore('build');
  const { buildId, path } = author.json('pack', ...flags);
  return { author, buildId, path };
}

test('an archive and a thin update work in an empty folder', () => {
  const large = Object.fromEntries([1, 2, 3, 4, 5].map((n) => [`logs/${n}.txt`, filler(n, 3500)]));
  const { author, buildId, path } = packed({ ...HANDBOOK, ...large });
  const reader = folderWith();
  expect(reader.json('unpack', path)).toMatchObject({ buildId, active: true });
  const query = 'refunds log4';
  const { hits } = reader.json('search', query);
  expect(hits.map(({ locator }) => locator.relativePath)).toContain('logs/4.txt');
  expect(hits).toEqual(author.json('search', query).hits);
  expect(reader.json('query', 'select sum(price) from prices').rows).toEqual([[34]]);
  reader.lore('init');
  expect(reader.failure('build').code).toBe('LORE_E_SOURCE_MISSING');

  author.write({ 'docs/shipping.md': '# Shipping\n\nParcels leave at dawn.\n' });
  author.lore('build');
  const thin = author.json('pack', '--since', buildId);
  expect(thin.objects).toBe(7);
  expect(folderWith().failure('unpack', thin.path)).toMatchObject({
    status: 2,
    message: expect.stringContaining(buildId),
  });
  expect(reader.json('unpack', thin.path, '--activate')).toMatchObject({
    buildId: thin.buildId,
    previousBuildId: buildId,
  });
  expect(reader.lore('diff')).toContain('docs/shipping.md');
  expect(reader.json('rollback').buildId).toBe(buildId);
});

test('a signed archive repeats to the byte, and a reader written from the spec verifies it', () => {
  const author = projectWith(HANDBOOK);
  const { publicKey } = author.json('keygen', 'release');
  const { buildId } = author.json('build');
  const [east, west] = ['Pacific/Kiritimati', 'America/Los_Angeles'].map((TZ) => {
    author.run(['pack', '--sign', 'release.key', '-o', 'a.lorepack'], { env: { TZ } });
    return fs.readFileSync(author.path('a.lorepack'));
  });
  expect(east.equals(west)).toBe(true);
  const { 'prices.csv': _table, ...texts } = HANDBOOK;
  expect(readArchive(east)).toMatchObject({ buildId, signers: [publicKey], files: texts });

  const reader = folderWith();
  expect(reader.json('verify', author.path('a.lorepack'), '--trust', author.path('release.pub.pem')).valid).toBe(true);
  expect(reader.failure('unpack', author.path('a.lorepack'), '--trust', 'ab'.repeat(32)).code).toBe('LORE_E_UNTRUSTED');
  expect(fs.readdirSync(reader.root)).toEqual([]);
  expect(author.failure('pack', '-o', 'prices.csv').message).toContain('not an archive');
});

test('verify takes an archive that was zipped again, under any name', async () => {
  const { buildId, path } = packed();
  const [reader, zip] = [folderWith(), new ZipFile()];
  const members = await ZipReader.open(path, sizeLimits());
  for (const name of members.names.reverse()) zip.addBuffer(await members.read(name), name);
  members.close();
  zip.end();
  reader.write({ 'again.zip': await buffer(zip.outputStream) });
  expect(reader.json('verify', 'again.zip')).toMatchObject({ valid: true, buildId });
});

test('checkout writes text and tables, or the originals', () => {
  const originals = { 'windows.md': '\ufeff# Hi\r\n', 'sums.csv': 'name,n\n"=1+1",-2\n"a,b",\n" =2",3\n' };
  const { path } = packed({ ...originals, 'lore.yaml': `${MINIMAL_CONFIG}package: { includeOriginals: true }\n` });
  const reader = folderWith();
  reader.lore('unpack', path);
  reader.lore('checkout', 'active', 'text');
  reader.lore('checkout', 'active', 'files', '--originals');
  const read = (name) => fs.readFileSync(reader.path(name), 'utf8');
  expect([read('text/windows.md'), read('text/sums.csv.table-1.csv')]).toEqual([
    '# Hi\n',
    'name,n\n\'=1+1,-2\n"a,b",\n\' =2,3\n',
  ]);
  expect([read('files/windows.md'), read('files/sums.csv')]).toEqual(Object.values(originals));
  expect(reader.failure('checkout', 'active', 'text').message).toContain('not an empty folder');
});

test('a search hit is proved without a store, and an export is traced', async () => {
  const author = projectWith(HANDBOOK);
  author.lore('build');
  const { buildId, hits } = author.json('search', 'gift cards');
  const [{ id, locator }] = hits;
  const proof = author.lore('prove', `${buildId}:${locator.relativePath}`, id.slice(0, 8));
  expect(await verifyProof(JSON.parse(proof))).toMatchObject({ buildId, id, locator });
  author.lore('prove', locator.relativePath, id, '--output', 'proofs/gift.json');
  expect(fs.readFileSync(author.path('proofs/gift.json'), 'utf8')).toBe(proof);
  const reader = folderWith({ 'proof.json': Buffer.from(`\ufeff${proof.replaceAll('\n', '\r\n')}`, 'utf16le') });
  expect(reader.lore('verify', 'proof.json', '--build', buildId)).toContain('docs/refunds.md:5-7');
  expect(reader.failure('verify', 'proof.json', '--build', '0'.repeat(12)).code).toBe('LORE_E_UNTRUSTED');

  author.write({ 'context.md': author.lore('export', '--task', 'gift cards') });
  author.write({ 'docs/refunds.md': HANDBOOK['docs/refunds.md'].replace('never', 'always') });
  author.lore('build');
  expect(author.run(['verify', 'context.md', '--exit-code'])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/changed +docs\/refunds.md:5-7/),
  });
});

test('push and pull go through a named remote, which is no source even within the project', () => {
  const author = projectWith(HANDBOOK);
  const { buildId } = author.json('build');
  author.lore('remote', 'add', 'origin', 'shared');
  author.lore('push');
  expect(author.json('build').buildId).toBe(buildId);
  expect(author.failure('push', 'orign').code).toBe('LORE_E_NOT_FOUND');
  const reader = folderWith();
  expect(reader.json('pull', author.path('shared'))).toMatchObject({ buildId, active: true });
});

test('serve and mcp take an archive, and leave nothing behind', async () => {
  const { buildId, path } = packed();
  const [reader, TMPDIR] = [folderWith(), scratchFolder()];
  const server = reader.start(['serve', path, '--port', '0', '--json'], { env: { TMPDIR } });
  const { url } = await vi.waitFor(() => JSON.parse(server.output.stdout), { timeout: 60_000 });
  const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{"query":"depot"}' };
  expect(await (await fetch(`${url}/v1/search`, request)).json()).toMatchObject({ buildId, hits: [{}] });
  server.child.kill('SIGTERM');
  await server.ended;
  if (process.platform !== 'win32') expect(fs.globSync('lore-*', { cwd: TMPDIR })).toEqual([]);

  const client = new Client({ name: 'test', version: '1' });
  const launch = {
    command: process.execPath,
    args: [LORE, 'mcp', path],
    cwd: reader.root,
    env: { ...reader.env, TMPDIR },
  };
  await client.connect(new StdioClientTransport(launch));
  const { structuredContent } = await client.callTool({ name: 'lore_build_info', arguments: {} });
  await client.close();
  expect(structuredContent.buildId).toBe(buildId);
  fs.truncateSync(path, 500);
  expect(reader.run(['mcp', path], { env: { TMPDIR } })).toMatchObject({ status: 2, stdout: '' });
  expect(fs.existsSync(join(reader.root, '.lore'))).toBe(false);
});
