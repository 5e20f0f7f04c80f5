import { execFile, execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { LORE, projectWith } from '../../support/cli.ts';
import { startServer } from '../../support/servers.ts';

const PACKAGES = ['@modelcontextprotocol/inspector@2.12.0', '@modelcontextprotocol/conformance@0.1.16'];
/** The other scenarios call the tools, prompts and resources of the suite's own sample server. */
const SCENARIOS = ['server-initialize', 'ping', 'tools-list', 'resources-list'];

/** LORE_TEST_MCP_TOOLS may name a folder in which the packages are installed already. */
let installed = process.env.LORE_TEST_MCP_TOOLS;
beforeAll(() => {
  if (installed) return undefined;
  installed = fs.mkdtempSync(join(tmpdir(), 'lore-mcp-tools-'));
  execFileSync('npm', ['install', '--prefix', installed, '--ignore-scripts', '--no-audit', '--no-fund', ...PACKAGES]);
  return () => fs.rmSync(installed, { recursive: true, force: true });
});

function builtProject() {
  const project = projectWith({ 'a.md': '# Refunds\n\nWithin 30 days.\n' });
  project.lore('build');
  const tool = async (name, ...args) => {
    const script = join(installed, 'node_modules', '.bin', name);
    return (await promisify(execFile)(process.execPath, [script, ...args], { env: project.env, cwd: project.home }))
      .stdout;
  };
  return { ...project, tool };
}

/** The conformance suite speaks only HTTP. This passes its messages to `lore mcp` as they are. */
async function bridgeToStdio(project) {
  const { child } = project.start(['mcp', '--ensure-current']);
  const waiting = new Map();
  createInterface(child.stdout).on('line', (line) => waiting.get(JSON.parse(line).id)?.(line));
  const bridge = createServer(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end();
    const message = await json(request);
    if (message.id === undefined) response.writeHead(202).end();
    else waiting.set(message.id, (line) => response.writeHead(200, { 'content-type': 'application/json' }).end(line));
    child.stdin.write(`${JSON.stringify(message)}\n`);
  });
  await new Promise((listening) => bridge.listen(0, '127.0.0.1', listening));
  onTestFinished(() => void bridge.close());
  return `http://127.0.0.1:${bridge.address().port}/mcp`;
}

describe('the conformance suite', () => {
  const passes = async (project, url, scenario) =>
    expect(await project.tool('conformance', 'server', '--url', url, '--scenario', scenario), scenario).toMatch(
      /Passed: ([1-9]\d*)\/\1, 0 failed/,
    );

  test('passes over HTTP', async () => {
    const project = builtProject();
    const { url } = await startServer(project, ['serve']);
    for (const scenario of [...SCENARIOS, 'dns-rebinding-protection']) await passes(project, `${url}/mcp`, scenario);
  });

  test('passes over stdio', async () => {
    const project = builtProject();
    for (const scenario of SCENARIOS) await passes(project, await bridgeToStdio(project), scenario);
  });
});

describe.each(['modern', 'legacy'])('the inspector in its %s era', (era) => {
  test.each(['HTTP', 'stdio'])('lists and calls tools over %s', async (transport) => {
    const project = builtProject();
    const server =
      transport === 'HTTP'
        ? { type: 'http', url: `${(await startServer(project, ['serve'])).url}/mcp` }
        : { command: process.execPath, args: [LORE, 'mcp', '--project', project.root, '--ensure-current'] };
    const config = join(project.home, 'servers.json');
    fs.writeFileSync(config, JSON.stringify({ mcpServers: { lore: server } }));
    const flags = ['--cli', '--config', config, '--server', 'lore', '--protocol-era', era, '--method'];
    const inspect = async (...args) => JSON.parse(await project.tool('mcp-inspector', ...flags, ...args));

    expect((await inspect('tools/list')).tools).toHaveLength(9);
    const { structuredContent } = await inspect(
      'tools/call',
      '--tool-name',
      'lore_search',
      '--tool-arg',
      'query=refunds',
    );
    expect(structuredContent.hits[0].text).toContain('Within 30 days.');
  });
});
