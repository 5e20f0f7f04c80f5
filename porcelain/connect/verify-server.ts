import { parse } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { getDefaultEnvironment, StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { LoreError, messageOf } from '../../objects/errors.ts';
import { commandLine, type Invocation } from './machine.ts';
import { valueAt } from './settings/format.ts';

const CURRENT_PROTOCOL = '2026-07-28';
const START_TIMEOUT_MS = 30_000;
const FIRST_BUILD_TIMEOUT_MS = 3_600_000;
const STDERR_KEPT = 2000;

export interface ServerCheck {
  protocols: string[];
  tools: string[];
  buildId?: string;
  /** Why the server, though it runs, has no content to give yet. */
  problem?: string;
}

export interface Surroundings {
  cwd: string;
  path: string;
}

/** All that a client started from a desktop can be relied on to pass. */
export const bareSurroundings = (launch: Invocation): Surroundings => ({ cwd: parse(launch.command).root, path: '' });

async function askForBuild(client: Client, signal: AbortSignal | undefined): Promise<Partial<ServerCheck>> {
  const options = { timeout: FIRST_BUILD_TIMEOUT_MS, ...(signal && { signal }) };
  const result = await client.callTool({ name: 'lore_build_info', arguments: {} }, options);
  if (result.isError)
    return { problem: result.content.map((part) => (part.type === 'text' ? part.text : '')).join('') };
  return { buildId: String(valueAt(result.structuredContent, ['buildId'])) };
}

/** Starts the server as a client would, once for the current protocol and once for that of 2025. */
export async function verifyServer(
  launch: Invocation,
  { cwd, path }: Surroundings,
  signal?: AbortSignal,
): Promise<ServerCheck> {
  const check: ServerCheck = { protocols: [], tools: [] };
  // The older one goes first, because the SDK hides what a server prints when it dies during `server/discover`.
  for (const mode of ['legacy', { pin: CURRENT_PROTOCOL }] as const) {
    const env = { ...getDefaultEnvironment(), PATH: path };
    const transport = new StdioClientTransport({ ...launch, cwd, env, stderr: 'pipe' });
    let stderr = '';
    transport.stderr?.on('data', (bytes) => {
      stderr = (stderr + bytes).slice(-STDERR_KEPT);
    });
    const client = new Client({ name: 'lore-connect', version: '1' }, { versionNegotiation: { mode } });
    const options = { timeout: START_TIMEOUT_MS, ...(signal && { signal }) };
    try {
      await client.connect(transport, options);
      check.tools = (await client.listTools(undefined, options)).tools.map((tool) => tool.name);
      if (!check.tools.includes('lore_search')) throw new Error('it does not list lore_search');
      check.protocols.unshift(client.getNegotiatedProtocolVersion() ?? 'unknown');
      if (mode !== 'legacy') Object.assign(check, await askForBuild(client, signal));
    } catch (error) {
      signal?.throwIfAborted();
      throw new LoreError(
        'LORE_E_ENVIRONMENT',
        `The MCP server failed its check, so no client was changed: ${stderr.trim() || messageOf(error)}`,
        `Run it by hand to see why: ${commandLine(launch)}`,
      );
    } finally {
      await client.close();
    }
  }
  return check;
}
