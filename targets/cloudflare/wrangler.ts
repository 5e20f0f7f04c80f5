import { once } from 'node:events';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import spawn from 'cross-spawn';
import * as z from 'zod/mini';
import { messageOf } from '../../objects/errors.ts';
import { installPackage } from '../local/install-package.ts';
import { userCacheFolder } from '../local/slot-folder.ts';

export const WRANGLER_VERSION = '4.173.1';

type Environment = Readonly<Record<string, string | undefined>>;

const loginSchema = z.union([z.object({ token: z.string() }), z.object({ key: z.string(), email: z.string() })]);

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
    const login = loginSchema.parse(JSON.parse(stdout.slice(stdout.indexOf('{'))));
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
