import { projectWith } from '../../support/cli.ts';
import { loopbackAccount } from '../../support/cloudflare/account.ts';
import { memoryPlatform } from '../../support/cloudflare/platforms.ts';

const FILES = {
  'refunds.md': '# Refunds\n\nA refund takes fourteen days.\n',
  'fees.csv': 'name,fee\nlate,5\nlost,9\n',
};
export const EDIT = { 'refunds.md': '# Refunds\n\nA refund takes thirty days.\n' };

/** The account runs in this process, so commands must not block it. */
export function projectOn(account, files) {
  const project = projectWith(files);
  const start = (args, env) => project.start(args, { env: { ...account.env, ...env } });
  async function json(...args) {
    const { status, stdout } = await start(['--json', ...args]).ended;
    const { error, ...result } = JSON.parse(stdout);
    return { status, ...result, ...error };
  }
  return { ...project, start, json, add: () => json('target', 'add', 'cloudflare', '--url', account.url, '--yes') };
}

export async function setUp() {
  const account = await loopbackAccount(await memoryPlatform());
  const project = projectOn(account, FILES);
  const { token } = await project.add();
  const health = (bearer = token) => fetch(`${account.url}/health`, { headers: { authorization: `Bearer ${bearer}` } });
  return { account, project, token, served: async (bearer) => (await (await health(bearer)).json()).buildId };
}
