import { expect, test } from 'vitest';
import { DEFAULT_HUB } from '../../../targets/local/semantic/model-source.ts';
import { DEFAULT_PROFILE } from '../../../targets/local/semantic/profiles.ts';
import { projectWith } from '../../support/cli.ts';

const HUB = process.env.HF_ENDPOINT || DEFAULT_HUB;
const { modelId, revision } = DEFAULT_PROFILE;

const hubAnswers = () =>
  fetch(`${HUB}/${modelId}/resolve/${revision}/config.json`, {
    method: 'HEAD',
    signal: AbortSignal.timeout(15_000),
  }).then(
    ({ ok }) => ok,
    () => false,
  );

const FILES = {
  'refunds.md': '# Refunds\n\nA purchase is reimbursed within thirty days of its return.\n',
  'leave.md': '# Leave\n\nEmployees have twenty-five paid holidays each year.\n',
  'servers.md': '# Servers\n\nThe database is copied to tape every night, under ticket OPS-4471.\n',
  // Its last paragraph lies past the 512 tokens that the model can read at all.
  'minutes.md': `# Minutes\n\n${'The board met, and so on. '.repeat(90)}\n\n${'Puppies and kittens are welcome. '.repeat(8)}\n`,
};

test('the default model installs, and finds what shares no word with the question', async ({ skip }) => {
  if (!(await hubAnswers())) {
    console.warn(`Skipping the tests of the real model, since ${HUB} does not answer.`);
    skip();
  }
  const project = projectWith(FILES);
  // npm and the hub need this machine's settings. What they install goes to the scratch folder.
  Object.assign(project.env, process.env, { XDG_CACHE_HOME: project.home });
  const { embedded, embeddingProfile } = project.json('enhance', 'semantic', '--yes');
  expect([embedded, embeddingProfile]).toEqual([4, DEFAULT_PROFILE]);

  const first = (query, mode) => project.json('search', query, '--mode', mode).hits[0]?.locator.relativePath;
  for (const [query, path] of [
    ['get money back', 'refunds.md'],
    ['vacation allowance', 'leave.md'],
    ['backup schedule', 'servers.md'],
    ['dogs cats pets', 'minutes.md'],
  ]) {
    expect([first(query, 'lexical'), first(query, 'hybrid')]).toEqual([undefined, path]);
  }
  expect(first('OPS-4471', 'hybrid')).toBe('servers.md');

  const warm = project.json('search', 'time off');
  project.write({ '.lore/cache': null });
  expect(project.json('enhance', 'semantic', '--offline').embedded).toBe(4);
  expect(project.json('search', 'time off')).toEqual(warm);
}, 900_000);
