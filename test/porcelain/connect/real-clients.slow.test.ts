import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { LORE, writeFiles } from '../../support/cli.ts';
import { workspaceWith } from '../../support/clients.ts';

const PACKAGES = ['@anthropic-ai/claude-code@2.1.358', '@openai/codex@0.177.3'];
const OFFLINE = { DISABLE_TELEMETRY: '1', DISABLE_AUTOUPDATER: '1', CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' };
const located = (program) => execFileSync('sh', ['-c', `command -v ${program}`], { encoding: 'utf8' }).trim();

/** LORE_TEST_CLIENTS may name a folder in which the packages are installed already. */
let installed = process.env.LORE_TEST_CLIENTS;
beforeAll(() => {
  if (installed) return undefined;
  installed = fs.mkdtempSync(join(tmpdir(), 'lore-clients-'));
  execFileSync('npm', ['install', '--prefix', installed, '--no-audit', '--no-fund', ...PACKAGES]);
  return () => fs.rmSync(installed, { recursive: true, force: true });
}, 600_000);

/** The real clients, with a scratch HOME and PATH, and in a network namespace of their own where one can be had. */
function realClients() {
  const workspace = workspaceWith();
  const isolation = spawnSync('unshare', ['-rn', 'true']).status === 0 ? [located('unshare'), '-rn'] : [];
  fs.symlinkSync(process.execPath, join(workspace.bin, 'node'));
  fs.symlinkSync(located('git'), join(workspace.bin, 'git'));
  const env = {
    ...OFFLINE,
    HOME: workspace.home,
    PATH: [workspace.bin, join(installed, 'node_modules/.bin')].join(delimiter),
  };
  const runIn = (cwd, ...words) => {
    const [command, ...args] = [...isolation, ...words];
    return spawnSync(command, args, { cwd, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] }).stdout;
  };
  const run = (...words) => runIn(workspace.root, ...words);
  const loreIn = (cwd, ...args) => JSON.parse(runIn(cwd, process.execPath, LORE, '--json', ...args));
  run('git', 'init');
  return { ...workspace, run, loreIn, lore: (...args) => loreIn(workspace.root, ...args) };
}

test('Claude Code connects to two projects of one repository, and loses each on disconnect', () => {
  const { run, lore, loreIn, write, path, project } = realClients();
  expect(lore('connect', 'claude-code').clients).toMatchObject([{ state: 'connected', version: '2.1.358' }]);
  expect(run('claude', 'mcp', 'list')).toMatch(/^lore: .*Connected/m);

  write({ 'second/lore.yaml': 'version: 1\nname: second\nsources: [.]\n' });
  expect(loreIn(path('second'), 'connect', 'claude-code').clients).toMatchObject([
    { state: 'connected', name: 'lore-second' },
  ]);
  fs.renameSync(path('second'), path('moved'));
  expect(loreIn(path('moved'), 'connect', 'claude-code').clients).toMatchObject([
    { state: 'connected', action: 'update' },
  ]);

  lore('disconnect', 'claude-code', '--project', project);
  expect(run('claude', 'mcp', 'list').match(/^lore[\w-]*(?=: )/gm)).toEqual(['lore-second']);
  loreIn(path('moved'), 'disconnect', 'claude-code');
  expect(run('claude', 'mcp', 'list')).toContain('No MCP servers');
});

test.each([
  [['--shared'], 'pending'],
  [['--scope', 'user'], expect.stringMatching(/connected|pending/)],
])('Claude Code lists the server after connect %j', (flags, state) => {
  const { run, lore } = realClients();
  expect(lore('connect', 'claude-code', ...flags).clients).toMatchObject([{ state }]);
  expect(run('claude', 'mcp', 'list')).toContain('--ensure-current');
  lore('disconnect', 'all');
  expect(run('claude', 'mcp', 'list')).toContain('No MCP servers');
});

test('Codex lists the server once the folder is trusted, and in the user scope at once', () => {
  const { run, lore, home, root, project } = realClients();
  const listed = () =>
    JSON.parse(run('codex', 'mcp', 'list', '--json')).map(({ name, transport }) => [name, transport.args[3]]);
  expect(lore('connect', 'codex').clients).toMatchObject([{ state: 'pending', version: '0.177.3' }]);
  writeFiles(home, { '.codex/config.toml': `# mine\n[projects.${JSON.stringify(root)}]\ntrust_level = "trusted"\n` });
  expect(lore('connect', 'codex').clients).toMatchObject([{ state: 'connected', action: 'keep' }]);
  expect(lore('connect', 'codex', '--scope', 'user').clients).toMatchObject([
    { state: 'connected', steps: [{ kind: 'run' }] },
  ]);
  expect(listed()).toEqual([
    ['lore', project],
    ['lore-my-docs-more', project],
  ]);
  lore('disconnect', 'codex');
  expect(listed()).toEqual([]);
  expect(fs.readFileSync(join(home, '.codex/config.toml'), 'utf8')).toContain('# mine');
});
