// Runs the checks of a deployment against a Cloudflare account, through the built command, and then deletes what it
// made: one Worker, one database and one bucket, all named lore-check-<random>.
//
//   CLOUDFLARE_API_TOKEN=… node .dev/check-cloudflare.mjs [--every N] [-- flags of `lore target add`]
//
// It kills a deploy at every Nth call to the API (default 3), before and after that call takes effect.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { checksOf, versionOf, wordsFrom } from '../test/support/cloudflare/projects.ts';

const LORE = join(import.meta.dirname, '..', 'dist', 'lore.cjs');
const API = process.env.CLOUDFLARE_API_BASE_URL || 'https://api.cloudflare.com/client/v4';
const { values, positionals } = parseArgs({
  options: { every: { type: 'string', default: '3' } },
  allowPositionals: true,
});
assert(process.env.CLOUDFLARE_API_TOKEN, 'Set CLOUDFLARE_API_TOKEN.');
assert(/^[1-9]\d*$/.test(values.every), '--every takes a whole number.');

const root = fs.mkdtempSync(join(tmpdir(), 'lore-check-'));
fs.writeFileSync(
  join(root, 'lore.yaml'),
  `version: 1\nname: check-${crypto.randomUUID().slice(0, 8)}\nsources: [docs]\n`,
);

function start(args, env = {}) {
  const child = spawn(process.execPath, [LORE, '--json', ...args], {
    cwd: root,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const chunks = [];
  child.stdout.on('data', (chunk) => chunks.push(chunk));
  return {
    child,
    ended: once(child, 'close').then(([status]) => ({ status, output: Buffer.concat(chunks).toString() })),
  };
}

async function lore(...args) {
  const { output, status } = await start(args).ended;
  assert.equal(status, 0, `lore ${args.join(' ')}: ${output}`);
  return JSON.parse(output);
}

const versions = [];

async function buildNextVersion() {
  fs.rmSync(join(root, 'docs'), { recursive: true, force: true });
  for (const [path, content] of Object.entries(versionOf(versions.length))) {
    fs.mkdirSync(dirname(join(root, 'docs', path)), { recursive: true });
    fs.writeFileSync(join(root, 'docs', path), content);
  }
  versions.push((await lore('build')).buildId);
  return versions.at(-1);
}

const deploy = (...flags) => lore('deploy', '--yes', '--no-build', ...flags);

/** Passes calls on to the API, and kills the deploy at call number `at`. Gives whether it got that far. */
async function deployKilledAt(at, takesEffect) {
  let calls = 0;
  const proxy = createServer(async (request, response) => {
    const isLast = ++calls === at;
    const { authorization, 'content-type': type = 'application/json' } = request.headers;
    const body = await buffer(request);
    if (isLast && !takesEffect) return run.child.kill('SIGKILL');
    const reply = await fetch(API + request.url, {
      method: request.method,
      headers: { authorization, 'content-type': type },
      ...(body.length > 0 && { body }),
    });
    if (isLast) return run.child.kill('SIGKILL');
    response
      .writeHead(reply.status, { 'retry-after': reply.headers.get('retry-after') ?? '0' })
      .end(await reply.bytes());
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const run = start(['deploy', '--yes', '--no-build'], {
    CLOUDFLARE_API_BASE_URL: `http://127.0.0.1:${proxy.address().port}`,
  });
  const { status, output } = await run.ended;
  proxy.close().closeAllConnections();
  assert(calls >= at || status === 0, output);
  return calls >= at;
}

async function check({ url, token }) {
  const headers = { authorization: `Bearer ${token}` };
  const post = async (origin, path, body) =>
    (await fetch(origin + path, { method: 'POST', headers, body: JSON.stringify(body) })).json();
  const served = async () => (await (await fetch(`${url}/health`, { headers })).json()).buildId;

  /** The Worker must serve one of `allowed`, and answer as the local server does for that build. */
  async function expectServing(allowed, questions = []) {
    const build = await served();
    assert(allowed.includes(build), `It serves ${build}, not ${allowed.join(' or ')}.`);
    const { queries, sql } = checksOf(versions.indexOf(build));
    const requests = [
      ...[...queries, ...questions].map((query) => ['/v1/search', { query }]),
      ['/v1/query', { sql: sql[0] }],
    ];
    for (const [path, request] of requests) {
      const expected = await post(localUrl, path, { ...request, build });
      assert(!expected.error, JSON.stringify(expected));
      assert.deepEqual(await post(url, path, request), { ...expected, sourceState: 'unknown' });
    }
  }

  await buildNextVersion();
  const server = start(['serve', '--port', '0']);
  using _ = { [Symbol.dispose]: () => server.child.kill() };
  const localUrl = JSON.parse((await once(server.child.stdout, 'data'))[0]).url;

  await deploy();
  await expectServing([versions[0]]);
  assert.equal((await fetch(`${url}/v1/build`)).status, 401);
  const client = new Client({ name: 'check', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit: { headers } }));
  const found = await client.callTool({ name: 'lore_search', arguments: { query: 'edition0' } });
  await client.close();
  assert.equal(found.structuredContent.hits[0].locator.relativePath, 'docs/guide.md');
  console.log('ok  deploy, token, MCP search and SQL');

  while (versions.length < 4) {
    await buildNextVersion();
    const { usage, plan } = await deploy();
    console.log(
      `    ${plan.projection.slot} slot: ${plan.rowsWritten} rows planned, and ${usage.rowsWritten} counted by D1`,
    );
  }
  const words = wordsFrom(7);
  await expectServing(
    [versions[3]],
    Array.from({ length: 100 }, (_, at) => words(1 + (at % 6))),
  );
  console.log('ok  100 questions on a patched slot equal the local answers');

  assert.equal((await lore('rollback', '--target', 'cloudflare')).materialised, false);
  await expectServing([versions[2]]);
  console.log('ok  rollback');

  for (const takesEffect of [false, true]) {
    for (let [at, isKilled] = [1, true]; isKilled; at += Number(values.every)) {
      const [old, build] = [await served(), await buildNextVersion()];
      isKilled = await deployKilledAt(at, takesEffect);
      await expectServing([old, build]);
      await deploy('--resume');
      await expectServing([build]);
    }
  }
  console.log('ok  a killed deploy leaves a whole build, and --resume finishes it');

  const rivals = [await buildNextVersion(), await buildNextVersion()];
  const outcomes = await Promise.all(rivals.map((build) => start(['deploy', '--yes', '--build', build]).ended));
  await expectServing(rivals.filter((_, at) => outcomes[at].status === 0));
  console.log('ok  two deploys at once');

  const active = await served();
  assert((await lore('prune', '--target', 'cloudflare', '--keep', '1', '--yes')).applied);
  await expectServing([active]);
  console.log('ok  prune');
}

const target = await lore('target', 'add', 'cloudflare', '--yes', ...positionals);
try {
  await check(target);
} finally {
  await lore('target', 'remove', 'cloudflare', '--delete', '--yes');
  fs.rmSync(root, { recursive: true, force: true });
}
console.log(`All checks passed, and ${target.worker} is deleted.`);
