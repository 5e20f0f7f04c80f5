import fs from 'node:fs';
import { isAbsolute } from 'node:path';
import { LoreError } from '../../objects/errors.ts';
import type { CheckContext, Finding } from '../setup/check.ts';
import type { Client } from './clients/client.ts';
import { CLIENTS, isInstalled } from './clients/clients.ts';
import { type Entry, listsToSearch, readListing } from './entries.ts';
import { findProgram, machineOf } from './machine.ts';
import { orFault } from './or-fault.ts';
import { readReceipts } from './receipts.ts';
import { type Site, siteOf } from './site.ts';

/** Why an entry of ours cannot start. It is never run here, since a repository can supply it. */
function faultOf({ launch, servesProject }: Entry, { machine }: Site): string | undefined {
  if (!launch || !servesProject) return 'names the folder that this project was moved from';
  if (!isAbsolute(launch.command)) {
    return findProgram(machine, launch.command) ? undefined : `runs \`${launch.command}\`, which is not on the PATH`;
  }
  const missing = [launch.command, ...launch.args.slice(0, 1)].find((path) => isAbsolute(path) && !fs.existsSync(path));
  return missing && `runs ${missing}, which is gone`;
}

type ClientFinding = Finding & { isConnected?: true };

/** Nothing for a client that is neither installed nor configured. */
async function checkClient(client: Client, site: Site): Promise<ClientFinding | undefined> {
  const receipts = readReceipts(site.root);
  const scopes: string[] = [];
  for (const place of listsToSearch(client, site, receipts, false)) {
    const { list } = place;
    const listing = await orFault(() => readListing(client, list, place.site, receipts));
    if (listing instanceof LoreError)
      return { status: 'warn', message: listing.message, remediation: listing.remediation };
    for (const entry of listing.entries.filter(({ isOurs, servesProject }) => isOurs || servesProject)) {
      const fault = faultOf(entry, site);
      const remediation = `Run \`lore connect ${client.id} --scope ${list.scope}\` in ${place.site.workspace}.`;
      if (fault) return { status: 'fail', message: `"${entry.name}" in ${list.file} ${fault}.`, remediation };
      scopes.push(list.scope);
    }
  }
  if (scopes.length > 0)
    return { status: 'ok', message: `${client.title} is configured (${scopes.join(', ')})`, isConnected: true };
  return isInstalled(client, site.machine) ? { status: 'ok', message: `${client.title} is not connected` } : undefined;
}

/** Reads the clients' settings, and runs no client. */
export function surveyClients(root: string, { env, signal }: Pick<CheckContext, 'env' | 'signal'>) {
  const site = siteOf(root, root, machineOf({ env, signal }));
  return Promise.all(CLIENTS.map(async (client) => ({ client, finding: await checkClient(client, site) })));
}

export async function checkClients({ repository, env, signal }: CheckContext): Promise<Finding | undefined> {
  if (!repository) return undefined;
  const findings = (await surveyClients(repository.root, { env, signal })).flatMap(({ finding }) => finding ?? []);
  const faulty = findings.filter(({ status }) => status !== 'ok');
  if (faulty.length === 0)
    return { status: 'ok', message: findings.map(({ message }) => message).join('; ') || 'none found' };
  return {
    status: faulty.some(({ status }) => status === 'fail') ? 'fail' : 'warn',
    message: faulty.map(({ message }) => message).join(' '),
    remediation: faulty.map(({ remediation }) => remediation).join(' '),
  };
}
