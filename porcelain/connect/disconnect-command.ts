import { LoreError } from '../../objects/errors.ts';
import { defineCommand, YES_FLAG } from '../../plumbing/command/command.ts';
import { type Client, SCOPES, type ServerList } from './clients/client.ts';
import { CLIENTS } from './clients/clients.ts';
import { type Entry, type Listing, listsToSearch, readListing } from './entries.ts';
import { findProgram } from './machine.ts';
import { CLIENT_NAMES, clientNamed, DRY_RUN_FLAG, PROJECT_FLAG, siteFor } from './options.ts';
import { orFault } from './or-fault.ts';
import { type Receipt, readReceipts, updateReceipts } from './receipts.ts';
import { errorLines, indented, runLine, stepSummary } from './report.ts';
import type { Site } from './site.ts';
import { carryOut, type Step } from './steps.ts';

interface Place {
  client: Client;
  list: ServerList;
  site: Site;
}

function removal({ client, list, site }: Place, { file }: Listing, { name, receipt }: Entry): Step {
  const args = list.removing?.(name);
  if (!args)
    return { kind: 'edit', ...file.remove([...list.keys, name], receipt?.made), madeFolders: receipt?.madeFolders };
  const command = findProgram(site.machine, client.program);
  if (command) return { kind: 'run', command, args, cwd: site.workspace };
  const message = `Only \`${client.program}\` may take "${name}" out of ${list.file}, and it is not on the PATH.`;
  throw new LoreError('LORE_E_ENVIRONMENT', message, 'Put it on the PATH and try again.');
}

/** Removes one entry at a time, since each edit is planned on the file as the one before left it. */
async function clear(place: Place, receipts: Receipt[], isDryRun: boolean) {
  const { client, list, site } = place;
  const read = () => readListing(client, list, site, receipts);
  const { entries } = read();
  const removed = [];
  for (const entry of entries.filter(({ isOurs }) => isOurs)) {
    const step = removal(place, read(), entry);
    const backups = isDryRun ? [] : await carryOut([step], site.machine);
    removed.push({ name: entry.name, step, backups });
  }
  if (!isDryRun) {
    const isHere = (one: Receipt) =>
      one.client === client.id &&
      one.scope === list.scope &&
      (one.scope === 'user' || one.workspace === site.workspace);
    if (receipts.length > 0) updateReceipts(site.root, (all) => all.filter((one) => !isHere(one)));
  }
  const kept = entries.filter(({ isOurs, servesProject, name }) => !isOurs && (servesProject || name === 'lore'));
  return { removed, kept: kept.map(({ name }) => name) };
}

export default defineCommand({
  description: 'Removes only the entries that `lore connect` wrote for this project, and backs a file up first.',
  arguments: [
    { name: 'client', optional: true, suggestions: CLIENT_NAMES, help: `${CLIENT_NAMES.join(', ')} (default: all)` },
  ],
  flags: {
    project: PROJECT_FLAG,
    scope: { value: 'scope', choices: SCOPES, help: 'Only this scope' },
    shared: { help: 'Only the file that a team may commit' },
    'dry-run': DRY_RUN_FLAG,
    yes: YES_FLAG,
  },
  examples: ['lore disconnect vscode', 'lore disconnect all --dry-run'],

  async run(input, context) {
    const [name] = input.arguments;
    const clients = name === undefined || name === 'all' ? CLIENTS : [clientNamed(name, CLIENT_NAMES)];
    const scope = input.has('shared') ? 'shared' : input.text('scope');
    const isDryRun = input.has('dry-run');
    const site = siteFor(context, input.text('project'));
    if (name === undefined && !isDryRun && !input.has('yes')) await context.confirm('Disconnect every client?');

    const receipts = readReceipts(site.root);
    const isInScope = ({ list }: Place) =>
      scope === 'shared' ? list.scope !== 'user' && !list.isPrivate : scope === undefined || list.scope === scope;
    const places = clients
      .flatMap((client) => listsToSearch(client, site, receipts, scope === 'user').map((one) => ({ client, ...one })))
      .filter(isInScope);

    const removed: object[] = [];
    const kept: object[] = [];
    const faults: LoreError[] = [];
    const human: string[] = [];
    for (const place of places) {
      const { client, list } = place;
      const result = await orFault(() => clear(place, receipts, isDryRun));
      if (result instanceof LoreError) {
        faults.push(result);
        human.push(`${client.title}: failed`, ...indented(errorLines(context.style, result)));
        continue;
      }
      const where = { client: client.id, scope: list.scope, file: list.file };
      for (const { name, step, backups } of result.removed) {
        removed.push({ ...where, name, step: stepSummary(step), backups });
        human.push(
          `${client.title}: ${isDryRun ? 'would remove' : 'removed'} "${name}" from ${list.file}`,
          ...indented([...(step.kind === 'run' ? [runLine(step)] : []), ...backups.map((path) => `Backup: ${path}`)]),
        );
      }
      for (const name of result.kept) {
        kept.push({ ...where, name });
        human.push(`${client.title}: kept "${name}" in ${list.file}, since it was not connected from this project.`);
      }
    }
    if (removed.length + faults.length === 0) human.push('Nothing to remove.');
    const [error] = faults;
    return {
      json: { project: site.root, dryRun: isDryRun, removed, kept, error },
      human,
      exitCode: error?.exitCode ?? 0,
    };
  },
});
