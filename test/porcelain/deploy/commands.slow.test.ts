import fs from 'node:fs';
import { expect, test } from 'vitest';
import { EDIT, projectOn, setUp } from './project-with-target.ts';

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
  const second = await project.json('deploy', '--resume', '--yes');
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
