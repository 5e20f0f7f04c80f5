import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as OldClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as OldStdioTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished } from 'vitest';
import { createClient } from '../../runtime/sdk/sdk.ts';
import { LORE } from './cli.ts';

export const eventually = (read) => expect.poll(read, { timeout: 20_000, interval: 20 });

/** Starts `lore dev` or `lore serve` on a free port, and resolves once it says that it is ready. */
export async function startServer(project, args, options = {}) {
  const started = project.start([...args, '--json', ...(options.anyPort === false ? [] : ['--port', '0'])], options);
  const ready = new Promise((resolve) => started.child.stdout.on('data', resolve));
  await Promise.race([ready, started.ended]);
  const { url, ...announced } = JSON.parse(started.output.stdout || '{}');
  if (!url) throw new Error(`lore ${args[0]} did not start:\n${started.output.stdout}${started.output.stderr}`);
  const api = createClient({ url, token: options.env?.LORE_SERVE_TOKEN });
  /** The paths that answer a query. */
  const found = async (query) => (await api.search({ query, limit: 200 })).hits.map((hit) => hit.locator.relativePath);
  return { ...started, ...announced, url, api, found };
}

/** A client of `lore mcp`, started from another folder as real clients do. */
export async function stdioClient(project, flags = [], protocol = '2026-07-28') {
  const identity = { name: 'test', version: '0' };
  const args = [LORE, 'mcp', '--project', project.root, ...flags];
  const launch = { command: process.execPath, args, env: project.env, cwd: project.home, stderr: 'ignore' };
  const [client, transport] =
    protocol === '2026-07-28'
      ? [new Client(identity, { versionNegotiation: { mode: { pin: protocol } } }), new StdioClientTransport(launch)]
      : [new OldClient(identity), new OldStdioTransport(launch)];
  await client.connect(transport);
  onTestFinished(() => client.close());
  async function call(name, request = {}) {
    const { content, structuredContent, isError } = await client.callTool({ name, arguments: request });
    return { text: content[0].text, data: structuredContent, isError };
  }
  return { client, call };
}
