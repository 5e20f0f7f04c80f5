import fs from 'node:fs';
import { join } from 'node:path';
import { folderWith, MINIMAL_CONFIG, scratchFolder } from './cli.ts';

/** A project in a folder with an awkward name, below where the commands run, with a PATH that holds only `programs`. */
export function workspaceWith(files = {}, programs = {}) {
  const name = "my docs & 'more'";
  const workspace = folderWith({ [`${name}/lore.yaml`]: MINIMAL_CONFIG, [`${name}/a.md`]: '# A\n', ...files });
  const bin = scratchFolder();
  for (const [program, script] of Object.entries(programs)) {
    fs.writeFileSync(join(bin, program), `#!${process.execPath}\n${script}`, { mode: 0o755 });
  }
  workspace.env.PATH = bin;
  const read = (path) => fs.readFileSync(workspace.path(path), 'utf8');
  return { ...workspace, bin, read, project: workspace.path(name) };
}

/** Keeps servers where Claude Code does, and reports `status` for any of them. */
export const fakeClaude = (version = '2.1.0', status = '✔ Connected') => `
  const fs = require('node:fs');
  const [first, verb, ...rest] = process.argv.slice(2);
  if (first === '--version') console.log('${version} (Claude Code)');
  else if (verb === 'get') console.log('  Status: ${status}');
  else {
    const file = process.env.HOME + '/.claude.json';
    const state = fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : { projects: {} };
    const { mcpServers } = (state.projects[process.cwd()] ??= { mcpServers: {} });
    if (verb === 'add') mcpServers[rest[4]] = { command: rest[6], args: rest.slice(7) };
    if (verb === 'add-json') mcpServers[rest[2]] = JSON.parse(rest[3]);
    if (verb === 'remove') delete mcpServers[rest[0]];
    fs.writeFileSync(file, JSON.stringify(state));
  }`;
