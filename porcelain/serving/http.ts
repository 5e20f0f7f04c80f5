import { hash } from 'node:crypto';
import type { Hono } from 'hono';
import manifest from '../../package.json' with { type: 'json' };
import type { Flag } from '../../plumbing/command/command.ts';
import type { Context } from '../../plumbing/command/context.ts';
import { type Input, invalidArgument } from '../../plumbing/command/input.ts';
import { readVariable } from '../../plumbing/environment.ts';
import type { Host } from '../../runtime/api/host.ts';
import { createApp } from '../../runtime/rest/app.ts';
import { isLoopbackName, tokenVerifier } from '../../runtime/rest/guards.ts';
import { type Address, type Listening, listen } from '../../targets/local/http-server.ts';
import { logUnexpected } from './messages.ts';

const TOKEN_VARIABLE = 'LORE_SERVE_TOKEN';
const TOKEN_PATTERN = /^[\x21-\x7e]{16,}$/;
const ANY_ADDRESS = ['0.0.0.0', '::'];

export const HTTP_FLAGS = {
  port: { short: 'p', value: 'number', help: 'Listen on this port (default: 43110, or the next free one)' },
  host: { value: 'address', help: `Listen here instead of 127.0.0.1. Off loopback it needs ${TOKEN_VARIABLE}` },
  'past-builds': { help: 'Off loopback, also serve builds that were active before' },
} satisfies Record<string, Flag>;

export interface HttpOptions extends Address {
  loopback: boolean;
  pastBuilds: boolean;
  token: string | undefined;
}

export interface Server extends Listening {
  url: string;
}

export function httpOptions(input: Input<keyof typeof HTTP_FLAGS>, { env }: Context): HttpOptions {
  const hostname = (input.text('host') ?? '127.0.0.1').replace(/^\[(.*)\]$/, '$1');
  const loopback = isLoopbackName(hostname);
  const token = env[TOKEN_VARIABLE];
  const remediation = `Set ${TOKEN_VARIABLE} to a secret, such as the output of \`openssl rand -hex 32\`.`;
  if (token === undefined && !loopback) {
    throw invalidArgument(`--host ${hostname} lets other machines in, so it needs a bearer token.`, remediation);
  }
  if (token !== undefined && !TOKEN_PATTERN.test(token)) {
    throw invalidArgument(`${TOKEN_VARIABLE} must be 16 or more ASCII characters, without spaces.`, remediation);
  }
  const port = input.integer('port', { max: 65_535 });
  return {
    hostname,
    port: port ?? readVariable(env, 'LORE_DEV_PORT'),
    orNext: port === undefined,
    loopback,
    pastBuilds: loopback || input.has('past-builds'),
    token,
  };
}

export async function startServer(host: Host, options: HttpOptions, context: Context, routes?: Hono): Promise<Server> {
  const { hostname, loopback, pastBuilds, token } = options;
  const verifyToken = token === undefined ? undefined : tokenVerifier(hash('sha256', token));
  const log = logUnexpected(context);
  const app = createApp({ host, version: manifest.version, loopback, pastBuilds, verifyToken, routes, log });
  const listening = await listen(app.fetch, options);
  if (options.port !== 0 && listening.port !== options.port) {
    context.note(`Port ${options.port} is in use, so this server takes ${listening.port}.`);
  }
  if (!loopback) {
    context.note(`Warning: other machines can reach ${hostname}, over plain HTTP. Put TLS in front of it.`);
  }
  const name = ANY_ADDRESS.includes(hostname) ? '127.0.0.1' : hostname.includes(':') ? `[${hostname}]` : hostname;
  return { ...listening, url: `http://${name}:${listening.port}` };
}
