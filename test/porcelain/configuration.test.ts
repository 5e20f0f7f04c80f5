import { expect, test } from 'vitest';
import { loadProject } from '../../plumbing/compiler/project.ts';
import { MINIMAL_CONFIG, projectWith } from '../support/cli.ts';

const RULED = `version: 1
name: handbook
sources:
  - ./project-context
rules:
  - match: "archive/**"
    status: archived
  - match: "requirements/current/**"
    status: active
    authority: 100
  - match: "requirements/v2.md"
    supersedes:
      - "requirements/v1.md"
  - match: "nowhere/**"
    status: draft
context:
  defaultProfile: chat
`;

test('rules match within a source, and inspect tells what set each value', () => {
  const paths = ['archive/old.md', 'requirements/current/now.md', 'requirements/v1.md', 'requirements/v2.md'];
  const project = projectWith({
    'lore.yaml': Buffer.from(`\ufeff${RULED.replaceAll('\n', '\r\n')}`, 'utf16le'),
    'outside.md': 'not a source',
    ...Object.fromEntries(paths.map((path) => [`project-context/${path}`, `# ${path}\n`])),
  });
  expect(project.json('build').warnings).toEqual(['Rule 4 (nowhere/**) matches no file.']);
  expect(project.json('inspect', 'rules').files).toEqual([
    { path: 'project-context/archive/old.md', status: 'archived', authority: 50, supersedes: [] },
    { path: 'project-context/requirements/current/now.md', status: 'active', authority: 100, supersedes: [] },
    {
      path: 'project-context/requirements/v2.md',
      status: 'active',
      authority: 50,
      supersedes: ['project-context/requirements/v1.md'],
    },
  ]);
  expect(project.json('inspect', 'project-context/archive/old.md').origins.status).toBe('lore.yaml, rule 1');
  expect(project.json('inspect', 'project-context/requirements/v1.md').supersededBy).toHaveLength(1);
  expect(project.json('config', 'explain', 'context.defaultProfile')).toMatchObject({
    value: 'chat',
    layer: 'lore.yaml',
  });
  expect(project.json('config', 'explain', 'strictRules')).toMatchObject({ value: false, layer: 'default' });
  const { stdout } = project.run(['config', 'explain', 'dev.port', '--json'], { env: { LORE_DEV_PORT: '5000' } });
  expect(JSON.parse(stdout)).toMatchObject({ value: 5000, layer: 'environment' });
});

test('a wrong lore.yaml names its line and leaves the active build readable', () => {
  const project = projectWith({ 'a.md': 'lantern', 'b.md': 'b' });
  const { buildId } = project.json('build');
  for (const [more, message] of [
    ['rules:\n  - match: a.md\n    authority: 500\n', /lore.yaml:6: rules.0.authority/],
    ['rules:\n  - { match: a.md, supersedes: gone.md }\n', /gone.md, which is not among the sources/],
    ['rules:\n  - { match: a.md, supersedes: b.md }\n  - { match: b.md, supersedes: a.md }\n', /cycle/],
    ['strictRules: true\nrules: [{ match: x, status: draft }]\n', /matches no file/],
    ['sorces: []\n', /lore.yaml:4: .*sorces/],
  ]) {
    project.write({ 'lore.yaml': MINIMAL_CONFIG + more });
    expect(project.failure('build')).toMatchObject({ status: 1, message: expect.stringMatching(message) });
  }
  expect(project.json('search', 'lantern')).toMatchObject({ buildId, sourceState: 'unknown', hits: [{}] });
  const doctor = project.run(['doctor', '--ci', '--json']);
  expect(doctor.status).toBe(1);
  expect(JSON.parse(doctor.stdout).checks.filter(({ status }) => status === 'fail')).toMatchObject([
    { name: 'project' },
  ]);
});

test('hard limits fail the build, and an outsized file is skipped by name', () => {
  const project = projectWith({ 'a.md': '# A\n\n## B\n', 'big.md': 'x'.repeat(100) });
  project.write({ 'lore.yaml': `${MINIMAL_CONFIG}limits: { maxChunks: 1 }\n` });
  expect(project.failure('build')).toMatchObject({ status: 2, code: 'LORE_E_LIMIT_EXCEEDED' });
  project.write({ 'lore.yaml': `${MINIMAL_CONFIG}limits: { maxFileBytes: 50 }\n` });
  project.lore('build');
  expect(project.json('inspect', 'warnings').warnings).toMatchObject([{ path: 'big.md', code: 'too-large' }]);
});

test('past the envelope a build warns and goes on', () => {
  const project = projectWith(Object.fromEntries(Array.from({ length: 2501 }, (_, n) => [`${n}.txt`, 'same'])));
  expect(project.json('build').warnings).toEqual([expect.stringContaining('2,501 files (over 2,500)')]);
  expect(project.json('build', '--allow-large-project').warnings).toEqual([]);
});

test('`config show` tells what lore.yaml sets, in any style of YAML', () => {
  const project = projectWith({ 'lore.yaml': `---\n${MINIMAL_CONFIG}package: { includeOriginals: TRUE }\n` });
  expect(project.json('config', 'show').settings.map(({ path, value }) => [path, value])).toEqual([
    ['version', 1],
    ['name', 'test'],
    ['sources', ['.']],
    ['package.includeOriginals', true],
  ]);
});

test.each([
  [`\`\`\`yaml\n${MINIMAL_CONFIG}\`\`\`\n`, 'lore.yaml:1: Remove the ``` lines'],
  [MINIMAL_CONFIG.replace(' ', '\u00a0'), 'lore.yaml:1: A no-break space'],
  [MINIMAL_CONFIG.replace('1', '"1"'), 'the quotes make it text'],
])('a pasted lore.yaml is refused with its cause: %j', (text, cause) =>
  expect(loadProject(projectWith({ 'lore.yaml': text }).root)).rejects.toThrow(cause),
);

test('a name that YAML would read as another number is refused', () => {
  const project = projectWith({ 'lore.yaml': MINIMAL_CONFIG.replace('test', '1.10') });
  expect(project.failure('build').message).toMatch(/^lore.yaml:2: name/);
});

test('an alias bomb and a __proto__ key are refused', () => {
  const levels = Array.from({ length: 9 }, (_, n) => `x${n + 1}: &x${n + 1} [${Array(9).fill(`*x${n}`)}]\n`);
  for (const more of [`x0: &x0 [a]\n${levels.join('')}`, '__proto__: { strictRules: true }\n']) {
    expect(projectWith({ 'lore.yaml': MINIMAL_CONFIG + more }).failure('build').code).toBe('LORE_E_CONFIG_INVALID');
  }
});
