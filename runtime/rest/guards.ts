import { LoreError } from '../../objects/errors.ts';
import { portableHash } from '../../objects/portable-hash.ts';

export type TokenVerifier = (token: string) => boolean | Promise<boolean>;

/** Accepts the token with this SHA-256. Comparing digests tells a guesser nothing by its timing. */
export const tokenVerifier =
  (digest: string): TokenVerifier =>
  (token) =>
    portableHash(new TextEncoder().encode(token)) === digest;

export const isLoopbackName = (hostname: string): boolean =>
  /^(?:localhost|127(?:\.\d{1,3}){3}|\[::1\]|::1)$/i.test(hostname);

const forbidden = (message: string, remediation: string) => new LoreError('LORE_E_FORBIDDEN', message, remediation);

/**
 * Refuses what a web page of another origin sends. On loopback it also refuses other host names, under which a page
 * could reach the server by rebinding its DNS.
 */
export function checkOrigin(request: Request, loopback: boolean): void {
  const host = request.headers.get('host') ?? new URL(request.url).host;
  const own = URL.parse(`http://${host}`);
  if (loopback && !(own && own.username === '' && isLoopbackName(own.hostname))) {
    throw forbidden('This server answers only under a loopback name.', 'Use 127.0.0.1 or localhost in the URL.');
  }
  const origin = request.headers.get('origin');
  if (origin === null) return;
  const sender = URL.parse(origin);
  const isAlias = loopback && sender && isLoopbackName(sender.hostname) && sender.port === own?.port;
  if (!isAlias && (!sender || sender.host !== own?.host)) {
    throw forbidden('This server does not answer pages of another origin.', 'Call it from a program, not a web page.');
  }
}

export async function isAuthorised(request: Request, verify: TokenVerifier | undefined): Promise<boolean> {
  if (!verify) return true;
  const token = /^Bearer +(\S+)$/i.exec(request.headers.get('authorization') ?? '')?.[1];
  return token !== undefined && verify(token);
}
