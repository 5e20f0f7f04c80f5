import fs from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { ifPresent } from '../../../objects/store/disk.ts';
import { runProgram } from '../machine.ts';
import { STRICT_JSON } from '../settings/json.ts';
import { type Client, type ServerList, stdioEntry } from './client.ts';

/** The root of the repository that holds `folder`. A linked worktree counts as its main one. */
function repositoryRoot(folder: string): string | undefined {
  const marker = join(folder, '.git');
  const stats = fs.statSync(marker, { throwIfNoEntry: false });
  if (!stats) return dirname(folder) === folder ? undefined : repositoryRoot(dirname(folder));
  if (stats.isDirectory()) return folder;
  const gitFolder = resolve(folder, fs.readFileSync(marker, 'utf8').replace('gitdir:', '').trim());
  const common = ifPresent(() => fs.readFileSync(join(gitFolder, 'commondir'), 'utf8').trim());
  if (common === undefined) return folder;
  const main = resolve(gitFolder, common);
  return basename(main) === '.git' ? dirname(main) : main;
}

function throughItsProgram(scope: 'local' | 'user'): Pick<ServerList, 'isPrivate' | 'adding' | 'removing'> {
  const removing = (name: string) => ['mcp', 'remove', name, '--scope', scope];
  return {
    isPrivate: true,
    removing,
    adding: (name, launch, present) =>
      present
        ? [removing(name), ['mcp', 'add-json', '--scope', scope, name, JSON.stringify({ ...present, ...launch })]]
        : [['mcp', 'add', '--scope', scope, '--transport', 'stdio', name, '--', launch.command, ...launch.args]],
  };
}

export const claudeCode: Client = {
  id: 'claude-code',
  title: 'Claude Code',
  program: 'claude',
  traces: () => [],
  minimumVersion: '1.0.0',
  expandsVariables: true,
  workspaceFolder: '.',
  newEntry: stdioEntry,

  lists({ env, home }, workspace) {
    const state = { file: join(env.CLAUDE_CONFIG_DIR || home, '.claude.json'), format: STRICT_JSON };
    const project = (repositoryRoot(workspace) ?? workspace).split(sep).join('/');
    return [
      { scope: 'workspace', ...state, keys: ['projects', project, 'mcpServers'], ...throughItsProgram('local') },
      // Its program would reformat the whole of this file, which belongs to the team.
      { scope: 'shared', file: join(workspace, '.mcp.json'), format: STRICT_JSON, keys: ['mcpServers'] },
      { scope: 'user', ...state, keys: ['mcpServers'], ...throughItsProgram('user') },
    ];
  },

  async ask({ machine, program, workspace, name }) {
    const nextStep = `Run \`claude\` in ${workspace}, trust the folder, and approve "${name}" if it asks.`;
    if (!program) return { state: 'configured', nextStep };
    // It exits with 0 whether or not the server starts.
    const { output } = await runProgram(machine, { command: program, args: ['mcp', 'get', name] }, workspace);
    const status = /^\s*Status:\W*(.*)$/m.exec(output)?.[1] ?? '';
    const detail = `\`claude mcp get ${name}\` says: ${status || output || 'nothing'}`;
    if (status.startsWith('Connected')) return { state: 'connected', detail };
    if (/^(?:Pending|Not checked)/.test(status)) return { state: 'pending', detail, nextStep };
    if (status.startsWith('Failed')) return { state: 'failed', detail };
    return { state: 'configured', detail, nextStep: `Run \`claude\` in ${workspace}, and look for "${name}" in /mcp.` };
  },
};
