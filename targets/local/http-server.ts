import { createServer, type Server } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { hasCode, LoreError, messageOf } from '../../objects/errors.ts';

const PORTS_TRIED = 100;
const LAST_PORT = 65_535;
const CLOSE_GRACE_MS = 1000;

export interface Address {
  hostname: string;
  /** Zero lets the system choose. */
  port: number;
  /** Whether a taken port gives way to the next free one. */
  orNext: boolean;
}

export interface Listening {
  port: number;
  /** Lets the requests in flight finish, for a moment. */
  close(): Promise<void>;
}

function bind(server: Server, hostname: string, port: number): Promise<void> {
  return new Promise((resolve, reject) => {
    server.once('error', reject).listen({ host: hostname, port }, () => {
      server.off('error', reject);
      resolve();
    });
  });
}

function close(server: Server): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => server.closeAllConnections(), CLOSE_GRACE_MS);
    server.close(() => {
      clearTimeout(timer);
      resolve();
    });
  });
}

function cannotListen(cause: unknown, hostname: string, port: number): LoreError {
  const [reason, remediation] = hasCode(cause, 'EADDRINUSE')
    ? ['the port is in use', 'Choose another with --port, or leave --port out to take the next free one.']
    : [messageOf(cause), 'Check --host and --port.'];
  return new LoreError('LORE_E_ENVIRONMENT', `Cannot listen on ${hostname}:${port}: ${reason}.`, remediation, {
    cause,
  });
}

export async function listen(
  fetch: (request: Request) => Response | Promise<Response>,
  { hostname, port: first, orNext }: Address,
): Promise<Listening> {
  const last = orNext ? Math.min(first + PORTS_TRIED, LAST_PORT) : first;
  for (let port = first; ; port++) {
    // An idle connection outlives the client's own time-out, so that none is closed just as it is reused.
    const server = createServer({ keepAliveTimeout: 65_000 }, getRequestListener(fetch));
    try {
      await bind(server, hostname, port);
    } catch (error) {
      // Windows reports a reserved port as EACCES.
      if (port < last && hasCode(error, 'EADDRINUSE', 'EACCES')) continue;
      throw cannotListen(error, hostname, port);
    }
    const address = server.address();
    return { port: typeof address === 'object' && address ? address.port : port, close: () => close(server) };
  }
}
