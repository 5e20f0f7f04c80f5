import fs from 'node:fs';
import { join } from 'node:path';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { verifyServer } from '../../../porcelain/connect/verify-server.ts';
import { LORE, MINIMAL_CONFIG } from '../../support/cli.ts';
import { fakeClaude, workspaceWith } from '../../support/clients.ts';

const launchFor = (project) => ({
  command: process.execPath,
  args: [fs.realpathSync(LORE), 'mcp', '--project', project, '--ensure-current'],
});
const claudeServers = ({ home, root }) =>
  JSON.parse(fs.readFileSync(join(home, '.claude.json'), 'utf8')).projects[root].mcpServers;
const printing = (text) => `console.log(${JSON.stringify(text)})`;

test('all connects each installed client to the project below, and disconnect gives back every byte', () => {
  const files = {
    '.vscode/mcp.json': '// mine\r\n{\r\n  "servers": {\r\n    "lore": { "command": "other" }, // not ours\r\n  }\r\n}',
    '.codex/config.toml': '# mine\nmodel = "x"\n',
  };
  const codex = `process.argv[2] === '--version' ? console.log('codex-cli 0.177.3') : (console.error('No MCP server named x'), process.exit(1))`;
  const workspace = workspaceWith(files, { claude: fakeClaude(), codex, code: printing('1.110.0\nabc\nx64') });
  fs.mkdirSync(join(workspace.home, '.cursor'));
  expect(workspace.failure('connect', 'all').code).toBe('LORE_E_CONFIRMATION_NEEDED');

  const { server, clients } = workspace.json('connect', 'all', '--yes');
  expect(server).toMatchObject({ protocols: ['2026-07-28', '2025-11-25'], buildId: expect.stringMatching(/^lore_/) });
  expect(clients.map(({ client, state, name }) => `${client} ${state} ${name}`)).toEqual([
    'claude-code connected lore',
    'codex pending lore',
    'vscode configured lore-my-docs-more',
    'cursor configured lore',
  ]);
  expect(clients[1].nextStep).toContain('trust the folder');
  expect(fs.readFileSync(clients[2].backups[0], 'utf8')).toBe(files['.vscode/mcp.json']);
  for (const entry of [
    claudeServers(workspace).lore,
    parseToml(workspace.read('.codex/config.toml')).mcp_servers.lore,
    parseJsonc(workspace.read('.vscode/mcp.json')).servers['lore-my-docs-more'],
    JSON.parse(workspace.read('.cursor/mcp.json')).mcpServers.lore,
  ]) {
    expect(entry).toMatchObject(launchFor(workspace.project));
  }
  expect(fs.readdirSync(workspace.home, { recursive: true }).sort()).toEqual(['.claude.json', '.cursor']);
  expect(workspace.json('connect', '--dry-run').clients.map(({ action }) => action)).toEqual(Array(4).fill('keep'));

  expect(workspace.json('disconnect', 'all', '--dry-run').removed).toHaveLength(4);
  expect(workspace.json('disconnect', 'all')).toMatchObject({ removed: { length: 4 }, kept: [{ name: 'lore' }] });
  for (const [path, text] of Object.entries(files)) expect(workspace.read(path)).toBe(text);
  expect([claudeServers(workspace), fs.existsSync(workspace.path('.cursor'))]).toEqual([{}, false]);
});

test('an entry is ours by its shape when the receipt is lost, and one written by hand never is', () => {
  const workspace = workspaceWith({ 'second/lore.yaml': MINIMAL_CONFIG });
  const byHand = { command: 'lore', args: ['mcp', '--project', workspace.project, '--active-only'] };
  const second = launchFor(workspace.path('second'));
  workspace.write({
    '.cursor/mcp.json': JSON.stringify({ mcpServers: { a: launchFor(workspace.project), byHand, second } }),
  });
  expect(workspace.failure('disconnect', 'cursor').message).toContain('Several projects');
  workspace.lore('disconnect', 'cursor', '--project', workspace.project);
  expect(JSON.parse(workspace.read('.cursor/mcp.json')).mcpServers).toEqual({ byHand, second });
});

test('a dry run shows the exact change, and touches nothing', () => {
  const workspace = workspaceWith({}, { claude: fakeClaude() });
  const before = fs.readdirSync(workspace.root, { recursive: true });
  expect(workspace.lore('connect', 'claude-code', '--dry-run')).toContain(
    'claude mcp add --scope local --transport stdio lore --',
  );
  expect(workspace.lore('connect', 'vscode', '--dry-run')).toMatch(/shareable.*Add "lore" to .*mcp\.json:.*"servers"/s);
  expect([fs.readdirSync(workspace.root, { recursive: true }), fs.readdirSync(workspace.home)]).toEqual([before, []]);
});

test('a file that does not parse is left alone', () => {
  const workspace = workspaceWith({ '.vscode/mcp.json': '{\n"servers": {' });
  for (const command of ['connect', 'disconnect']) {
    expect(workspace.failure(command, 'vscode')).toMatchObject({
      status: 1,
      message: expect.stringContaining('mcp.json:2:'),
    });
  }
  expect([workspace.read('.vscode/mcp.json'), fs.readdirSync(workspace.path('.vscode'))]).toEqual([
    '{\n"servers": {',
    ['mcp.json'],
  ]);
});

test('a server that does not start fails the check, with what it said', async () => {
  const launch = { command: process.execPath, args: ['-e', 'console.error("no disk"); process.exit(3)'] };
  await expect(verifyServer(launch, { cwd: import.meta.dirname, path: '' })).rejects.toThrow('no disk');
});
