import { basename, relative } from 'node:path';
import { LoreError } from '../../objects/errors.ts';
import type { Client, Scope, ServerList } from './clients/client.ts';
import type { Detection } from './clients/clients.ts';
import { type Entry, type Listing, readListing } from './entries.ts';
import { projectArgument, realPath } from './launch.ts';
import type { Invocation } from './machine.ts';
import type { Receipt } from './receipts.ts';
import { missingFolders } from './settings/settings-file.ts';
import type { Site } from './site.ts';
import type { Step } from './steps.ts';

export interface ConnectionRequest {
  client: Client;
  detection: Detection;
  site: Site;
  scope: Scope;
  launch: Invocation;
  receipts: Receipt[];
}

export interface ConnectionPlan {
  list: ServerList;
  receipt: Receipt;
  /** `paste` means that nothing can be changed safely, and the person gets the snippet. */
  action: 'add' | 'update' | 'keep' | 'paste';
  steps: Step[];
  /** The entry as a file of its own would hold it. */
  snippet: string;
  notices: string[];
}

function listFor({ client, site, scope }: ConnectionRequest): ServerList {
  const lists = client.lists(site.machine, site.workspace);
  const list = lists.find((one) => one.scope === scope) ?? lists[0];
  const global = lists.find((one) => one.scope === 'user');
  if (global && list !== global && !list.isPrivate && realPath(list.file) === realPath(global.file)) {
    const message = `${list.file} holds ${client.title}'s settings for every folder, not for this one alone.`;
    throw new LoreError('LORE_E_INVALID_ARGUMENT', message, 'Pass --scope user if that is what you want.');
  }
  return list;
}

/** What the client's other scopes hold. A file that does not parse holds nothing for the client either. */
function entriesElsewhere({ client, site, receipts }: ConnectionRequest, { scope }: ServerList): Entry[] {
  const others = client.lists(site.machine, site.workspace).filter((list) => list.scope !== scope);
  return others.flatMap((list) => {
    try {
      return readListing(client, list, site, receipts).entries;
    } catch (error) {
      if (error instanceof LoreError) return [];
      throw error;
    }
  });
}

/** Plain `lore` is for a workspace's own project. In the user's scope it would collide with each of those. */
function freeName(root: string, scope: Scope, taken: Entry[]): string {
  const stem = [
    'lore',
    ...(basename(root)
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? ['project']),
  ]
    .join('-')
    .slice(0, 32);
  for (let count = scope === 'user' ? 1 : 0; ; count++) {
    const name = ['lore', stem][count] ?? `${stem}-${count}`;
    if (!taken.some((entry) => entry.name === name)) return name;
  }
}

function reasonToPaste({ client, detection }: ConnectionRequest, list: ServerList): string | undefined {
  if (detection.isTooOld) {
    return `${client.title} ${detection.version} is older than ${client.minimumVersion}, so its settings may differ.`;
  }
  if (list.isPrivate && !detection.program) return `\`${client.program}\` is not on the PATH.`;
  return undefined;
}

function stepsFor(request: ConnectionRequest, { list, file }: Listing, name: string, ours?: Entry): Step[] {
  const { client, detection, launch, site } = request;
  const command = detection.program;
  const runs = list.adding?.(name, launch, ours?.fields);
  if (command && runs) return runs.map((args) => ({ kind: 'run', command, args, cwd: site.workspace }));
  return [{ kind: 'edit', ...file.set([...list.keys, name], ours ? { ...launch } : client.newEntry(launch)) }];
}

function noticesFor({ client, detection, launch, site }: ConnectionRequest, { list, entries }: Listing): string[] {
  const notices = entries
    .filter((entry) => entry.servesProject && !entry.isOurs)
    .map(({ name }) => `"${name}" also serves this project. It was written by hand, and stays as it is.`);
  if (!detection.program) notices.push(`\`${client.program}\` is not on the PATH, so its version was not checked.`);
  if (list.scope === 'user') notices.push(`${client.title} will have this project in every folder.`);
  else if (!list.isPrivate) {
    const file = relative(site.workspace, list.file);
    const paths =
      launch.command === 'lore'
        ? 'It needs `lore` on the PATH.'
        : 'For a team, use --portable: this entry names paths of this machine.';
    notices.push(`${file} is shareable, and often under source control. ${paths}`);
  }
  return notices;
}

/** Reads the client's settings and writes nothing. */
export function planConnection(request: ConnectionRequest): ConnectionPlan {
  const { client, site, launch, receipts } = request;
  const expanded = [launch.command, ...launch.args].find((word) =>
    word.replace(client.workspaceFolder, '').includes('${'),
  );
  if (client.expandsVariables && expanded) {
    const message = `${client.title} would read part of ${expanded} as a variable.`;
    throw new LoreError('LORE_E_INVALID_ARGUMENT', message, 'Rename the folder, so that its name has no "${".');
  }

  const list = listFor(request);
  const listing = readListing(client, list, site, receipts);
  const ours = listing.entries.find((entry) => entry.isOurs);
  const taken = [...listing.entries, ...entriesElsewhere(request, list).filter((entry) => !entry.isOurs)];
  const name = ours?.name ?? freeName(site.root, list.scope, taken);

  const lacking = listing.file.exists ? 'list' : 'file';
  const made = listing.file.get(list.keys) === undefined ? lacking : ours?.receipt?.made;
  const madeFolders = listing.file.exists ? ours?.receipt?.madeFolders : missingFolders(list.file);
  const project = projectArgument(launch) ?? site.root;
  const receipt = { client: client.id, scope: list.scope, workspace: site.workspace, name, project, made, madeFolders };
  const snippet = list.format.set('', [...list.keys.slice(-1), name], client.newEntry(launch));

  const reason = reasonToPaste(request, list);
  if (reason) return { list, receipt, snippet, action: 'paste', steps: [], notices: [reason] };
  const plan = { list, receipt, snippet, notices: noticesFor(request, listing) };
  if (JSON.stringify(ours?.launch) === JSON.stringify(launch)) return { ...plan, action: 'keep', steps: [] };
  return { ...plan, action: ours ? 'update' : 'add', steps: stepsFor(request, listing, name, ours) };
}
