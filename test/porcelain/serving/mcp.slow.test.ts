import { expect, test } from 'vitest';
import { projectWith } from '../../support/cli.ts';
import { stdioClient } from '../../support/servers.ts';

const BROKEN = { 'broken.docx': 'PK\u0003\u0004 cut short' };
const read = ({ call }) => call('lore_read_source', { path: 'a.md' });

test('when the sources cannot be built, only --allow-stale and --active-only give content', async () => {
  const project = projectWith({ 'a.md': 'old\n' });
  project.lore('build');
  project.write({ 'a.md': 'new\n', ...BROKEN });
  const [strict, lenient, blind] = await Promise.all(
    [['--ensure-current'], ['--ensure-current', '--allow-stale'], ['--active-only']].map((flags) =>
      stdioClient(project, flags, '2025-11-25'),
    ),
  );
  expect((await strict.client.listTools()).tools).toHaveLength(9);
  expect(await read(strict)).toEqual({
    isError: true,
    text: expect.stringMatching(/LORE_E_PARSE_FAILED.*broken\.docx/s),
  });
  expect(await read(lenient)).toMatchObject({
    text: expect.stringContaining('may be out of date'),
    data: { text: 'old\n', sourceState: 'dirty', notices: [{ code: 'rebuild-failed' }] },
  });
  expect((await read(blind)).data).toMatchObject({ text: 'old\n', sourceState: 'unknown' });

  project.write({ 'broken.docx': null });
  expect((await read(strict)).data).toMatchObject({ text: 'new\n', sourceState: 'clean' });
});
