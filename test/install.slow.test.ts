import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { REPOSITORY, scratchFolder } from './support/cli.ts';

const run = (cwd, command, args, env = {}) =>
  execFileSync(command, args, { cwd, encoding: 'utf8', stdio: 'pipe', env: { ...process.env, ...env } });

/** Each gives the arguments of `npm install`. */
const ORIGINS = {
  'the tarball'(folder) {
    const clone = join(folder, 'clone');
    run(folder, 'git', ['clone', '--quiet', REPOSITORY, clone]);
    fs.symlinkSync(join(REPOSITORY, 'node_modules'), join(clone, 'node_modules'));
    run(clone, 'npm', ['pack', '--pack-destination', folder]);
    return ['--ignore-scripts', ...fs.globSync(join(folder, '*.tgz'))];
  },
  'a git URL': () => [`git+${pathToFileURL(REPOSITORY)}`],
};

const CONSUMER = `import { createClient } from 'lorepack/sdk';
const { hits } = await createClient({ url: 'URL' }).search({ query: 'recordings' });
export const path: string | undefined = hits[0]?.locator.relativePath;
// @ts-expect-error: the types are real
hits[0]?.nothing;
console.log(path);
`;

test.each(Object.keys(ORIGINS))('installed from %s, the whole path works outside the checkout', async (origin) => {
  const [folder, app] = [scratchFolder(), scratchFolder()];
  fs.writeFileSync(join(app, 'package.json'), '{"type":"module"}');
  run(app, 'npm', ['install', '--no-audit', '--no-fund', ...ORIGINS[origin](folder)]);
  const modules = join(app, 'node_modules');
  expect(fs.readdirSync(modules).filter((name) => !name.startsWith('.'))).toEqual(['lorepack']);
  const files = fs
    .readdirSync(join(modules, 'lorepack'), { recursive: true })
    .map((file) => join(modules, 'lorepack', file));
  expect(files.filter((file) => /\.(node|gyp)$/.test(file))).toEqual([]);
  expect(files.reduce((sum, file) => sum + fs.statSync(file).size, 0)).toBeLessThan(25e6);
  expect(fs.readFileSync(join(modules, 'lorepack/dist/THIRD-PARTY-LICENSES.txt'), 'utf8')).toMatch(/^pdfjs-dist /m);

  const project = join(app, 'research');
  fs.cpSync(join(REPOSITORY, 'fixtures/product-research'), project, { recursive: true });
  const [bin, env] = [join(modules, '.bin/lore'), { HOME: folder, NODE_OPTIONS: '--throw-deprecation' }];
  const lore = (...args) => run(app, bin, args, env);
  const dev = spawn(bin, ['dev', './research'], { cwd: app, env: { ...process.env, ...env }, stdio: 'ignore' });
  onTestFinished(() => void dev.kill('SIGKILL'));
  const session = () => JSON.parse(fs.readFileSync(join(project, '.lore/dev.json'), 'utf8'));
  await expect.poll(async () => (await fetch(`${session().url}/health`)).status, { timeout: 120_000 }).toBe(200);
  expect(await (await fetch(session().url)).text()).toContain('<script');

  fs.writeFileSync(join(app, 'consumer.ts'), CONSUMER.replace('URL', session().url));
  const tsc = join(REPOSITORY, 'node_modules/typescript/bin/tsc');
  run(app, process.execPath, [tsc, '--strict', '--noEmit', '--module', 'nodenext', 'consumer.ts']);
  expect(run(app, process.execPath, ['consumer.ts'])).toMatch(/\.\w+\n$/);
  dev.kill('SIGINT');
  await once(dev, 'exit');

  const first = lore('rev-parse', 'active');
  expect(JSON.parse(lore('inspect', '--json')).parsers.map(({ name }) => name)).toContain('pdf');
  expect(run(app, process.execPath, [bin, 'connect', 'cursor', '--yes'], { ...env, PATH: '' })).toMatch(/Cursor/);
  expect(lore('export', '--task', 'Summarize the launch decision')).toContain('launch');
  fs.appendFileSync(join(project, 'README.md'), '\nOne more line.\n');
  expect(lore('plan')).toContain('~ README.md');
  lore('build');
  expect(lore('diff')).toContain('~ README.md');
  lore('rollback');
  expect(lore('rev-parse', 'active')).toBe(first);
});
