import { LoreError } from '../../objects/errors.ts';
import { defineCommand, YES_FLAG } from '../../plumbing/command/command.ts';
import type { Context } from '../../plumbing/command/context.ts';
import { type Input, invalidArgument } from '../../plumbing/command/input.ts';
import { isProject } from '../shell/nearby-projects.ts';
import { type Client, SCOPES, type Scope } from './clients/client.ts';
import { CLIENTS, detect, isInstalled } from './clients/clients.ts';
import { Connection } from './connection.ts';
import { absoluteLaunch, portableLaunch, realPath } from './launch.ts';
import { findProgram, type Invocation } from './machine.ts';
import { CLIENT_NAMES, clientNamed, DRY_RUN_FLAG, PROJECT_FLAG, siteFor } from './options.ts';
import { readReceipts } from './receipts.ts';
import { serverLines } from './report.ts';
import type { Site } from './site.ts';
import { SNIPPET_PLACES, snippetOutcome } from './snippet.ts';

const CHOICES = [...CLIENT_NAMES, ...SNIPPET_PLACES.keys()];

function scopeOf(input: Input<'scope' | 'shared' | 'portable'>): Scope {
  const given = SCOPES.find((scope) => scope === input.text('scope'));
  const sharing = (['shared', 'portable'] as const).find((flag) => input.has(flag));
  if (!sharing) return given ?? 'workspace';
  if (given === 'user')
    throw invalidArgument(`--${sharing} is for a workspace, not for --scope user.`, 'Give one of them.');
  return 'shared';
}

function installedClients({ machine }: Site): Client[] {
  const clients = CLIENTS.filter((client) => isInstalled(client, machine));
  if (clients.length > 0) return clients;
  const message = `None of ${CLIENTS.map(({ title }) => title).join(', ')} was found on this machine.`;
  throw new LoreError('LORE_E_ENVIRONMENT', message, 'Name a client, or run `lore connect other` for a snippet.');
}

/** A portable entry is checked as it will run, with this PATH. Any other must start with none. */
async function checkServer(context: Context, site: Site, own: Invocation, isPortable: boolean) {
  const { bareSurroundings, verifyServer } = await import('./verify-server.ts');
  if (isPortable && !findProgram(site.machine, 'lore')) {
    const message = 'A portable entry runs `lore` from the PATH, and it is not there.';
    throw new LoreError('LORE_E_ENVIRONMENT', message, 'Install Lorepack globally, or leave out --portable.');
  }
  context.note('Starting the server, which builds the project if it has changed.');
  if (!isPortable) return verifyServer(own, bareSurroundings(own), context.signal);
  const surroundings = { cwd: site.workspace, path: context.env.PATH ?? '' };
  return verifyServer({ command: 'lore', args: own.args.slice(1) }, surroundings, context.signal);
}

export default defineCommand({
  description:
    'Shows its plan, starts the server to check it, and adds it to the client for this folder alone. ' +
    'Other entries and comments stay, and a file is backed up before it is edited.',
  arguments: [{ name: 'client', optional: true, suggestions: CHOICES, help: `${CHOICES.join(', ')} (default: all)` }],
  flags: {
    project: PROJECT_FLAG,
    scope: { value: 'scope', choices: SCOPES, help: 'Where the client has the server; user means in every folder' },
    shared: { help: 'Use the file that a team may commit, as --scope shared does' },
    portable: { help: 'As --shared, and name no path of this machine: needs lore on the PATH' },
    'dry-run': DRY_RUN_FLAG,
    yes: YES_FLAG,
  },
  examples: [
    'lore connect claude-code',
    'lore connect vscode --dry-run',
    'lore connect all --yes',
    'lore connect other',
  ],

  async run(input, context) {
    const [name = 'all'] = input.arguments;
    const named = name === 'all' || SNIPPET_PLACES.has(name) ? undefined : clientNamed(name, CHOICES);
    const [scope, isPortable, isDryRun] = [scopeOf(input), input.has('portable'), input.has('dry-run')];
    const site = siteFor(context, input.text('project'));
    if (!isProject(site.root)) {
      throw new LoreError('LORE_E_NO_PROJECT', `${site.root} is not a Lorepack project.`, 'Run `lore init` there.');
    }
    const own = absoluteLaunch(realPath(process.argv[1] ?? ''), site.root);
    if (/[\\/]_npx[\\/]/.test(own.args[0] ?? '') && !isPortable) {
      context.note("Warning: Lorepack runs from npx's cache, which npm may clear. Install it to stay connected.");
    }
    if (SNIPPET_PLACES.has(name)) {
      return snippetOutcome(site, name, own, isDryRun ? undefined : await checkServer(context, site, own, false));
    }

    const receipts = readReceipts(site.root);
    const connections = await Promise.all(
      (named ? [named] : installedClients(site)).map(async (client) => {
        const launch = isPortable ? portableLaunch(client, site.workspace, site.root) : own;
        const detection = await detect(client, site.machine, site.workspace);
        return Connection.plan({ client, detection, site, scope, launch, receipts });
      }),
    );
    const faults = () => connections.flatMap(({ fault }) => fault ?? []);
    if (faults().length === connections.length) throw faults()[0];

    const plan = [
      `Project    ${site.root}`,
      `Workspace  ${site.workspace}`,
      ...connections.flatMap((connection) => ['', ...connection.planLines(context.style)]),
    ];
    if (context.json) context.note(plan.join('\n'));
    else await context.write(`${plan.join('\n')}\n\n`);

    const changesAny = connections.some(({ plan }) => plan?.steps.length);
    if (!isDryRun && !named && changesAny && !input.has('yes')) await context.confirm('Go ahead?');
    const server = isDryRun ? undefined : await checkServer(context, site, own, isPortable);
    for (const connection of isDryRun ? [] : connections) await connection.apply();

    const [error] = faults();
    return {
      json: { project: site.root, workspace: site.workspace, dryRun: isDryRun, server, clients: connections, error },
      human: [...serverLines(server), ...connections.flatMap((connection) => connection.resultLines(context.style))],
      exitCode: error?.exitCode ?? 0,
    };
  },
});
