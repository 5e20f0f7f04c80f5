import fs from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { folderWith, MINIMAL_CONFIG, scratchFolder, writeFiles } from '../../support/cli.ts';
import { TOY_COMMIT, TOY_MODEL, TOY_PACKAGE, TOY_WEIGHTS, toyHub, toyProject } from '../../support/toy-model.ts';

const FILES = {
  'money.md': '# Money\n\nRefunds take five days.\n\n## Office\n\nThe door is blue.\n',
  'travel.md': `# Travel\n\n${'Nothing of note. '.repeat(60)}Hire a car.\n`,
};
const MANY = Object.fromEntries(Array.from({ length: 60 }, (_, at) => [`many/${at}.md`, `Page ${at}.\n`]));

const pathsOf = ({ hits }) => hits.map(({ locator }) => locator.relativePath);
const textOf = (project, name) => fs.readFileSync(project.path(name), 'utf8');

test('it finds by meaning, also past the window, and --disable gives back the build and the files', () => {
  const project = toyProject(FILES);
  const plain = project.json('build');
  const lock = textOf(project, 'lore.lock');
  expect(project.json('search', 'automobile', '--mode', 'hybrid')).toMatchObject({
    mode: 'lexical',
    hits: [],
    notices: [{ message: expect.stringContaining('lore enhance semantic') }],
  });

  expect(project.enable()).toMatchObject({ embedded: 3, applied: true });
  expect(textOf(project, 'lore.lock')).toContain(TOY_MODEL);
  const result = project.json('search', 'automobile');
  expect([result.mode, pathsOf(result)]).toEqual(['hybrid', ['travel.md']]);
  const bundle = project.json('export', 'reimbursement');
  expect([bundle.mode, bundle.selected[0].text]).toEqual(['hybrid', expect.stringContaining('Refunds')]);

  expect(project.json('enhance', 'semantic', '--disable').buildId).toBe(plain.buildId);
  expect([textOf(project, 'lore.yaml'), textOf(project, 'lore.lock')]).toEqual([MINIMAL_CONFIG, lock]);
});

test('an edit embeds what changed, a rename nothing, and the cache changes no answer', () => {
  const project = toyProject(FILES);
  project.enable();
  project.write({ 'money.md': FILES['money.md'].replace('door', 'holiday'), 'travel.md': null });
  project.write({ 'moved.md': FILES['travel.md'] });
  expect(project.json('build').embedded).toBe(1);
  const warm = project.json('search', 'vacation vehicle');
  expect(pathsOf(warm)).toEqual(['money.md', 'moved.md']);
  project.write({ '.lore/cache': null });
  expect(project.json('search', 'vacation vehicle')).toEqual(warm);
});

test('a machine without the model builds the same ID, and searches words', () => {
  const project = toyProject(FILES);
  const { buildId } = project.enable();
  const clone = folderWith({ ...FILES, 'lore.yaml': textOf(project, 'lore.yaml') });
  expect(clone.json('build')).toMatchObject({ buildId, warnings: [expect.stringContaining('is not installed')] });
  expect(clone.lore('search', 'refunds')).toMatch(/money\.md.*Only words were matched/s);
});

test('a damaged or crashing model falls back visibly, and enhancing again mends it', () => {
  const project = toyProject(FILES);
  const { model, buildId } = project.enable();
  const fallback = (reason) => ({ mode: 'lexical', hits: [{}], notices: [{ message: expect.stringMatching(reason) }] });
  const crashed = project.run(['search', 'refunds', '--json'], { env: { TOY_MODEL: 'crash' } });
  expect(JSON.parse(crashed.stdout)).toMatchObject(fallback(/does not run: its process ended/));

  const weights = join(model.folder, TOY_WEIGHTS);
  fs.writeFileSync(weights, fs.readFileSync(weights, 'utf8').replace('car', 'cat'));
  expect(project.json('search', 'refunds')).toMatchObject(fallback(/model_quantized.onnx .* is missing or damaged/));
  expect(project.failure('enhance', 'semantic', '--offline').message).toMatch(/no sound onnx/);
  expect(project.enable()).toMatchObject({ buildId, embedded: 0 });
});

test('a model that does not run, or a build that fails, leaves the project as it was', () => {
  const project = toyProject(FILES);
  const { buildId } = project.json('build');
  expect(project.run(project.enabling, { env: { TOY_MODEL: 'crash' } }).status).toBe(3);
  project.write({ 'broken.docx': 'not a document' });
  expect(project.failure(...project.enabling).code).toBe('LORE_E_PARSE_FAILED');
  expect([textOf(project, 'lore.yaml'), project.json('status').buildId]).toEqual([MINIMAL_CONFIG, buildId]);
});

test.skipIf(process.platform === 'win32')(
  'it shows its plan, asks, and then installs from npm and the hub',
  async () => {
    const [project, hub, tools] = [toyProject(FILES), await toyHub(), scratchFolder()];
    fs.rmSync(project.cache, { recursive: true });
    writeFiles(join(tools, 'package'), TOY_PACKAGE);
    const npm = `#!/usr/bin/env node
    if (!process.argv.includes('--ignore-scripts')) process.exit(1);
    require('fs').cpSync(__dirname + '/package', '.', { recursive: true });`;
    fs.writeFileSync(join(tools, 'npm'), npm, { mode: 0o755 });
    const env = { HF_ENDPOINT: hub.url, PATH: tools + delimiter + project.env.PATH };
    const enhance = (...flags) => project.start(['enhance', 'semantic', '--model', TOY_MODEL, ...flags], { env }).ended;

    const { stderr } = await enhance();
    for (const shown of ['@huggingface/transformers 4', TOY_MODEL, TOY_COMMIT, '4.1 KB', project.cache, '--yes']) {
      expect(stderr).toContain(shown);
    }
    expect([fs.existsSync(project.cache), textOf(project, 'lore.yaml')]).toEqual([false, MINIMAL_CONFIG]);
    expect(await enhance('--yes')).toMatchObject({ status: 0, stdout: expect.stringContaining('3 passages') });
  },
);

test('a killed run is resumed, and a server catches up by itself', async () => {
  const project = toyProject({ ...FILES, ...MANY });
  const run = project.start(project.enabling, { env: { TOY_MODEL: 'slow' } });
  await vi.waitFor(() => expect(run.output.stderr).toMatch(/Embedding +[2-5]\d\/63/), { timeout: 20_000 });
  run.child.kill('SIGKILL');
  await run.ended;
  const { embedded } = project.json('build');
  expect(embedded).toBeGreaterThan(0);
  expect(embedded).toBeLessThan(63);

  project.write({ '.lore/cache/vectors': null });
  expect(project.json('search', 'automobile').notices[0].message).toContain('63 passages are not embedded');
  const server = project.start(['serve', '--port', '0', '--json']);
  const { url } = await vi.waitFor(() => JSON.parse(server.output.stdout), { timeout: 20_000 });
  const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{"query":"automobile"}' };
  const search = async () => (await fetch(`${url}/v1/search`, request)).json();
  expect((await search()).notices[0].message).toContain('under way');
  await vi.waitFor(async () => expect(pathsOf(await search())).toEqual(['travel.md']), { timeout: 20_000 });
}, 60_000);

test('an imported build names its model, and is embedded without sources', () => {
  const [project, receiver] = [toyProject(FILES), toyProject({ 'lore.yaml': null })];
  const { buildId } = project.enable();
  project.lore('pack', '--output', join(project.home, 'build.lorepack'));
  receiver.lore('unpack', join(project.home, 'build.lorepack'), '--activate');
  const result = receiver.json('enhance', 'semantic', '--yes', '--from', project.modelFolder);
  expect(result).toMatchObject({ buildId, embedded: 3 });
  expect(receiver.json('search', 'automobile').hits).toEqual(project.json('search', 'automobile').hits);
});
