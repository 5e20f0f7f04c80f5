import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LORE, MINIMAL_CONFIG, writeFiles } from '../../support/cli.ts';
import { fakeClaude, workspaceWith } from '../../support/clients.ts';

const launchFor = (project) => ({
  command: process.execPath,
  args: [fs.realpathSync(LORE), 'mcp', '--project', project, '--ensure-current'],
});
const claudeServers = ({ home, root }) =>
  JSON.parse(fs.readFileSync(join(home, '.claude.json'), 'utf8')).projects[root].mcpServers;
const planOf = (workspace, ...args) => workspace.json('connect', ...args, '--dry-run').clients[0];
const printing = (text) => `console.log(${JSON.stringify(text)})`;

test('doctor finds that the project has moved, and connect mends the entry but keeps what was added to it', () => {
  const workspace = workspaceWith({}, { claude: fakeClaude() });
  workspace.lore('connect', 'claude-code');
  const state = join(workspace.home, '.claude.json');
  fs.writeFileSync(state, fs.readFileSync(state, 'utf8').replace('"command"', '"env":{"A":"1"},"command"'));
  fs.renameSync(workspace.project, workspace.path('moved'));
  const clientsCheck = () =>
    JSON.parse(workspace.run(['doctor', '--json', '--cwd', 'moved']).stdout).checks.find(
      ({ name }) => name === 'clients',
    );
  expect(clientsCheck()).toMatchObject({
    status: 'fail',
    remediation: expect.stringContaining('lore connect claude-code'),
  });
  workspace.lore('connect', 'claude-code');
  expect(claudeServers(workspace)).toEqual({ lore: { env: { A: '1' }, ...launchFor(workspace.path('moved')) } });
  expect(clientsCheck()).toMatchObject({ status: 'ok', message: 'Claude Code is configured (workspace)' });
});

test('disconnect takes away the folders that connect made, and no other', () => {
  const workspace = workspaceWith();
  fs.mkdirSync(workspace.path('.vscode'));
  workspace.lore('connect', 'vscode');
  workspace.lore('connect', 'vscode', '--scope', 'user');
  expect(fs.readdirSync(workspace.home)).toHaveLength(1);
  workspace.lore('disconnect', 'vscode');
  expect([fs.readdirSync(workspace.path('.vscode')), fs.readdirSync(workspace.home)]).toEqual([[], []]);
});

test('an old, absent or unknown client gets a snippet', () => {
  const workspace = workspaceWith({}, { code: printing('1.90.2') });
  expect(planOf(workspace, 'vscode')).toMatchObject({
    state: 'snippet',
    steps: [],
    notices: [expect.stringContaining('older than')],
  });
  expect(planOf(workspace, 'claude-code')).toMatchObject({ state: 'snippet', steps: [] });
  const { server, clients } = workspace.json('connect', 'other');
  expect(server.tools).toContain('lore_search');
  expect(JSON.parse(clients[0].snippet)).toEqual({ mcpServers: { lore: launchFor(workspace.project) } });
  expect(workspace.failure('connect', 'cursr').remediation).toBe('Did you mean cursor?');
});

test('nothing is global unless --scope user says so, even when run in the home folder', () => {
  const workspace = workspaceWith();
  const { home } = workspace;
  writeFiles(home, { 'notes/lore.yaml': MINIMAL_CONFIG });
  expect(planOf(workspace, 'codex', '--cwd', home).file).toBe(join(home, 'notes/.codex/config.toml'));
  expect(planOf(workspace, 'codex', '--scope', 'user')).toMatchObject({
    file: join(home, '.codex/config.toml'),
    name: 'lore-my-docs-more',
  });
  writeFiles(home, { 'lore.yaml': MINIMAL_CONFIG });
  expect(workspace.failure('connect', 'codex', '--cwd', home).remediation).toContain('--scope user');
});

test('--portable names nothing of this machine, and needs lore on the PATH', () => {
  const workspace = workspaceWith();
  expect(workspace.failure('connect', 'claude-code', '--portable').message).toContain('not there');
  fs.writeFileSync(join(workspace.bin, 'lore'), `#!/bin/sh\nexec '${process.execPath}' '${LORE}' "$@"\n`, {
    mode: 0o755,
  });
  workspace.lore('connect', 'claude-code', '--portable');
  expect(JSON.parse(workspace.read('.mcp.json')).mcpServers.lore).toEqual({
    type: 'stdio',
    command: 'lore',
    args: ['mcp', '--project', "./my docs & 'more'", '--ensure-current'],
  });
});

test('a client that cannot start the server is a failure, though its own command succeeds', () => {
  const workspace = workspaceWith({}, { claude: fakeClaude('2.1.0', '✘ Failed to connect') });
  expect(workspace.failure('connect', 'claude-code')).toMatchObject({
    status: 3,
    message: expect.stringContaining('Failed to connect'),
  });
});
