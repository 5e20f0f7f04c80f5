import { isAbsolute } from 'node:path';
import { isRecord } from '../../plumbing/json-text.ts';
import { isProject } from '../shell/nearby-projects.ts';
import type { Client, ServerList } from './clients/client.ts';
import { hasOurShape, launchOf, projectArgument, resolveProjectArgument } from './launch.ts';
import type { Invocation } from './machine.ts';
import type { Receipt } from './receipts.ts';
import { SettingsFile } from './settings/settings-file.ts';
import type { Site } from './site.ts';

/** One server in a client's settings. */
export interface Entry {
  name: string;
  fields: Record<string, unknown>;
  launch: Invocation | undefined;
  /** It runs `lore mcp` on this project, whoever wrote it. */
  servesProject: boolean;
  /** `lore connect` wrote it for this project, and so may change or remove it. */
  isOurs: boolean;
  receipt: Receipt | undefined;
}

export interface Listing {
  list: ServerList;
  file: SettingsFile;
  entries: Entry[];
}

/** Throws if the file cannot be read or parsed. */
export function readListing(client: Client, list: ServerList, site: Site, receipts: Receipt[]): Listing {
  const file = new SettingsFile(list.file, list.format);
  const servers = file.get(list.keys);
  const entries = Object.entries(isRecord(servers) ? servers : {}).map(([name, fields]): Entry => {
    const launch = launchOf(fields);
    const written = launch && projectArgument(launch);
    const receipt = receipts.find(
      (one) => one.client === client.id && one.scope === list.scope && one.name === name && one.project === written,
    );
    const servesProject =
      written !== undefined &&
      (list.scope !== 'user' || isAbsolute(written)) &&
      resolveProjectArgument(client, site.workspace, written) === site.root;
    // A receipt that names another folder came along when the project was moved, or else when it was copied.
    const wasMoved = written !== undefined && !isProject(resolveProjectArgument(client, site.workspace, written));
    const isOurs = receipt ? servesProject || wasMoved : servesProject && launch !== undefined && hasOurShape(launch);
    return { name, fields: isRecord(fields) ? fields : {}, launch, servesProject, isOurs, receipt };
  });
  return { list, file, entries };
}

/** The lists that may hold entries of ours: those of this workspace, and any other that a receipt names. */
export function listsToSearch(client: Client, site: Site, receipts: Receipt[], includeUser: boolean) {
  const own = receipts.filter((receipt) => receipt.client === client.id);
  const hasUserEntry = includeUser || own.some((receipt) => receipt.scope === 'user');
  const workspaces = [site.workspace, site.root, ...own.map((receipt) => receipt.workspace)];
  const found = workspaces.flatMap((workspace) =>
    client
      .lists(site.machine, workspace)
      .filter((list) => list.scope !== 'user' || hasUserEntry)
      .map((list) => ({ list, site: { ...site, workspace } })),
  );
  const placeOf = ({ file, keys }: ServerList) => [file, ...keys].join('\0');
  return found.filter((one, at) => found.findIndex((other) => placeOf(other.list) === placeOf(one.list)) === at);
}
