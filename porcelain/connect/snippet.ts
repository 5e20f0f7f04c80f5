import { join } from 'node:path';
import type { Outcome } from '../../plumbing/command/command.ts';
import { applicationData } from './clients/editors.ts';
import type { Invocation } from './machine.ts';
import { serverLines } from './report.ts';
import type { Site } from './site.ts';
import type { ServerCheck } from './verify-server.ts';

/** Clients whose settings Lorepack does not edit, with where each one takes the snippet. */
export const SNIPPET_PLACES = new Map<string, (site: Site) => string>([
  ['claude-desktop', ({ machine }) => join(applicationData(machine), 'Claude', 'claude_desktop_config.json')],
  ['gemini', ({ workspace }) => join(workspace, '.gemini', 'settings.json')],
  ['other', () => "your client's MCP settings"],
]);

export function snippetOutcome(site: Site, name: string, launch: Invocation, server: ServerCheck | undefined): Outcome {
  const snippet = JSON.stringify({ mcpServers: { lore: launch } }, null, 2);
  const nextStep = `Merge this into ${SNIPPET_PLACES.get(name)?.(site)}, and restart the client.`;
  const clients = [{ client: name, state: 'snippet', name: 'lore', ...launch, snippet, nextStep }];
  return {
    json: { project: site.root, workspace: site.workspace, server, clients },
    human: [...serverLines(server), nextStep, '', snippet],
  };
}
