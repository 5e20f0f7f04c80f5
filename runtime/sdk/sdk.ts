import { isErrorCode, LoreError, messageOf } from '../../objects/errors.ts';
import { PATH_FIELD, ROUTES, type Route } from '../rest/routes.ts';
import type { LoreApi, SearchResult } from './types.ts';

export { type ErrorCode, LoreError } from '../../objects/errors.ts';
export type * from './types.ts';

export interface ClientOptions {
  /** Where the server is. Default: `http://127.0.0.1:43110`. */
  url?: string | URL;
  /** The bearer token, for a server that needs one. */
  token?: string;
  /** Aborts every request of this client. */
  signal?: AbortSignal;
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

function queryOf(fields: object): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(fields)) {
    if (value === undefined) continue;
    if (name === 'lines') query.set(name, `${value.start}-${value.end ?? ''}`);
    else for (const each of [value].flat()) query.append(name, String(each));
  }
  return query.size > 0 ? `?${query}` : '';
}

function encode({ method, path }: Route, request: object): { target: string; body?: string } {
  const fields = new Map(Object.entries(request));
  const target = path.replace(PATH_FIELD, (_whole, name) => {
    const value = fields.get(name);
    // A URL would drop such a step, and so ask for another route.
    if (typeof value !== 'string' || /^\.{0,2}$/.test(value)) {
      throw new LoreError(
        'LORE_E_INVALID_ARGUMENT',
        `\`${name}\` must be a name.`,
        'Correct the request and try again.',
      );
    }
    fields.delete(name);
    return encodeURIComponent(value);
  });
  const rest = Object.fromEntries(fields);
  return method === 'GET' ? { target: target + queryOf(rest) } : { target, body: JSON.stringify(rest) };
}

function parsed(text: string) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A client of `lore dev`, `lore serve` or a deployed Worker. Every method rejects with a `LoreError`. */
export function createClient(options: ClientOptions = {}): LoreApi {
  const { token, signal = null, fetch = globalThis.fetch } = options;
  const base = String(options.url ?? 'http://127.0.0.1:43110').replace(/(?:\/v1)?\/*$/, '');
  const remote = (message: string, cause?: unknown) =>
    new LoreError('LORE_E_REMOTE', message, 'Check the URL, and that `lore dev` or `lore serve` is running.', {
      cause,
    });

  async function send(route: Route, request: object) {
    const { target, body = null } = encode(route, request);
    const headers = {
      ...(token !== undefined && { authorization: `Bearer ${token}` }),
      ...(body !== null && { 'content-type': 'application/json' }),
    };
    try {
      const response = await fetch(base + target, { method: route.method, headers, body, signal });
      return { status: response.status, reply: parsed(await response.text()) };
    } catch (error) {
      if (signal?.aborted) throw error;
      throw remote(`Cannot reach ${base}: ${messageOf(error)}.`, error);
    }
  }

  const method =
    (route: Route) =>
    async (request = {}) => {
      const { status, reply } = await send(route, request);
      if (status === 200 && typeof reply?.buildId === 'string') return reply;
      const { code, message, remediation } = reply?.error ?? {};
      if (typeof code !== 'string') throw remote(`${base} answered ${status}, and not as Lorepack does.`);
      throw new LoreError(isErrorCode(code) ? code : 'LORE_E_REMOTE', message, remediation);
    };

  return {
    describeBuild: method(ROUTES.describeBuild),
    listBuilds: method(ROUTES.listBuilds),
    search: method(ROUTES.search),
    contextForTask: method(ROUTES.contextForTask),
    listSources: method(ROUTES.listSources),
    readSource: method(ROUTES.readSource),
    browse: method(ROUTES.browse),
    listTables: method(ROUTES.listTables),
    describeTable: method(ROUTES.describeTable),
    queryTable: method(ROUTES.queryTable),
    diff: method(ROUTES.diff),
  };
}

export type ProvenCitation = { buildId: string } & Pick<SearchResult['hits'][number], 'id' | 'text' | 'locator'>;

/**
 * Takes the parsed JSON of `lore prove`, and resolves only if exactly its text stood at its path in its build.
 * It asks no server. Anyone can make a build, so compare the result's `buildId` with one that you trust.
 */
export async function verifyProof(proof: unknown): Promise<ProvenCitation> {
  return (await import('../sources/verify-proof.ts')).verifyProof(proof);
}
