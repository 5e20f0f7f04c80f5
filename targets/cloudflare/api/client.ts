import { setTimeout } from 'node:timers/promises';
import * as z from 'zod/mini';
import { whyFetchFailed } from '../../fetch-failure.ts';
import { LIMITS } from '../limits.ts';
import { d1FaultIn } from '../storage/d1-faults.ts';
import { ApiError, type Refusal } from './api-error.ts';

export interface Clock {
  now(): number;
  sleep(milliseconds: number, signal?: AbortSignal): Promise<void>;
}

export const SYSTEM_CLOCK: Clock = {
  now: () => Date.now(),
  sleep: (milliseconds, signal) => setTimeout(milliseconds, undefined, { signal }),
};

export interface ClientOptions {
  baseUrl: string;
  /** Gives the headers that authenticate a call. It is asked once more after a refusal, since logins expire. */
  credentials(): Promise<Record<string, string>>;
  signal?: AbortSignal | undefined;
  onWait?: ((reason: string, milliseconds: number) => void) | undefined;
  clock?: Clock | undefined;
  fetch?: ((request: Request) => Promise<Response>) | undefined;
}

export interface Call {
  method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  path: string;
  query?: Record<string, string>;
  json?: unknown;
  body?: Uint8Array | FormData;
  /** For tidying up: one short try, even after an interrupt. */
  isLastWord?: boolean;
}

const envelopeSchema = z.object({
  success: z.boolean(),
  errors: z.nullish(z.array(z.object({ code: z.optional(z.number()), message: z.string() }))),
  result: z.optional(z.unknown()),
  result_info: z.nullish(
    z.object({ cursor: z.nullish(z.string()), is_truncated: z.nullish(z.boolean()), per_page: z.nullish(z.number()) }),
  ),
});
type Envelope = z.infer<typeof envelopeSchema>;

const ATTEMPTS = 6;
const FIRST_BACK_OFF_MS = 500;
const TIMEOUT_MS = 120_000;
const LAST_WORD_TIMEOUT_MS = 3000;
/** The limit is the user's, so some of it is left for the dashboard and other tools. */
const CALLS_PER_WINDOW = LIMITS.apiCalls - 100;
/** The most that every list accepts. */
const PAGE_SIZE = 50;

function envelopeIn(bytes: Uint8Array): Envelope | undefined {
  try {
    return envelopeSchema.safeParse(JSON.parse(new TextDecoder().decode(bytes))).data;
  } catch {
    return undefined;
  }
}

const reasonIn = (envelope: Envelope | undefined): string =>
  envelope?.errors
    ?.map(({ code, message }) => message.replace(/\.$/, '') + (code ? ` (code ${code})` : ''))
    .join('; ') || (envelope ? 'it gave no reason' : 'the reply is not that of the API');

/** A proxy may quote the request in its refusal, and the reason goes into messages and receipts. */
const withoutSecrets = (reason: string, credentials: Record<string, string>): string =>
  Object.values(credentials).reduce(
    (text, value) => text.replaceAll(value.replace(/^Bearer /, ''), '[hidden]'),
    reason,
  );

/** Past the rate limit every call is refused for a whole window, so the waits after a 429 grow to span one. */
function backOffMs(status: number, attempt: number): number {
  const growth = status === 429 ? 5 : 2;
  return Math.min(FIRST_BACK_OFF_MS * growth ** (attempt - 1) * (1 + Math.random() / 2), LIMITS.apiWindowMs);
}

type Outcome<Value> = { value: Value } | (Refusal & { isPassing: boolean; waitMs?: number });

/** Calls the REST API within its rate limit. It repeats calls that may have taken effect, so send only what is safe to. */
export class ApiClient {
  readonly usage = { calls: 0, bytesSent: 0 };
  readonly #options: ClientOptions;
  readonly #clock: Clock;
  readonly #recentCalls: number[] = [];
  #credentials: Promise<Record<string, string>> | undefined;

  constructor(options: ClientOptions) {
    this.#options = options;
    this.#clock = options.clock ?? SYSTEM_CLOCK;
  }

  async call<Schema extends z.ZodMiniType>(call: Call, schema: Schema): Promise<z.output<Schema>> {
    return this.#checked(call, schema, (await this.#envelope(call)).result);
  }

  /** For a call whose result is not needed. R2's routes for objects need not wrap their reply. */
  async send(call: Call): Promise<void> {
    await this.#persist(call, (bytes) => (bytes.length === 0 || envelopeIn(bytes)?.success ? true : undefined));
  }

  download(path: string): Promise<Uint8Array> {
    return this.#persist({ method: 'GET', path }, (bytes) => bytes);
  }

  /** Every item of a list that is paged by number. */
  async pages<Item extends z.ZodMiniType>(path: string, query: Record<string, string>, item: Item) {
    const items: z.output<Item>[] = [];
    for (let page = 1; ; page++) {
      const call: Call = { method: 'GET', path, query: { ...query, page: String(page), per_page: String(PAGE_SIZE) } };
      const { result, result_info: info } = await this.#envelope(call);
      const found = this.#checked(call, z.array(item), result);
      items.push(...found);
      if (found.length < (info?.per_page || PAGE_SIZE)) return items;
    }
  }

  /** Every item of a list that is paged by cursor. */
  async cursorPages<Item extends z.ZodMiniType>(path: string, query: Record<string, string>, item: Item) {
    const items: z.output<Item>[] = [];
    let cursor: string | null | undefined;
    do {
      const call: Call = { method: 'GET', path, query: { ...query, per_page: '1000', ...(cursor && { cursor }) } };
      const { result, result_info: info } = await this.#envelope(call);
      items.push(...this.#checked(call, z.array(item), result));
      cursor = info?.is_truncated === false ? undefined : info?.cursor;
    } while (cursor);
    return items;
  }

  #checked<Schema extends z.ZodMiniType>(call: Call, schema: Schema, result: unknown): z.output<Schema> {
    const checked = schema.safeParse(result);
    if (!checked.success)
      throw new ApiError(call, { status: 200, reason: 'the result does not have the documented shape' });
    return checked.data;
  }

  #envelope(call: Call): Promise<Envelope> {
    return this.#persist(call, (bytes) => {
      const envelope = envelopeIn(bytes);
      return envelope?.success ? envelope : undefined;
    });
  }

  async #persist<Value>(call: Call, accept: (bytes: Uint8Array) => Value | undefined): Promise<Value> {
    for (let attempt = 1; ; attempt++) {
      const outcome = await this.#attempt(call, accept);
      if ('value' in outcome) return outcome.value;
      const { status, isPassing, waitMs } = outcome;
      const reason = withoutSecrets(outcome.reason, (await this.#credentials) ?? {});
      const mayHaveExpired = (status === 401 || status === 403) && attempt === 1;
      if (call.isLastWord || attempt === ATTEMPTS || !(isPassing || mayHaveExpired)) {
        throw new ApiError(call, { ...outcome, reason });
      }
      if (mayHaveExpired) this.#credentials = undefined;
      else await this.#wait(reason, waitMs ?? backOffMs(status, attempt));
    }
  }

  async #attempt<Value>(call: Call, accept: (bytes: Uint8Array) => Value | undefined): Promise<Outcome<Value>> {
    const interrupt = call.isLastWord ? undefined : this.#options.signal;
    interrupt?.throwIfAborted();
    if (!call.isLastWord) await this.#takeTurn();
    const timeout = AbortSignal.timeout(call.isLastWord ? LAST_WORD_TIMEOUT_MS : TIMEOUT_MS);
    const request = await this.#request(call, interrupt ? AbortSignal.any([interrupt, timeout]) : timeout);
    let response: Response;
    let bytes: Uint8Array;
    try {
      response = await (this.#options.fetch ?? fetch)(request);
      bytes = new Uint8Array(await response.arrayBuffer());
    } catch (error) {
      interrupt?.throwIfAborted();
      return { status: 0, reason: whyFetchFailed(error), isPassing: true };
    }
    const value = response.ok ? accept(bytes) : undefined;
    if (value !== undefined) return { value };

    const { status } = response;
    const envelope = envelopeIn(bytes);
    const [reason, codes] = [reasonIn(envelope), envelope?.errors?.flatMap(({ code }) => code ?? [])];
    const askedMs = Math.min(Number(response.headers.get('retry-after')) * 1000, LIMITS.apiWindowMs);
    const fault = d1FaultIn(reason);
    const isPassing = fault !== 'allowance' && (status === 429 || status >= 500 || fault === 'passing');
    return { status, reason, codes, isPassing, ...(askedMs > 0 && { waitMs: askedMs }) };
  }

  async #request({ method, path, query = {}, json, body }: Call, signal: AbortSignal): Promise<Request> {
    const url = new URL(this.#options.baseUrl.replace(/\/+$/, '') + path);
    for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
    this.#credentials ??= this.#options.credentials();
    const headers = new Headers(await this.#credentials);
    const content = json === undefined ? body : new TextEncoder().encode(JSON.stringify(json));
    if (content instanceof Uint8Array) {
      headers.set('content-type', json === undefined ? 'application/octet-stream' : 'application/json');
      this.usage.bytesSent += content.length;
    } else {
      for (const part of content?.values() ?? []) this.usage.bytesSent += new Blob([part]).size;
    }
    this.usage.calls++;
    return new Request(url, { method, headers, signal, redirect: 'manual', ...(content && { body: content }) });
  }

  async #takeTurn(): Promise<void> {
    const now = this.#clock.now();
    const oldest = this.#recentCalls.length === CALLS_PER_WINDOW ? this.#recentCalls.shift() : undefined;
    const turn = Math.max(now, oldest === undefined ? now : oldest + LIMITS.apiWindowMs);
    this.#recentCalls.push(turn);
    if (turn > now) await this.#wait('keeping within the rate limit', turn - now);
  }

  async #wait(reason: string, milliseconds: number): Promise<void> {
    const { onWait, signal } = this.#options;
    onWait?.(reason, milliseconds);
    await this.#clock.sleep(milliseconds, signal).finally(() => signal?.throwIfAborted());
  }
}
