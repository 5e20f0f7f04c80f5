import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { LORE, scratchFolder } from './cli.ts';

const TOOLS = ['sh', 'cat', 'cp', 'curl', 'grep', 'mkdir', 'npm', 'npx', 'openssl', 'sleep', 'unzip'];
const located = (tool) => execFileSync('sh', ['-c', `command -v ${tool}`], { encoding: 'utf8' }).trim();

const PRELUDE = `set -e
curl() { command curl --silent --show-error --fail-with-body "$@"; }
listening() { until grep -qs http:// "$1"; do kill -0 $! || { cat "$1"; exit 1; }; sleep 0.1; done; cat "$1"; }
`;

const SERVER = /^(?:npm start|lore (?:dev|serve|target serve))\b[^#\n]*/gm;
const ASKS = /^(?:npx )?lore (?:target add|deploy|prune|enhance)\b(?![^#\n]*--yes)[^#|\n]*/gm;

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Ends a shell with all that it started, and waits until they have let go of their files. */
async function endGroup(pid) {
  const signal = (name) => Promise.try(() => process.kill(-pid, name)).catch(() => false);
  await signal('SIGTERM');
  await new Promise((resolve) => setTimeout(resolve, 500));
  await signal('SIGKILL');
}

/**
 * Runs scripts in `project` as a person would: a server stays up while the next lines are typed, and each question is
 * answered with yes. The PATH holds `lore`, a few tools and the Node scripts in `programs`, so no real client is found.
 */
export function terminalIn(project, programs = {}) {
  const bin = scratchFolder();
  for (const tool of TOOLS) fs.symlinkSync(located(tool), join(bin, tool));
  fs.symlinkSync(process.execPath, join(bin, 'node'));
  fs.symlinkSync(LORE, join(bin, 'lore'));
  for (const [name, script] of Object.entries(programs)) {
    fs.writeFileSync(join(bin, name), `#!${process.execPath}\n${script}`, { mode: 0o755 });
  }
  // npm is offline, so that `npx lore` can only be ours.
  Object.assign(project.env, { PATH: bin, npm_config_offline: 'true', npm_config_update_notifier: 'false' });

  /** Gives all that was printed, and throws if a line fails. */
  return async function type(script, cwd = project.root) {
    const logs = scratchFolder();
    const typed = script
      .replace(ASKS, '$& --yes ')
      .replace(SERVER, (line, at) => `${line} >'${logs}/${at}' 2>&1 & listening '${logs}/${at}' `);
    const output = fs.openSync(join(logs, 'output'), 'a');
    const options = { cwd, env: project.env, detached: true, stdio: ['ignore', output, output] };
    const shell = spawn(join(bin, 'sh'), ['-c', PRELUDE + typed], options);
    fs.closeSync(output);
    if (typed.includes('& listening')) onTestFinished(() => endGroup(shell.pid));
    const [status] = await once(shell, 'exit');
    const printed = fs.readFileSync(join(logs, 'output'), 'utf8');
    if (status !== 0) throw new Error(`This exited with ${status}:\n${typed}\n${printed}`);
    return printed;
  };
}
