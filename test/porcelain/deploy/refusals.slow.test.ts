import fs from 'node:fs';
import { expect, test } from 'vitest';
import { buildIdOf, buildLink } from '../../../objects/link.ts';
import { Repository } from '../../../plumbing/repository.ts';
import { WRANGLER_VERSION } from '../../../targets/cloudflare/wrangler.ts';
import { scratchFolder, writeFiles } from '../../support/cli.ts';
import { EDIT, setUp } from './project-with-target.ts';

test.each(['SIGINT', 'SIGKILL'])(
  '--resume finishes the build that %s stopped, unless another came between',
  async (signal) => {
    const { account, project, served } = await setUp();
    async function stopDeploy() {
      const { child, ended } = project.start(['--json', 'deploy', '--yes']);
      account.intercept = async (request, send) => {
        if (request.method !== 'PUT') return send(request);
        child.kill(signal);
        await ended;
        return new Response('', { status: 500 });
      };
      await ended;
      account.intercept = (request, send) => send(request);
      return project.json('target', 'status');
    }
    const { unfinishedDeploy, buildId } = await stopDeploy();
    expect(buildId).toBeNull();
    const wanted = (await project.json('status')).buildId;
    project.write(EDIT);
    expect(await project.json('deploy', 'cloudflare', '--resume', unfinishedDeploy)).toMatchObject({
      id: unfinishedDeploy,
      state: 'active',
    });
    expect(await served()).toBe(wanted);

    const overtaken = (await stopDeploy()).unfinishedDeploy;
    project.write({ 'new.md': '# New\n' });
    const { buildId: newest } = await project.json('deploy', '--yes');
    expect([(await project.json('deploy', '--resume', overtaken)).code, await served()]).toEqual([
      'LORE_E_REF_CONFLICT',
      newest,
    ]);
  },
);

test('keeps to a pinned build, and stops at failing tests and at a lost capability', async () => {
  const { project, served } = await setUp();
  const { buildId } = await project.json('build');
  project.write(EDIT);
  project.lore('build');
  project.lore('rollback');
  const { stdout, stderr } = await project.start(['deploy', '--yes']).ended;
  expect([stderr.includes('pinned'), stdout.includes('Pinned'), await served()]).toEqual([true, true, buildId]);
  expect(await project.json('deploy', '--dry-run')).toMatchObject({ buildId, pinned: true });

  project.lore('build');
  project.write({
    'lore.test.yaml':
      'version: 1\ntests:\n  - name: fees\n    sql: SELECT sum(fee) FROM fees\n    expect:\n      rows: [[15]]\n',
  });
  expect(await project.json('deploy', '--yes', '--no-build')).toMatchObject({ status: 2, code: 'LORE_E_TESTS_FAILED' });
  expect(await served()).toBe(buildId);

  const repository = new Repository(project.root, {});
  const semantic = await repository.exclusive({}, async (transaction) => {
    const build = await repository.objects.read(buildLink(buildId));
    const link = transaction.draft.writer.write({ ...build, capabilities: [...build.capabilities, 'semantic-search'] });
    transaction.commit([{ event: 'import', build: link.id }]);
    return buildIdOf(link);
  });
  repository.close();
  const args = ['deploy', '--yes', '--skip-tests', '--build', semantic];
  expect((await project.json(...args)).code).toBe('LORE_E_CAPABILITY_LOSS');
  expect(await project.json(...args, '--allow-capability-loss', 'semantic-search')).toMatchObject({
    state: 'active',
    capabilitiesLost: ['semantic-search'],
  });
});

test('a failed deploy is noticed by doctor, and resumes without a second consent to transcripts', async () => {
  const { account, project } = await setUp();
  const turn = { type: 'user', uuid: 'u', sessionId: 's', message: { role: 'user', content: 'How do refunds work?' } };
  project.write({
    'lore.yaml': 'version: 1\nname: test\nsources: [{ kind: transcripts, root: talks }]\n',
    'talks/a.jsonl': `${JSON.stringify(turn)}\n`,
  });
  const finding = async () => (await project.json('doctor')).checks.find(({ name }) => name === 'targets');
  expect((await project.json('deploy', '--yes')).code).toBe('LORE_E_HOLDS_TRANSCRIPTS');
  account.intercept = (request, send) => (request.method === 'PUT' ? new Response('', { status: 400 }) : send(request));
  expect((await project.json('deploy', '--yes', '--include-transcripts')).code).toBe('LORE_E_REMOTE');
  expect(await finding()).toMatchObject({ status: 'warn', remediation: expect.stringContaining('--resume') });
  account.intercept = (request, send) => send(request);
  expect((await project.json('deploy', '--resume')).state).toBe('active');
  expect((await finding()).status).toBe('ok');

  expect((await project.json('target', 'add', 'cloudflare', '--past-builds', '--yes')).pastBuilds).toBe(true);
  expect((await project.json('target', 'status')).pastBuilds).toBe(true);
});

test('no token reaches the output or a stored file', async () => {
  const { account, project, token } = await setUp();
  const cache = scratchFolder();
  const wrangler = `lorepack/wrangler-${WRANGLER_VERSION}/node_modules/wrangler`;
  writeFiles(cache, {
    [`${wrangler}/package.json`]: '{}',
    [`${wrangler}/bin/wrangler.js`]: 'console.log("{api-token")',
  });
  let seen = '';
  async function codeOf(args, env) {
    const { stdout, stderr } = await project.start(['--json', '--verbose', ...args], env).ended;
    seen += stdout + stderr;
    return JSON.parse(stdout).error?.code;
  }
  expect(await codeOf(['deploy', '--yes'])).toBeUndefined();
  project.write(EDIT);
  account.intercept = (request, send) => {
    const errors = [{ message: `Refused ${request.headers.get('authorization')}` }];
    return request.method === 'PUT' ? Response.json({ success: false, errors }, { status: 400 }) : send(request);
  };
  expect(await codeOf(['deploy', '--yes'])).toBe('LORE_E_REMOTE');
  for (const flags of [
    ['--account', 'api-token'],
    ['--url', account.url.replace('//', '//:api-token@')],
  ]) {
    expect(await codeOf(['target', 'add', 'cloudflare', '--yes', ...flags])).toBe('LORE_E_INVALID_ARGUMENT');
  }
  expect(await codeOf(['target', 'status'], { CLOUDFLARE_API_TOKEN: '', XDG_CACHE_HOME: cache })).toBe(
    'LORE_E_ENVIRONMENT',
  );
  for (const path of fs.globSync(project.path('.lore/targets/**/*.json'))) seen += fs.readFileSync(path, 'utf8');
  expect(seen).toContain('"state": "failed"');
  expect(seen).not.toMatch(new RegExp(`api-token|${token}|lore_token_`));
});

test('bad input gets a clear error', async () => {
  const { project } = await setUp();
  const path = project.path('.lore/targets/cloudflare.json');
  const text = fs.readFileSync(path, 'utf8');
  const codeOf = async (args, env) =>
    JSON.parse((await project.start(['--json', ...args], env).ended).stdout).error?.code;
  expect(await codeOf(['deploy', '../x'])).toBe('LORE_E_NOT_FOUND');
  expect(await codeOf(['target', 'add', 'cloudflare', '--bucket', 'A/b'])).toBe('LORE_E_INVALID_ARGUMENT');
  expect(await codeOf(['target', 'status'], { CLOUDFLARE_API_TOKEN: '' })).toBe('LORE_E_ENVIRONMENT');
  expect(await codeOf(['target', 'status'], { CLOUDFLARE_API_TOKEN: 'wrong' })).toBe('LORE_E_REMOTE');
  const saved = [
    [`\ufeff${text.replaceAll('\n', '\r\n')}`, undefined],
    [text.slice(0, 40), 'LORE_E_CONFIG_INVALID'],
    [text.replace('"format": 1', '"format": 2'), 'LORE_E_FORMAT_UNSUPPORTED'],
  ];
  for (const [content, code] of saved) {
    fs.writeFileSync(path, content);
    expect(await codeOf(['target', 'list'])).toBe(code);
  }
});
