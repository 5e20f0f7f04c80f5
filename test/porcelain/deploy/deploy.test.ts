import fs from 'node:fs';
import { expect, test } from 'vitest';
import { buildIdOf, buildLink } from '../../../objects/link.ts';
import { Repository } from '../../../plumbing/repository.ts';
import { projectWith } from '../../support/cli.ts';
import { loopbackAccount } from '../../support/cloudflare/account.ts';
import { memoryPlatform } from '../../support/cloudflare/platforms.ts';

const FILES = {
  'refunds.md': '# Refunds\n\nA refund takes fourteen days.\n',
  'fees.csv': 'name,fee\nlate,5\nlost,9\n',
};
const EDIT = { 'refunds.md': '# Refunds\n\nA refund takes thirty days.\n' };

/** The account runs in this process, so commands must not block it. */
function projectOn(account, files) {
  const project = projectWith(files);
  const start = (args, env) => project.start(args, { env: { ...account.env, ...env } });
  async function json(...args) {
    const { status, stdout } = await start(['--json', ...args]).ended;
    const { error, ...result } = JSON.parse(stdout);
    return { status, ...result, ...error };
  }
  return { ...project, start, json, add: () => json('target', 'add', 'cloudflare', '--url', account.url, '--yes') };
}

async function setUp() {
  const account = await loopbackAccount(await memoryPlatform());
  const project = projectOn(account, FILES);
  const { token } = await project.add();
  const health = (bearer = token) => fetch(`${account.url}/health`, { headers: { authorization: `Bearer ${bearer}` } });
  return { account, project, token, served: async (bearer) => (await (await health(bearer)).json()).buildId };
}

test('add, plan, deploy, status, rollback, pull, prune and remove', async () => {
  const { account, project, token, served } = await setUp();
  expect(fs.readFileSync(project.path('.lore/targets/cloudflare.json'), 'utf8')).not.toMatch(
    new RegExp(`${token}|api-token`),
  );
  const plan = await project.json('deploy', '--dry-run');
  expect(plan).toMatchObject({
    status: 0,
    deployable: true,
    previousBuildId: null,
    projection: { added: 2, tableRows: 2 },
  });
  expect((await project.json('deploy')).code).toBe('LORE_E_CONFIRMATION_NEEDED');
  expect([(await project.json('status')).buildId, account.platform.r2.objects.size]).toEqual([null, 0]);

  const first = await project.json('deploy', 'cloudflare', '--yes');
  expect(first).toMatchObject({
    target: 'cloudflare',
    project: 'test',
    buildId: plan.buildId,
    state: 'active',
    endpoint: `${account.url}/mcp`,
    verification: { search: 'passed', sourceRead: 'passed', tableQuery: 'passed' },
  });
  const stored = JSON.parse(
    fs.readFileSync(project.path(`.lore/targets/cloudflare/receipts/${first.id}.json`), 'utf8'),
  );
  expect(first).toMatchObject(stored);

  project.write(EDIT);
  expect(await project.json('status', '--target', 'cloudflare')).toMatchObject({
    buildId: first.buildId,
    sourceState: 'dirty',
    endpointFault: null,
  });
  expect(await project.json('plan', '--target', 'cloudflare', '--exit-code')).toMatchObject({
    status: 1,
    changed: true,
  });
  const second = await project.json('deploy', '--yes');
  expect([second.previousBuildId, await served()]).toEqual([first.buildId, second.buildId]);
  await project.json('rollback', '--target', 'cloudflare');
  expect([await served(), (await project.json('status')).buildId]).toEqual([first.buildId, second.buildId]);

  const other = projectOn(account, {});
  expect((await other.add()).token).toBeNull();
  expect(await other.json('pull', 'cloudflare')).toMatchObject({ buildId: first.buildId, active: true });
  expect(other.lore('search', 'refund')).toContain('fourteen');

  expect(await project.json('prune', '--target', 'cloudflare', '--keep', '0', '--yes')).toMatchObject({
    dropped: [second.buildId],
    applied: true,
  });
  const rotated = await project.json('target', 'rotate-token', '--yes');
  expect([await served(), await served(rotated.token)]).toEqual([undefined, first.buildId]);
  await project.json('target', 'remove', 'cloudflare', '--delete', '--yes');
  expect([
    Object.values(account.platform.inventory).filter(Boolean),
    (await project.json('target', 'list')).targets,
  ]).toEqual([[], []]);
});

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
  const { stderr } = await project.start(['deploy', '--yes']).ended;
  expect([stderr.includes('pinned'), await served()]).toEqual([true, buildId]);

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
