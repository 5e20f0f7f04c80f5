import { once } from 'node:events';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import spawn from 'cross-spawn';
import * as z from 'zod/mini';
import { LoreError, messageOf } from '../../objects/errors.ts';
import { installPackage } from '../local/install-package.ts';
import { userCacheFolder } from '../local/slot-folder.ts';

export const WRANGLER_VERSION = '4.173.1';

type Environment = Readonly<Record<string, string | undefined>>;

/** What a header can carry. An error about anything else would quote it. */
export const HEADER_VALUE = /^[!-~]+$/;

const headerValue = z.string().check(z.regex(HEADER_VALUE));
const loginSchema = z.union([z.object({ token: headerValue }), z.object({ key: headerValue, email: headerValue })]);

/** `output` holds a secret, so no error may quote it. Wrangler may print notices around its JSON. */
function loginIn(output: string): z.infer<typeof loginSchema> {
  try {
    return loginSchema.parse(JSON.parse(output.slice(output.indexOf('{'), output.lastIndexOf('}') + 1)));
  } catch {
    throw new LoreError('LORE_E_ENVIRONMENT', "Wrangler's login cannot be read.", 'Set CLOUDFLARE_API_TOKEN instead.');
  }
}

interface RunOptions {
  cwd: string;
  env: Environment;
  signal: AbortSignal | undefined;
  /** Lets the program talk to the person, on standard error. */
  isInteractive?: boolean;
}

async function run(command: string, args: string[], { isInteractive, ...options }: RunOptions) {
  const child = spawn(command, args, {
    ...options,
    stdio: isInteractive ? ['inherit', 2, 2] : ['ignore', 'pipe', 'pipe'],
  });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name]?.setEncoding('utf8').on('data', (text: string) => {
      output[name] += text;
    });
  }
  try {
    const [status] = await once(child, 'close');
    return { succeeded: status === 0, ...output };
  } catch (error) {
    options.signal?.throwIfAborted();
    return { succeeded: false, stdout: '', stderr: messageOf(error) };
  }
}

/** The pinned wrangler in the user's cache. It is no dependency of the package, being large and partly native. */
export class Wrangler {
  readonly folder: string;
  readonly #env: Environment;
  readonly #signal: AbortSignal | undefined;

  constructor(env: Environment, signal?: AbortSignal) {
    this.folder = join(userCacheFolder(), 'lorepack', `wrangler-${WRANGLER_VERSION}`);
    this.#env = {
      ...env,
      WRANGLER_SEND_METRICS: 'false',
      WRANGLER_SEND_ERROR_REPORTS: 'false',
      WRANGLER_WRITE_LOGS: 'false',
    };
    this.#signal = signal;
  }

  get manifest(): string {
    return join(this.folder, 'node_modules', 'wrangler', 'package.json');
  }

  get isInstalled(): boolean {
    return fs.existsSync(this.manifest);
  }

  install(): Promise<void> {
    const version = WRANGLER_VERSION;
    return installPackage({ name: 'wrangler', version, folder: this.folder, env: this.#env, signal: this.#signal });
  }

  /** The headers of wrangler's login, which it refreshes if need be. Nothing if there is none. */
  async credentials(): Promise<Record<string, string> | undefined> {
    const { succeeded, stdout } = await this.#run(['auth', 'token', '--json']);
    if (!succeeded) return undefined;
    const login = loginIn(stdout);
    return 'token' in login
      ? { authorization: `Bearer ${login.token}` }
      : { 'x-auth-key': login.key, 'x-auth-email': login.email };
  }

  /** Opens a browser. */
  async logIn(): Promise<void> {
    await this.#run(['login'], true);
  }

  /** It runs in its own folder, so that no configuration or `.env` of a project reaches it. */
  #run(args: string[], isInteractive = false) {
    const script = join(dirname(this.manifest), 'bin', 'wrangler.js');
    return run(process.execPath, [script, ...args], {
      cwd: this.folder,
      env: this.#env,
      signal: this.#signal,
      isInteractive,
    });
  }
}
