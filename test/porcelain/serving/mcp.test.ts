import { expect, test } from 'vitest';
import { projectWith } from '../../support/cli.ts';
import { stdioClient } from '../../support/servers.ts';

const read = ({ call }) => call('lore_read_source', { path: 'a.md' });

test('with --ensure-current, clients of both protocols see each edit at their next call', async () => {
  const project = projectWith({ 'a.md': 'version 0\n' });
  const clients = await Promise.all(
    ['2026-07-28', '2025-11-25'].map((era) => stdioClient(project, ['--ensure-current'], era)),
  );
  for (let version = 0; version < 4; version++) {
    project.write({ 'a.md': `version ${version}\n` });
    for (const { data } of await Promise.all(clients.map(read))) {
      expect(data).toMatchObject({ text: `version ${version}\n`, sourceState: 'clean' });
    }
  }
  project.lore('rollback');
  expect((await read(clients[0])).data).toMatchObject({
    text: 'version 2\n',
    sourceState: 'dirty',
    notices: [{ code: 'pinned' }],
  });
});

test('piped requests are all answered, with nothing else on standard output', () => {
  const project = projectWith({ 'a.md': '# Alpha\n' });
  const hello = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '0' } };
  const input = [
    { id: 1, method: 'initialize', params: hello },
    { method: 'notifications/initialized' },
    { id: 2, method: 'tools/call', params: { name: 'lore_search', arguments: { query: 'alpha' } } },
  ].map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const { status, stdout, stderr } = project.run(['mcp', '--ensure-current'], { input: input.join('') });
  expect([status, stderr]).toEqual([0, expect.stringContaining('Activated')]);
  expect(
    stdout
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { id: 1, result: { serverInfo: { name: 'lorepack' } } },
    { id: 2, result: { structuredContent: { hits: [{ text: '# Alpha\n' }] } } },
  ]);
});
