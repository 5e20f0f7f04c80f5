import { join } from 'node:path';
import { type Machine, runProgram } from '../machine.ts';
import { TOML } from '../settings/toml.ts';
import type { Client } from './client.ts';

const codexHome = ({ env, home }: Machine): string => env.CODEX_HOME || join(home, '.codex');

export const codex: Client = {
  id: 'codex',
  title: 'Codex',
  program: 'codex',
  traces: (machine) => [codexHome(machine)],
  minimumVersion: '0.78.0',
  expandsVariables: false,
  workspaceFolder: '.',
  newEntry: ({ command, args }) => ({ command, args, startup_timeout_sec: 30 }),

  lists: (machine, workspace) => [
    { scope: 'workspace', file: join(workspace, '.codex', 'config.toml'), format: TOML, keys: ['mcp_servers'] },
    {
      scope: 'user',
      file: join(codexHome(machine), 'config.toml'),
      format: TOML,
      keys: ['mcp_servers'],
      // Its program writes this scope alone, and would replace an entry together with the person's own settings.
      adding: (name, { command, args }, present) =>
        present ? undefined : [['mcp', 'add', name, '--', command, ...args]],
    },
  ],

  async ask({ machine, program, workspace, scope, name }) {
    const trust = `Run \`codex\` in ${workspace} and trust the folder: until then, Codex ignores its settings.`;
    if (!program) return { state: 'configured', nextStep: scope === 'user' ? 'Restart Codex.' : trust };
    const asking = { command: program, args: ['mcp', 'get', name, '--json'] };
    const { succeeded, output } = await runProgram(machine, asking, workspace);
    if (succeeded && /"enabled":\s*false/.test(output)) {
      const nextStep = `Remove \`enabled = false\` from [mcp_servers.${name}].`;
      return { state: 'pending', detail: 'Codex lists it as disabled', nextStep };
    }
    if (succeeded) return { state: 'connected', detail: `\`codex mcp get ${name}\` lists it` };
    if (scope !== 'user' && output.includes('No MCP server named')) return { state: 'pending', nextStep: trust };
    return { state: 'failed', detail: `\`codex mcp get ${name}\` says: ${output}` };
  },
};
