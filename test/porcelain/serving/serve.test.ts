import { expect, test } from 'vitest';
import { projectWith } from '../../support/cli.ts';
import { startServer } from '../../support/servers.ts';

test('it never builds, says when the sources have changed, and follows other commands', async () => {
  const project = projectWith({ 'a.md': '# Alpha\n' });
  expect(project.failure('serve', '--port', '0')).toMatchObject({ status: 1, code: 'LORE_E_NO_BUILD' });
  const first = project.json('build').buildId;
  const { api, found } = await startServer(project, ['serve'], { env: { LORE_REVALIDATE_INTERVAL_MS: '0' } });

  project.write({ 'a.md': '# Bravo\n' });
  expect(await api.describeBuild()).toMatchObject({
    buildId: first,
    sourceState: 'dirty',
    notices: [{ code: 'stale' }],
  });
  const second = project.json('build', '--no-activate').buildId;
  await expect(api.describeBuild({ build: second })).rejects.toMatchObject({ code: 'LORE_E_UNKNOWN_REVISION' });
  project.lore('activate', second);
  expect(await found('bravo')).toEqual(['a.md']);
  expect(await api.readSource({ path: 'a.md', build: first })).toMatchObject({
    text: '# Alpha\n',
    sourceState: 'dirty',
  });

  project.write({ '.lore/cache': null, 'lore.yaml': 'sources: [' });
  expect(await api.search({ query: 'bravo' })).toMatchObject({ sourceState: 'unknown', hits: [{ text: '# Bravo\n' }] });
});

test('--host needs a token, and a token is then asked of every request', async () => {
  const project = projectWith({ 'a.md': '# Alpha\n' });
  project.lore('build');
  expect(project.failure('serve', '--host', '0.0.0.0').remediation).toContain('LORE_SERVE_TOKEN');
  expect(project.run(['serve'], { env: { LORE_SERVE_TOKEN: '' } }).status).toBe(1);
  const token = 'a-token-of-enough-length';
  const { url, found, output } = await startServer(project, ['serve'], { env: { LORE_SERVE_TOKEN: token } });
  expect((await fetch(`${url}/v1/build`)).status).toBe(401);
  expect(await found('alpha')).toEqual(['a.md']);
  expect(output.stdout + output.stderr).not.toContain(token);
});
