import { join } from 'node:path';
import { LoreError } from '../../objects/errors.ts';
import type { Context } from '../../plumbing/command/context.ts';
import { invalidArgument } from '../../plumbing/command/input.ts';
import { formatDuration } from '../../plumbing/command/wording.ts';
import { readVariable } from '../../plumbing/environment.ts';
import { ApiClient, type ClientOptions } from '../../targets/cloudflare/api/client.ts';
import { type Target, targetAt } from '../../targets/cloudflare/deploy/target.ts';
import type { LocalAccount } from '../../targets/cloudflare/local-mode/local-account.ts';
import { HEADER_VALUE, Wrangler } from '../../targets/cloudflare/wrangler.ts';
import { findTarget, folderOfTarget, isSafeUrl, type TargetRecord } from './target-file.ts';

const CLOUDFLARE_API = 'https://api.cloudflare.com/client/v4';
/** A shorter wait is not worth a remark. */
const NOTED_WAIT_MS = 2000;

type Whereabouts = Pick<TargetRecord, 'name' | 'local' | 'plan'>;

/** The value of a variable that goes into a header. It is never shown. */
function secretIn({ env }: Context, name: string): string | undefined {
  const value = env[name]?.trim();
  if (!value || HEADER_VALUE.test(value)) return value || undefined;
  throw invalidArgument(`${name} holds characters that no token has.`, 'Set it to the token alone.');
}

export const apiTokenOf = (context: Context) => secretIn(context, 'CLOUDFLARE_API_TOKEN');

async function credentials(context: Context): Promise<Record<string, string>> {
  const token = apiTokenOf(context);
  if (token) return { authorization: `Bearer ${token}` };
  const wrangler = new Wrangler(context.env, context.signal);
  const login = wrangler.isInstalled ? await wrangler.credentials() : undefined;
  if (login) return login;
  const remediation = 'Set CLOUDFLARE_API_TOKEN, or run `lore target add cloudflare` in a terminal to log in.';
  throw new LoreError('LORE_E_ENVIRONMENT', 'You are not logged in to Cloudflare.', remediation);
}

function clientOf(context: Context, options: Pick<ClientOptions, 'baseUrl' | 'credentials'>): ApiClient {
  const onWait = (reason: string, milliseconds: number) => {
    const say = milliseconds < NOTED_WAIT_MS ? context.detail : context.note;
    say(`Waiting ${formatDuration(milliseconds)} for Cloudflare: ${reason}.`);
  };
  return new ApiClient({ ...options, signal: context.signal, onWait });
}

const localFolder = (context: Context, name: string) => join(folderOfTarget(context.repository().root, name), 'local');

const localMode = () => import('../../targets/cloudflare/local-mode/local-account.ts');

export const isLocalModeRunning = async (context: Context, name: string): Promise<boolean> =>
  (await localMode()).isRunning(localFolder(context, name));

export async function openLocal(
  context: Context,
  { name, plan }: Whereabouts,
  servePort?: number,
): Promise<LocalAccount> {
  const wrangler = new Wrangler(context.env, context.signal);
  if (!wrangler.isInstalled) {
    const remediation = `Run \`lore target add cloudflare --local --name ${name}\`, which installs it.`;
    throw new LoreError('LORE_E_ENVIRONMENT', 'Local mode needs wrangler, which is not installed.', remediation);
  }
  return (await localMode()).openLocalAccount(localFolder(context, name), {
    wrangler,
    tier: plan,
    servePort,
    signal: context.signal,
    waitMs: readVariable(context.env, 'LORE_LOCK_WAIT_MS'),
    onWait: () => context.note('Waiting for another command to finish with local mode.'),
  });
}

/** `use` is also given the address that a local Worker has for now. */
export async function withApi<Result>(
  context: Context,
  whereabouts: Whereabouts,
  use: (client: ApiClient, localUrl?: string) => Promise<Result>,
): Promise<Result> {
  if (!whereabouts.local) {
    const baseUrl = context.env.CLOUDFLARE_API_BASE_URL || CLOUDFLARE_API;
    if (!isSafeUrl(baseUrl))
      throw invalidArgument('CLOUDFLARE_API_BASE_URL is not an https or loopback URL.', 'Unset it.');
    return use(clientOf(context, { baseUrl, credentials: () => credentials(context) }));
  }
  const account = await openLocal(context, whereabouts);
  try {
    const headers = { authorization: `Bearer ${account.apiToken}` };
    return await use(
      clientOf(context, { baseUrl: account.apiUrl, credentials: async () => headers }),
      account.endpointUrl,
    );
  } finally {
    await account.close();
  }
}

/** The service token of Cloudflare Access, where that stands in front of the Worker. */
function accessHeaders(context: Context): Record<string, string> | undefined {
  const [id, secret] = ['ID', 'SECRET'].map((part) => secretIn(context, `CLOUDFLARE_ACCESS_CLIENT_${part}`));
  return id && secret ? { 'cf-access-client-id': id, 'cf-access-client-secret': secret } : undefined;
}

/** Runs `use` on the target of that name, or on the only one. */
export function withTarget<Result>(
  context: Context,
  name: string | undefined,
  use: (target: Target, record: TargetRecord) => Promise<Result>,
): Promise<Result> {
  const record = findTarget(context.repository().root, name);
  return withApi(context, record, (client, localUrl) => {
    const endpoint = localUrl ? { url: localUrl } : { url: record.url, headers: accessHeaders(context) };
    return use(targetAt(client, record, record.plan, endpoint), record);
  });
}
