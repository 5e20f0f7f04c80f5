import fs from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Link } from '../../objects/link.ts';
import { Repository } from '../../plumbing/repository.ts';
import { Sources } from '../../plumbing/wiki/sources.ts';
import { folderWith, projectWith } from '../support/cli.ts';
import { eventually, startServer, stdioClient } from '../support/servers.ts';
import { toyProject } from '../support/toy-model.ts';
import { CLAUDE_FILE, CODEX_FILE, configWith, fixture, line, projectWithTranscripts } from '../support/transcripts.ts';
import { setUp } from './deploy/project-with-target.ts';

const CARTS = expect.stringMatching(/^chats\/claude-code\/project-[0-9a-f]{8}\/carts\.jsonl$/);

test('a build holds the conversations, and no machine path, secret, output or original', () => {
  const project = projectWithTranscripts();
  fs.appendFileSync(project.path('lore.yaml'), 'package: { includeOriginals: true }\n');
  const { buildId } = project.json('build');
  const paths = project.lore('ls-tree', '-r', 'active').trim().split('\n');
  expect(paths.map((entry) => entry.split('\t')[1])).toEqual(['carts.md', CARTS, `chats/${CODEX_FILE}`]);
  expect(fs.readFileSync(project.path('lore.lock'), 'utf8')).toContain('transcript:');

  const artifact = project.lore('rev-parse', `active:chats/${CODEX_FILE}`);
  expect(project.lore('hash-object', join(project.talks, CODEX_FILE))).toBe(artifact);

  const ids = project.lore('ls-objects', 'active').match(/[0-9a-f]{64}/g);
  const { stdout } = project.run(['cat-object', '--batch'], { input: ids.join('\n') });
  expect(stdout).toContain('Postgres');
  expect(stdout).not.toMatch(/\bada\b|Users|talks|not-a-real-one|marmalade|quince/);
  expect(stdout.match(/"type":"blob"/g)).toHaveLength(1);

  const elsewhere = projectWithTranscripts();
  fs.renameSync(elsewhere.talks, join(elsewhere.home, 'moved'));
  const source = '{ id: chats, kind: transcripts, root: ../home/moved }';
  elsewhere.write({ 'lore.yaml': configWith(source, 'package: { includeOriginals: true }\n') });
  expect(elsewhere.json('build').buildId).toBe(buildId);
});

test('no other source reads the transcripts of a folder inside the project, and include sees real names', () => {
  const project = projectWith({
    'lore.yaml': configWith('{ kind: transcripts, root: talks, include: "-home-ada-shop/**" }'),
    '.gitignore': '*.jsonl\n',
    '.loreignore': '!talks/**\n',
    'talks/README.md': '# Talks\n',
    'talks/-home-ada-shop/a.jsonl': line('user', 'Kept'),
    'talks/-home-ada-shop/tool-results/a.txt': 'Output',
    'talks/b/tool-results/a.txt': 'Output',
    'talks/sessions-index.json': '{}',
    'talks/b.jsonl': line('user', 'Left out'),
  });
  project.lore('build');
  expect(project.lore('ls-tree', '-r', 'active').match(/(?<=\t).+/g)).toEqual([
    'talks/README.md',
    expect.stringMatching(/^talks\/project-\w{8}\/a\.jsonl$/),
  ]);
  project.write({
    'lore.yaml': 'version: 1\nname: test\nsources: [{ kind: transcripts, root: talks/-home-ada-shop }]\n',
  });
  project.lore('build');
  expect(project.lore('ls-tree', '-r', 'active')).toMatch(/^[^\n]+\ttalks\/project-\w{8}\/a\.jsonl\n$/);
  expect(project.lore('cat-object', 'active')).not.toContain('-ada-');
  project.write({ 'lore.yaml': configWith('{ root: talks, toolOutput: true }') });
  expect(project.failure('build').code).toBe('LORE_E_CONFIG_INVALID');
});

test('search filters by role, date and file, and a hit leads to the turns around it', async () => {
  const project = projectWithTranscripts();
  project.lore('build');
  const { call } = await stdioClient(project);
  const search = async (filters) => (await call('lore_search', { query: 'carts', filters })).data.hits;
  const turns = async (filters) => (await search(filters)).map(({ locator }) => locator.turn).sort();
  expect(await turns({})).toEqual([1, 2, 3, 4, 5, 8, undefined]);
  expect(await turns({ roles: ['assistant', 'summary'] })).toEqual([2, 5, 8]);
  expect(await turns({ until: '2026-03-02' })).toEqual([1, 2]);
  expect(await turns({ since: '2026-03-04T15:31+01:00', until: '2026-03-04T14:31' })).toEqual([4, 5]);
  expect(await turns({ touched: ['src/store'] })).toEqual([2]);
  expect(await turns({ touched: ['*.ts'], since: '2026-03-03' })).toEqual([5]);
  expect((await call('lore_search', { query: 'carts', filters: { since: '2026-02-31' } })).isError).toBe(true);

  const absolute = await call('lore_search', { query: 'carts', filters: { touched: ['/srv/shop/src/cart.ts'] } });
  expect(absolute.data.notices).toEqual([
    { code: 'no-source', message: expect.stringMatching(/^No turn.+Write a file/) },
  ]);

  const quoted = async (filters) => {
    const { overview, selected } = (await call('lore_context_for_task', { task: 'Redis', filters })).data;
    return [...overview, ...selected].map(({ locator }) => locator.turn).sort();
  };
  expect(await quoted({})).toEqual([1, 2, 3]);
  expect(await quoted({ roles: ['assistant'] })).toEqual([2]);

  const [hit] = await search({ touched: ['expire.ts'] });
  expect(hit).toMatchObject({ title: 'Where carts live', turn: { role: 'assistant', edited: ['jobs/expire.ts'] } });
  expect((await call('lore_search', { query: 'Redis' })).text).toContain('; assistant, 2026-03-02 09:00 UTC)');
  const read = async (more) => (await call('lore_read_source', { locator: hit.locator, ...more })).data;
  expect((await read()).turns.map(({ number }) => number)).toEqual([3, 4, 5, 6, 7]);
  expect((await read({ around: 0 })).text).toBe(hit.text);

  const flags = ['--role', 'assistant', '--since', '2026-03-01', '--until', '1h', '--touched', 'src/cart.ts'];
  expect(project.json('search', 'carts', ...flags).hits.map(({ locator }) => locator.turn)).toEqual([2]);
  const path = hit.locator.relativePath;
  expect(project.lore('read', path, '--turn', '1', '--around', '1').match(/^\w+(?=, 2026)/gm)).toEqual([
    'User',
    'Assistant',
  ]);
  expect(project.failure('read', path, '--around', '1').code).toBe('LORE_E_INVALID_ARGUMENT');
});

test('lore dev follows appends and new conversations, to the build that a cold run makes', async () => {
  const project = projectWithTranscripts();
  const { found, api } = await startServer(project, ['dev'], { env: { LORE_REVALIDATE_INTERVAL_MS: '600000' } });
  const next = line('user', 'What about walruses?');
  project.append(CLAUDE_FILE, line('assistant', 'Otters first.') + next.slice(0, 40));
  await eventually(() => found('otters')).toEqual([CARTS]);
  project.append(CLAUDE_FILE, next.slice(40));
  await eventually(() => found('walruses')).toEqual([CARTS]);
  fs.mkdirSync(join(project.talks, '-srv-zoo'));
  project.append('-srv-zoo/a.jsonl', line('user', 'Narwhals'));
  await eventually(() => found('narwhals')).toHaveLength(1);

  const cold = projectWithTranscripts();
  fs.cpSync(project.talks, cold.talks, { recursive: true });
  expect(cold.json('build').buildId).toBe((await api.describeBuild()).buildId);
});

test('after a plan, a rollback and a gc, an append still gives a whole build', () => {
  const project = projectWithTranscripts();
  project.lore('build');
  for (const between of [['plan'], ['build'], ['rollback']]) {
    project.append(CLAUDE_FILE, line('user', `Before ${between}`));
    project.lore(...between);
  }
  project.lore('gc');
  const { buildId, parsed } = project.json('build');
  project.lore('fsck');
  fs.rmSync(project.path('.lore'), { recursive: true });
  expect([project.json('build').buildId, parsed]).toEqual([buildId, 1]);

  const bookmarks = () => fs.globSync('.lore/cache/transcript-*', { cwd: project.root });
  expect(bookmarks()).toHaveLength(2);
  fs.rmSync(join(project.talks, CODEX_FILE));
  project.lore('build');
  expect(bookmarks()).toHaveLength(1);
});

const REFUSED = { status: 1, code: 'LORE_E_HOLDS_TRANSCRIPTS' };

test('pack and push need --include-transcripts, also for a tagged build', () => {
  const project = projectWithTranscripts();
  const { buildId } = project.json('build');
  const [archive, remote] = [join(project.home, 'a.lorepack'), join(project.home, 'remote')];
  expect(project.failure('pack', '--output', archive)).toMatchObject(REFUSED);
  expect(project.failure('push', remote)).toMatchObject(REFUSED);
  expect(fs.readdirSync(project.home).filter((name) => /lorepack|remote/.test(name))).toEqual([]);
  project.lore('pack', '--output', archive, '--include-transcripts');
  const receiver = folderWith();
  receiver.lore('unpack', archive, '--activate');
  expect(receiver.json('search', 'tax', '--role', 'user')).toMatchObject({ buildId, hits: [{ turn: { number: 1 } }] });

  project.lore('tag', 'talks');
  project.write({ '.loreignore': 'chats/**\n' });
  project.lore('build');
  expect(project.failure('push', remote)).toMatchObject(REFUSED);
  project.lore('push', remote, '--no-tags');
  project.lore('push', remote, '--include-transcripts');
});

test('deploy needs --include-transcripts, and the target filters turns too', async () => {
  const { account, project, token } = await setUp();
  project.write({
    'lore.yaml': configWith('{ kind: transcripts, root: talks }'),
    'talks/a.jsonl': fixture(CLAUDE_FILE),
  });
  expect(await project.json('deploy', '--dry-run')).toMatchObject(REFUSED);
  expect(await project.json('deploy', '--yes')).toMatchObject(REFUSED);
  expect(account.platform.r2.objects.size).toBe(0);
  expect(await project.json('deploy', '--yes', '--include-transcripts')).toMatchObject({ status: 0, state: 'active' });
  const response = await fetch(`${account.url}/v1/search`, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    body: JSON.stringify({ query: 'carts', filters: { touched: ['jobs'], roles: ['assistant'] } }),
  });
  expect((await response.json()).hits.map(({ locator }) => locator.turn)).toEqual([5]);
});

test('an append embeds only its turn, even if it renames the conversation, and filters hold for meaning', () => {
  const project = toyProject({
    'lore.yaml': configWith('{ kind: transcripts, root: talks }'),
    'talks/a.jsonl': fixture(CLAUDE_FILE),
  });
  project.enable();
  const renaming = '{"type":"custom-title","customTitle":"Travel"}\n';
  fs.appendFileSync(project.path('talks/a.jsonl'), line('user', 'Hire a car.') + renaming);
  expect(project.json('build').embedded).toBe(1);
  const turns = (role) => project.json('search', 'automobile', '--role', role).hits.map(({ turn }) => turn.number);
  expect(turns('user')[0]).toBe(9);
  expect(turns('assistant')).not.toContain(9);
});

test('the wiki takes no transcript for a source', async () => {
  const project = projectWithTranscripts();
  project.lore('build');
  const repository = new Repository(project.root, project.env);
  onTestFinished(() => repository.close());
  const build = await repository.objects.read(new Link('build', repository.store.refs().active));
  expect([...(await Sources.of(repository.objects, build, 'wiki')).entries.keys()]).toEqual(['carts.md']);
});
