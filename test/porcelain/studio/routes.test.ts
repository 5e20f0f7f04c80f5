import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { expect, test } from 'vitest';
import { MINIMAL_CONFIG, projectWith, REPOSITORY } from '../../support/cli.ts';
import { eventually, startServer } from '../../support/servers.ts';

const JSON_TYPE = { 'content-type': 'application/json' };

async function post(url, name, request, headers = { ...JSON_TYPE, origin: url }) {
  const response = await fetch(`${url}/studio/api/${name}`, { method: 'POST', headers, body: JSON.stringify(request) });
  return { status: response.status, ...(await response.json()) };
}

test("only Studio's own page can act, and only on a plan that still holds", async () => {
  const transcripts = JSON.stringify(`${REPOSITORY}/fixtures/transcripts/codex`);
  const config = MINIMAL_CONFIG.replace('[.]', `[., { id: chats, kind: transcripts, root: ${transcripts} }]`);
  const project = projectWith({ 'lore.yaml': config, 'a.md': '# A\n\none\n' });
  const { url, port, api, buildId: first, found } = await startServer(project, ['dev']);
  project.write({ 'a.md': '# A\n\nquince\n' });
  await eventually(() => found('quince')).toEqual(['a.md']);
  const { buildId: second } = await api.describeBuild();
  const rollback = { build: first, how: 'rollback', active: second };

  const strangers = [
    JSON_TYPE,
    { ...JSON_TYPE, origin: 'null' },
    { ...JSON_TYPE, origin: 'https://example.com' },
    { ...JSON_TYPE, origin: `http://127.0.0.1:${port + 1}` },
    { ...JSON_TYPE, origin: `http://localhost:${port}` },
    { ...JSON_TYPE, origin: url, 'sec-fetch-site': 'same-site' },
    { 'content-type': 'text/plain', origin: url },
  ];
  for (const headers of strangers) expect((await post(url, 'activate', rollback, headers)).status).toBe(403);
  // A site whose name has come to resolve to loopback is its own origin, so only the Host gives it away.
  const rebound = { ...JSON_TYPE, host: `site.test:${port}`, origin: `http://site.test:${port}` };
  for (const [method, path, body] of [
    ['POST', '/studio/api/activate', JSON.stringify(rollback)],
    ['GET', '/studio/events'],
  ]) {
    const [response] = await once(http.request(url + path, { method, headers: rebound }).end(body), 'response');
    expect(response.resume().statusCode).toBe(403);
  }
  expect((await fetch(`${url}/studio/api/activate`)).status).toBe(404);
  expect((await post(url, 'activate', { ...rollback, how: 'other' })).status).toBe(400);
  expect((await post(url, 'activate', { ...rollback, active: first })).error.code).toBe('LORE_E_REF_CONFLICT');
  expect(await api.describeBuild()).toMatchObject({ buildId: second, pinned: false });

  expect(await post(url, 'activate', rollback)).toEqual({ status: 200, buildId: first });
  expect((await post(url, 'plan', {})).to).toBe(second);
  project.write({ 'a.md': '# A\n\nthree\n' });
  expect((await post(url, 'build', { planned: second })).error.code).toBe('LORE_E_REF_CONFLICT');
  expect(await api.describeBuild()).toMatchObject({ buildId: first, pinned: true });
  expect((await post(url, 'plan', {})).to).toBe(project.json('plan').to);

  expect((await post(url, 'packPlan', { build: first })).transcripts).toBeGreaterThan(0);
  const refused = await post(url, 'pack', { build: first, includeTranscripts: false });
  expect(refused.error.code).toBe('LORE_E_HOLDS_TRANSCRIPTS');

  const { headers } = await fetch(`${url}/sources/a.md`);
  expect(headers.get('content-security-policy')).toMatch(/^default-src 'none'; .*frame-ancestors 'none'/);
  expect(headers.get('content-security-policy')).not.toMatch(/unsafe|data:|\*/);
  expect((await fetch(`${url}/studio/assets/..%2F..%2Flore.cjs`)).status).toBe(404);
  expect(project.run(['fsck']).status).toBe(0);
});

test('rows, changed lines and clients are reported as the sources and settings have them', async () => {
  const lines = Array.from({ length: 3000 }, (_, at) => `${at + 1},name${at + 1}\n${at === 1499 ? '\n' : ''}`);
  const text = (word) => `# A\n\nsame\n\n## B\n\n${word}\n\n## C\n\nsame too\n`;
  const project = projectWith({ 'people.csv': `id,name\n${lines.join('')}`, 'a.md': text('old') });
  fs.mkdirSync(`${project.home}/.cursor`);
  const { url, api, buildId: from, found } = await startServer(project, ['dev']);

  const { cellRange } = (await api.describeTable({ table: 'people' })).locator;
  const { rows } = await post(url, 'rows', { build: from, path: 'people.csv', cellRange, offset: 1250, limit: 500 });
  const ids = Array.from({ length: 500 }, (_, at) => 1251 + at);
  expect(rows).toEqual(ids.map((id) => ({ row: id + (id > 1500 ? 2 : 1), cells: [id, `name${id}`] })));

  project.write({ 'a.md': `Preface.\n\n${text('fresh')}` });
  await eventually(() => found('fresh')).toEqual(['a.md']);
  const { sections } = await post(url, 'fileChanges', { from, to: 'active', path: 'a.md' });
  expect(sections.map(({ change, headingPath }) => [change, ...headingPath])).toEqual([
    ['added'],
    ['changed', 'A', 'B'],
  ]);
  expect(sections[1].lines.slice(-2)).toEqual([
    { kind: 'removed', text: 'old', before: 7 },
    { kind: 'added', text: 'fresh', after: 9 },
  ]);

  expect((await post(url, 'timeline', {})).builds[0].summary).toBe('Changed a.md');

  const total = (kinds, field) => kinds.reduce((sum, kind) => sum + kind[field], 0);
  const { kinds } = await post(url, 'sharing', { from, to: 'active' });
  expect(total(kinds, 'shared') + total(kinds, 'onlyTo')).toBe(project.json('pack', '--output', project.home).objects);
  expect(kinds.find(({ kind }) => kind === 'artifact')).toMatchObject({ shared: 1, onlyFrom: 1, onlyTo: 1 });

  const stateOf = async (id) => (await post(url, 'integrations', {})).clients.find((client) => client.id === id).state;
  expect([await stateOf('cursor'), await stateOf('codex')]).toEqual(['installed', 'absent']);
  project.lore('connect', 'cursor', '--yes');
  expect(await stateOf('cursor')).toBe('connected');
});

test('there is no Studio under lore serve, or behind a token', async () => {
  const project = projectWith({ 'a.md': '# A\n' });
  const token = 'a-token-of-enough-length';
  const guarded = await startServer(project, ['dev'], { env: { LORE_SERVE_TOKEN: token } });
  for (const { url } of [guarded, await startServer(project, ['serve'])]) {
    const headers = { ...JSON_TYPE, origin: url, authorization: `Bearer ${token}` };
    expect((await fetch(url, { headers })).status).toBe(404);
    expect((await post(url, 'timeline', {}, headers)).status).toBe(404);
  }
});
