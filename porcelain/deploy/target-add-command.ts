import fs from 'node:fs';
import { join } from 'node:path';
import { LoreError } from '../../objects/errors.ts';
import { buildLink } from '../../objects/link.ts';
import { defineCommand, YES_FLAG } from '../../plumbing/command/command.ts';
import type { Context } from '../../plumbing/command/context.ts';
import { type Input, invalidArgument } from '../../plumbing/command/input.ts';
import { columns, someOf } from '../../plumbing/command/wording.ts';
import { Account, listAccounts } from '../../targets/cloudflare/api/account.ts';
import type { ApiClient } from '../../targets/cloudflare/api/client.ts';
import { provision, type Survey, surveyAccount } from '../../targets/cloudflare/deploy/provision.ts';
import { TARGET_CAPABILITIES, TIERS } from '../../targets/cloudflare/limits.ts';
import { workerScript } from '../../targets/cloudflare/worker-script.ts';
import { WRANGLER_VERSION, Wrangler } from '../../targets/cloudflare/wrangler.ts';
import { apiTokenOf, withApi } from './open-target.ts';
import { RECORD_FORMAT } from './records.ts';
import { describeServed, describeTarget } from './render-plan.ts';
import {
  ACCOUNT_ID,
  isSafeUrl,
  RESOURCE_NAME,
  readTarget,
  TARGET_NAME,
  type TargetRecord,
  writeTarget,
} from './target-file.ts';

const KIND = 'cloudflare';
const LOCAL_URL = 'http://127.0.0.1:8787';
const RESOURCES = ['worker', 'database', 'bucket'] as const;

/** A project that was only imported has no `lore.yaml`, and goes by the name in its build. */
async function projectName(context: Context): Promise<string> {
  const repository = context.repository();
  const { active } = repository.store.refs();
  const isImport = active && !fs.existsSync(join(repository.root, 'lore.yaml'));
  return (isImport ? await repository.objects.read(buildLink(active)) : await repository.project()).name;
}

function resourceNames(input: Input<(typeof RESOURCES)[number]>, project: string, name: string, known?: TargetRecord) {
  const slug = project
    .normalize('NFD')
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, '')
    .match(/[a-z0-9]+/g)
    ?.join('-');
  const usual = ['lore', slug?.slice(0, 27), name !== KIND && name]
    .filter(Boolean)
    .join('-')
    .replace(/-+(?=-|$)/g, '');
  const [worker = '', database = '', bucket = ''] = RESOURCES.map((resource) => {
    const chosen = input.text(resource) ?? known?.[resource] ?? usual;
    if (RESOURCE_NAME.test(chosen)) return chosen;
    throw invalidArgument(
      `"${chosen}" cannot name a ${resource}.`,
      'Use 3 to 63 lower-case letters, digits and inner hyphens.',
    );
  });
  return { worker, database, bucket };
}

function checkArguments(kind: string, name: string, url: string | undefined): void {
  if (kind !== KIND)
    throw invalidArgument(`There is no kind of target called "${kind}".`, `Run \`lore target add ${KIND}\`.`);
  if (!TARGET_NAME.test(name)) {
    throw invalidArgument(
      `"${name}" cannot name a target.`,
      'Use up to 30 lower-case letters, digits and hyphens, not starting with "deploy-".',
    );
  }
  if (url !== undefined && !isSafeUrl(url))
    throw invalidArgument('--url takes an https URL with no user, password or query.', 'Correct it.');
}

/** Nothing if the target is to stay as it is. */
function pastBuildsWanted(input: Input<'past-builds' | 'no-past-builds'>): boolean | undefined {
  const [on, off] = [input.has('past-builds'), input.has('no-past-builds')];
  if (on && off) throw invalidArgument('--past-builds and --no-past-builds exclude each other.', 'Give one of them.');
  return on || off ? on : undefined;
}

/** With an API token, wrangler is needed only for local mode. */
async function prepareWrangler(context: Context, { local, yes }: { local: boolean; yes: boolean }): Promise<void> {
  if (!local && apiTokenOf(context)) return;
  const wrangler = new Wrangler(context.env, context.signal);
  if (!wrangler.isInstalled) {
    context.note(
      `${local ? 'Local mode' : 'Logging in'} needs wrangler ${WRANGLER_VERSION}: about 300 MB from npm, in ${wrangler.folder}.`,
    );
    if (!yes) await context.confirm('Install it?');
    context.note('Installing wrangler.');
    await wrangler.install();
  }
  if (!local && process.stdin.isTTY && !(await wrangler.credentials())) await wrangler.logIn();
}

async function chooseAccount(client: ApiClient, given: string | undefined): Promise<string> {
  if (given !== undefined) {
    if (ACCOUNT_ID.test(given)) return given;
    // It is not quoted, since it may be a token in the wrong variable.
    throw invalidArgument(
      'The value of --account or CLOUDFLARE_ACCOUNT_ID is not an account ID.',
      'Give the 32 hex digits that the Cloudflare dashboard shows.',
    );
  }
  const accounts = await listAccounts(client);
  if (accounts[0] && accounts.length === 1) return accounts[0].id;
  const listed = someOf(accounts.map(({ id, name }) => `${id} (${name})`));
  throw invalidArgument(
    `This login reaches ${listed ? `several accounts: ${listed}` : 'no account that it may list'}.`,
    'Name one with --account.',
  );
}

async function workersDevUrl(client: ApiClient, { accountId, worker }: Survey['names']): Promise<string> {
  const subdomain = await new Account(client, accountId).subdomain();
  if (subdomain) return `https://${worker}.${subdomain}.workers.dev`;
  const remediation = 'Choose one under Workers in the Cloudflare dashboard, or give your own domain with --url.';
  throw new LoreError('LORE_E_REMOTE', 'The account has no workers.dev subdomain.', remediation);
}

const resourceLines = ({ names, hasWorker, databaseId, hasBucket }: Survey): string[] =>
  columns(
    [
      { kind: 'Worker', name: names.worker, exists: hasWorker },
      { kind: 'D1', name: names.database, exists: databaseId !== undefined },
      { kind: 'R2', name: names.bucket, exists: hasBucket },
    ].map(({ kind, name, exists }) => [exists ? '= adopt' : '+ create', kind, name]),
    '  ',
  );

export default defineCommand({
  description:
    'Shows the Worker, D1 database and R2 bucket that it will create or adopt, and asks first. Run it again to change a setting, or on another machine to use the same target.',
  arguments: [{ name: 'kind', help: 'cloudflare' }],
  flags: {
    local: { help: "Run in wrangler's local mode, without an account" },
    name: { value: 'name', help: 'What to call the target (default: cloudflare)' },
    account: { value: 'id', help: 'The account (default: CLOUDFLARE_ACCOUNT_ID, or the only one)' },
    plan: { value: 'plan', choices: TIERS, help: 'The Workers plan, whose limits deploys keep to (default: free)' },
    worker: { value: 'name', help: 'The Worker (default: lore-<project>)' },
    database: { value: 'name', help: 'The D1 database (default: lore-<project>)' },
    bucket: { value: 'name', help: 'The R2 bucket (default: lore-<project>)' },
    url: { value: 'url', help: 'Your own route to the Worker, instead of workers.dev' },
    'past-builds': { help: 'Also serve builds that were active before' },
    'no-past-builds': { help: 'Serve only the active build again' },
    yes: YES_FLAG,
  },
  examples: [
    'lore target add cloudflare',
    'lore target add cloudflare --local',
    'lore target add cloudflare --name staging --plan paid --yes',
  ],
  async run(input, context) {
    const [name, yes, givenUrl] = [input.text('name') ?? KIND, input.has('yes'), input.text('url')];
    checkArguments(input.argument(0), name, givenUrl);
    const wantsPastBuilds = pastBuildsWanted(input);
    const repository = context.repository();
    const known = readTarget(repository.root, name);
    const local = input.has('local');
    if (known && known.local !== local) {
      throw invalidArgument(
        `The target ${name} exists, and is ${known.local ? 'local' : 'on Cloudflare'}.`,
        `${known.local ? 'Add' : 'Leave out'} --local to change it, or give another --name.`,
      );
    }
    const project = await projectName(context);
    const resourcesWanted = resourceNames(input, project, name, known);
    const plan = input.choice('plan', TIERS) ?? known?.plan ?? (local ? 'paid' : 'free');
    await prepareWrangler(context, { local, yes });
    // This makes `.lore` with its `.gitignore`, if no build has.
    await repository.exclusive(context, () => {});

    return withApi(context, { name, local, plan }, async (client) => {
      const givenAccount =
        input.text('account') ?? known?.accountId ?? (context.env.CLOUDFLARE_ACCOUNT_ID || undefined);
      const accountId = await chooseAccount(client, local ? undefined : givenAccount);
      const names = { accountId, ...resourcesWanted };
      const survey = await surveyAccount(client, names, project, known?.databaseId);
      const keptUrl = known?.worker === names.worker && known.accountId === accountId ? known.url : undefined;
      const url = givenUrl?.replace(/\/+$/, '') ?? keptUrl ?? (local ? LOCAL_URL : await workersDevUrl(client, names));
      context.note(
        [`Target ${describeTarget({ name, local, accountId, plan })}`, ...resourceLines(survey), ''].join('\n'),
      );
      if (!yes) await context.confirm('Go ahead?');

      const onSubdomain = new URL(url).hostname.endsWith('.workers.dev');
      const settings = { project, script: workerScript(), onSubdomain, pastBuilds: wantsPastBuilds };
      const { resources, token, pastBuilds } = await provision(client, survey, settings);
      const record: TargetRecord = { name, format: RECORD_FORMAT, kind: KIND, local, plan, ...resources, url };
      writeTarget(repository.root, record);
      return {
        json: {
          ...record,
          endpoint: `${url}/mcp`,
          capabilities: TARGET_CAPABILITIES,
          pastBuilds,
          token: token ?? null,
        },
        human: [
          ...columns([
            ['Endpoint', `${url}/mcp`],
            ['Serves', describeServed(pastBuilds)],
            ['Token', token ?? `unchanged; \`lore target rotate-token ${name}\` makes a new one`],
          ]),
          ...(token ? ['Keep the token now: only its hash is stored.'] : []),
          `Next, run \`lore deploy ${name}\`.`,
        ],
      };
    });
  },
});
