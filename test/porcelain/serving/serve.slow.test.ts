import { expect, test } from 'vitest';
import { projectWith } from '../../support/cli.ts';
import { startServer } from '../../support/servers.ts';

test('a taken port is an error if it was asked for, and gives way to the next if not', async () => {
  const project = projectWith({ 'a.md': '# Alpha\n' });
  project.lore('build');
  const { port } = await startServer(project, ['serve']);
  expect(project.failure('serve', '--port', String(port))).toMatchObject({
    status: 3,
    message: expect.stringContaining('in use'),
  });
  const next = await startServer(project, ['serve'], { anyPort: false, env: { LORE_DEV_PORT: String(port) } });
  expect(next.port).toBeGreaterThan(port);
});
