import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { userCacheFolder } from '../../../targets/local/slot-folder.ts';
import { projectWith, REPOSITORY } from '../../support/cli.ts';
import { loopbackAccount } from '../../support/cloudflare/account.ts';
import { installedWrangler, memoryPlatform, workerdPlatform } from '../../support/cloudflare/platforms.ts';

const SHARED_CACHE = { XDG_CACHE_HOME: userCacheFolder() };

test('with --local, the whole flow runs without an account', async () => {
  await installedWrangler();
  const project = projectWith({ 'refunds.md': '# Refunds\n\nA refund takes fourteen days.\n' });
  const json = (...args) => JSON.parse(project.run(['--json', ...args], { env: SHARED_CACHE }).stdout);
  const { token } = json('target', 'add', 'cloudflare', '--local', '--yes');
  expect(json('deploy', '--yes').state).toBe('active');

  const server = project.start(['--json', 'target', 'serve', '--port', '0'], { env: SHARED_CACHE });
  await expect.poll(() => server.output.stdout, { timeout: 120_000 }).toContain('\n');
  const { url } = JSON.parse(server.output.stdout);
  const read = async () =>
    (await fetch(`${url}/v1/sources/refunds.md`, { headers: { authorization: `Bearer ${token}` } })).text();
  try {
    project.write({ 'refunds.md': '# Refunds\n\nA refund takes thirty days.\n' });
    json('deploy', '--yes');
    expect(await read()).toContain('thirty');
    json('rollback', '--target', 'cloudflare');
    expect(await read()).toContain('fourteen');
    expect(json('target', 'remove', 'cloudflare', '--yes').error.message).toContain('Another command');
  } finally {
    server.child.kill('SIGINT');
  }
  expect((await server.ended).status).toBe(0);
  await expect(read()).rejects.toThrow();
  expect(json('target', 'remove', 'cloudflare', '--yes').deleted).toBe(true);
});

test("without an API token, the login is wrangler's", async () => {
  await installedWrangler();
  const account = await loopbackAccount(await memoryPlatform());
  const project = projectWith();
  const env = { ...SHARED_CACHE, CLOUDFLARE_API_BASE_URL: account.env.CLOUDFLARE_API_BASE_URL };
  const add = async () =>
    JSON.parse(
      (await project.start(['--json', 'target', 'add', 'cloudflare', '--yes', '--url', account.url], { env }).ended)
        .stdout,
    );
  expect((await add()).error.message).toBe('You are not logged in to Cloudflare.');
  const login = 'oauth_token = "api-token"\nexpiration_time = "2999-01-01T00:00:00.000Z"\nrefresh_token = "unused"\n';
  project.write({ '../home/.wrangler/config/default.toml': login });
  expect((await add()).token).toMatch(/^lore_token_/);
});

test('the script for a real account passes on workerd', async () => {
  const account = await loopbackAccount(await workerdPlatform());
  const args = [join(REPOSITORY, '.dev', 'check-cloudflare.mjs'), '--every', '11', '--', '--url', account.url];
  const { stdout } = await promisify(execFile)(process.execPath, args, { env: { ...process.env, ...account.env } });
  expect(stdout).toContain('All checks passed');
  expect(Object.values(account.platform.inventory).filter(Boolean)).toEqual([]);
});
