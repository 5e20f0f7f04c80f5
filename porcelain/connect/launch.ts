import fs from 'node:fs';
import { posix, relative, resolve, sep } from 'node:path';
import { ifPresent } from '../../objects/store/disk.ts';
import type { Client } from './clients/client.ts';
import type { Invocation } from './machine.ts';
import { valueAt } from './settings/format.ts';

export const realPath = (path: string): string => ifPresent(() => fs.realpathSync.native(path)) ?? path;

const serverArguments = (project: string): string[] => ['mcp', '--project', project, '--ensure-current'];

/** Homebrew deletes the versioned folder at each upgrade, and keeps a link to its successor. */
function lastingPath(node: string): string {
  const link = node.replace(/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/');
  return realPath(link) === node ? link : node;
}

/** Names Node, Lorepack and the project in full, so that it needs no PATH and no working folder. */
export const absoluteLaunch = (script: string, root: string): Invocation => ({
  command: lastingPath(process.execPath),
  args: [script, ...serverArguments(root)],
});

/** Names nothing of this machine, and so needs `lore` on the PATH. */
export function portableLaunch(client: Client, workspace: string, root: string): Invocation {
  const way = relative(workspace, root).split(sep).join(posix.sep);
  return { command: 'lore', args: serverArguments(way ? `${client.workspaceFolder}/${way}` : client.workspaceFolder) };
}

export function launchOf(entry: unknown): Invocation | undefined {
  const [command, args] = [valueAt(entry, ['command']), valueAt(entry, ['args'])];
  return typeof command === 'string' && Array.isArray(args) ? { command, args: args.map(String) } : undefined;
}

/** The `--project` of a launch of `lore mcp`, as it is written. */
export function projectArgument({ args }: Invocation): string | undefined {
  const at = args.indexOf('--project');
  return at > 0 && args.slice(0, at).includes('mcp') ? args[at + 1] : undefined;
}

export const resolveProjectArgument = (client: Client, workspace: string, written: string): string =>
  realPath(resolve(workspace, written.replace(client.workspaceFolder, '.')));

/** Whether `launch` is word for word in one of the two shapes above. */
export function hasOurShape(launch: Invocation): boolean {
  const words = launch.command === 'lore' ? launch.args : launch.args.slice(1);
  return words.join('\0') === serverArguments(projectArgument(launch) ?? '').join('\0');
}
