import { expect, test } from 'vitest';
import { memoryPlatform } from '../../support/cloudflare/platforms.ts';
import { documentOf } from '../../support/cloudflare/projects.ts';
import { testTarget } from '../../support/cloudflare/test-target.ts';

test('the Worker keeps a cold request far below 50 queries and 50 reads', async () => {
  const target = await testTarget(await memoryPlatform());
  const files = Array.from({ length: 100 }, (_, at) => [`docs/${at}.md`, documentOf(at, at === 0 ? 1000 : 5)]);
  files.push(...Array.from({ length: 60 }, (_, at) => [`${at}.csv`, 'name,total\nkulame,1\n']));
  await target.deploy(await target.store.build(Object.fromEntries(files)));
  const { platform } = target;
  const requests = [
    ['/v1/search', { query: 'bababa kulame zuzuzx', limit: 200 }],
    ['/v1/context', { task: 'bababa kulame' }],
    ['/v1/sources/docs/0.md'],
    ['/v1/sources'],
    ['/v1/search', { query: 'babxxa debxxa fibxxa gobxxa kubxxa labxxa mebxxa nibxxa', limit: 200 }],
    ['/v1/tables'],
    ['/v1/query', { sql: 'SELECT * FROM "7.csv"' }],
  ];
  const tool = (name, input) => [
    '/mcp',
    { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: input } },
  ];
  requests.push(
    tool('lore_search', { query: 'bababa kulame zuzuzx babxxa debxxa', limit: 50 }),
    tool('lore_context_for_task', { task: 'bababa kulame zuzuzx babxxa debxxa' }),
    tool('lore_list_tables', {}),
  );
  const headers = {
    authorization: `Bearer ${target.token}`,
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
  };
  for (const [path, body] of requests) {
    await platform.change(platform.inventory);
    [platform.d1.queries, platform.r2.reads] = [0, 0];
    const sent = body && { method: 'POST', body: JSON.stringify(body) };
    const response = await platform.fetch(new Request(platform.url + path, { headers, ...sent }));
    expect(await response.text(), path).toContain('"buildId"');
    expect(Math.max(platform.d1.queries, platform.r2.reads), path).toBeLessThan(25);
  }
});
