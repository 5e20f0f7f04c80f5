import { join } from 'node:path';
import { findProgram, type Machine, runProgram } from '../machine.ts';
import { JSON_WITH_COMMENTS as format } from '../settings/json.ts';
import { type Client, stdioEntry } from './client.ts';

// biome-ignore lint/suspicious/noTemplateCurlyInString: the editors expand it
const WORKSPACE_FOLDER = '${workspaceFolder}';

/** Where desktop applications keep their settings. */
export function applicationData({ env, home, platform }: Machine): string {
  if (platform === 'win32') return env.APPDATA || join(home, 'AppData', 'Roaming');
  if (platform === 'darwin') return join(home, 'Library', 'Application Support');
  return env.XDG_CONFIG_HOME || join(home, '.config');
}

const defaultProfile = (machine: Machine): string => join(applicationData(machine), 'Code', 'User');

export const vscode: Client = {
  id: 'vscode',
  title: 'VS Code',
  program: 'code',
  traces: (machine) => [defaultProfile(machine)],
  minimumVersion: '1.102.0',
  expandsVariables: true,
  workspaceFolder: WORKSPACE_FOLDER,
  newEntry: stdioEntry,

  // `code --add-mcp` reaches only the user's profile, and has no counterpart that removes.
  lists: (machine, workspace) => [
    { scope: 'workspace', file: join(workspace, '.vscode', 'mcp.json'), format, keys: ['servers'] },
    { scope: 'user', file: join(defaultProfile(machine), 'mcp.json'), format, keys: ['servers'] },
  ],

  ask: async ({ workspace, name }) => ({
    state: 'configured',
    nextStep: `Open ${workspace} in VS Code, run "MCP: List Servers", start "${name}" and trust it.`,
  }),
};

export const cursor: Client = {
  id: 'cursor',
  title: 'Cursor',
  program: 'cursor',
  traces: ({ home }) => [join(home, '.cursor')],
  minimumVersion: '1.0.0',
  expandsVariables: true,
  workspaceFolder: WORKSPACE_FOLDER,
  newEntry: stdioEntry,

  lists: ({ home }, workspace) => [
    { scope: 'workspace', file: join(workspace, '.cursor', 'mcp.json'), format, keys: ['mcpServers'] },
    { scope: 'user', file: join(home, '.cursor', 'mcp.json'), format, keys: ['mcpServers'] },
  ],

  async ask({ machine, workspace, name }) {
    const nextStep = `Open ${workspace} in Cursor, and enable "${name}" under MCP in its settings.`;
    // The same program is also installed as `agent`, a name that could be anybody's.
    const command = findProgram(machine, 'cursor-agent');
    if (!command) return { state: 'configured', nextStep };
    const { output } = await runProgram(machine, { command, args: ['mcp', 'list-tools', name] }, workspace);
    if (!output.includes('lore_search')) return { state: 'pending', nextStep };
    return { state: 'connected', detail: `\`cursor-agent mcp list-tools ${name}\` lists its tools` };
  },
};
