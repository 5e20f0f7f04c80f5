import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { checkPort, checkWatcher } from '../../../porcelain/setup/serving-checks.ts';
import { projectWith } from '../../support/cli.ts';

test('the port is reported as taken, and then as free', async () => {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const env = { LORE_DEV_PORT: String(server.address().port) };
  expect(await checkPort({ env })).toMatchObject({ status: 'warn', message: expect.stringContaining('in use') });
  await once(server.close(), 'close');
  expect((await checkPort({ env })).status).toBe('ok');
});

test('a system that gives no watches is reported', async () => {
  const watch = vi.spyOn(fs, 'watch').mockImplementation(() => {
    throw new Error('ENOSPC: limit reached');
  });
  onTestFinished(() => watch.mockRestore());
  expect(await checkWatcher({ env: {} })).toMatchObject({ status: 'warn', message: expect.stringContaining('ENOSPC') });
});

test('doctor finds an entry whose Node is gone and a running lore dev, and --ci looks at neither', () => {
  const entry = { command: '/gone/node', args: ['lore.js', 'mcp', '--project', '.', '--ensure-current'] };
  const dev = {
    format: 1,
    pid: process.pid,
    url: 'http://127.0.0.1:1',
    port: 1,
    startedAt: '',
    watcher: { state: 'watching' },
  };
  const project = projectWith({
    '.cursor/mcp.json': JSON.stringify({ mcpServers: { lore: entry } }),
    '.lore/dev.json': JSON.stringify(dev),
  });
  const { status, stdout } = project.run(['doctor']);
  expect(status).toBe(3);
  expect(stdout).toMatch(/fail +clients .*\/gone\/node, which is gone.*ok +port +lore dev serves.*ok +watcher/s);
  expect(project.lore('doctor', '--ci')).not.toMatch(/clients|watcher/);
});
