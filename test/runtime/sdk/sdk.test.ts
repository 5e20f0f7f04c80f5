import { expect, test } from 'vitest';
import { OPERATIONS } from '../../../runtime/api/operations.ts';
import { createClient, LoreError } from '../../../runtime/sdk/sdk.ts';
import { memoryApp } from '../../support/memory-host.ts';

const PATH = 'docs/50% off?.md';
const FILES = {
  [PATH]: '# Sale\n\nAll teapots.\n\n## Terms\n\nNo returns.\n',
  'prices.csv': 'item,price\nteapot,12\n',
};
const REQUESTS = {
  search: { query: 'teapots', filters: { types: ['md'] } },
  contextForTask: { task: 'teapots' },
  readSource: { path: PATH, heading: ['Sale', 'Terms'], lines: { start: 7 } },
  browse: { recursive: true, limit: 1 },
  describeTable: { table: 'prices' },
  queryTable: { sql: 'SELECT * FROM prices' },
  diff: { patch: true },
};

test('every operation has a method, whose result keeps its contract', async () => {
  const { url, fetch, ids } = await memoryApp([{ 'a.md': '# A\n' }, FILES]);
  const client = createClient({ url: `${url}/v1/`, fetch });
  for (const [name, { output }] of Object.entries(OPERATIONS)) {
    const result = await client[name](REQUESTS[name]);
    expect(output.parse(result), name).toEqual({ ...result, buildId: ids[1] });
  }
  expect((await client.readSource(REQUESTS.readSource)).text).toBe('No returns.\n');
});

test('every failure is a LoreError', async () => {
  const { url, fetch } = await memoryApp([FILES]);
  const failure = (options, path = 'absent.md') =>
    createClient({ url, ...options })
      .readSource({ path })
      .catch((error) => error);
  expect(await failure({ fetch })).toBeInstanceOf(LoreError);
  expect(await failure({ fetch })).toMatchObject({ code: 'LORE_E_NOT_FOUND', remediation: expect.any(String) });
  expect(await failure({ fetch }, '..')).toMatchObject({ code: 'LORE_E_INVALID_ARGUMENT' });
  expect(await failure({ fetch: async () => new Response('<html>') })).toMatchObject({ code: 'LORE_E_REMOTE' });
  expect(await failure({ fetch: () => Promise.reject(new Error('refused')) })).toMatchObject({ code: 'LORE_E_REMOTE' });
});
