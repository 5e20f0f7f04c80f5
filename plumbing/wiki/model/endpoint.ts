import http from 'node:http';
import https from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod/mini';
import { LoreError, messageOf } from '../../../objects/errors.ts';
import { parseJson } from '../../json-text.ts';
import type { Task } from '../../task.ts';

export const KEY_VARIABLE = 'LORE_WIKI_API_KEY';

const ATTEMPTS = 4;
const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 90_000;
const MAX_RESPONSE_BYTES = 8 * 1024 * 1024;

export interface ModelSettings {
  /** Of the chat completions route. */
  url: URL;
  model: string;
  key: string | undefined;
  contextTokens: number;
  replyTokens: number;
  timeoutSeconds: number;
}

export interface Message {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

/** A reply that cannot be used. Its message is meant for the model too, which may do better a second time. */
export class BadReply extends Error {}

/** This request cannot be served, though the next source's may be. */
export class RequestFailed extends Error {
  /** The endpoint was busy, silent or failing, and not merely refusing this request. */
  readonly isOutage: boolean;

  constructor(message: string, isOutage: boolean) {
    super(message);
    this.isOutage = isOutage;
  }
}

const completionSchema = z.object({
  choices: z.array(
    z.object({
      finish_reason: z.nullish(z.string()),
      message: z.object({ content: z.nullish(z.string()), refusal: z.nullish(z.string()) }),
    }),
  ),
  usage: z.catch(z.optional(z.object({ prompt_tokens: z.number(), completion_tokens: z.number() })), undefined),
});
const failureSchema = z.object({ error: z.union([z.string(), z.object({ message: z.string() })]) });

interface Answer {
  /** Zero when no whole response came. */
  status: number;
  headers: http.IncomingHttpHeaders;
  body: string;
}

/** Not `fetch`, which gives up after five minutes whatever the time-out. No redirect is followed. */
async function post({ url, key, timeoutSeconds }: ModelSettings, body: string, stop?: AbortSignal): Promise<Answer> {
  const deadline = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
  const signal = AbortSignal.any(stop ? [stop, deadline] : [deadline]);
  const headers = { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) };
  try {
    const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
      const request = (url.protocol === 'https:' ? https : http).request(url, { method: 'POST', headers, signal });
      request.on('response', resolve).on('error', reject).end(body);
    });
    let text = '';
    for await (const part of response.setEncoding('utf8')) {
      text += part;
      if (text.length > MAX_RESPONSE_BYTES) throw new Error('the response is over 8 MB');
    }
    return { status: response.statusCode ?? 0, headers: response.headers, body: text };
  } catch (error) {
    stop?.throwIfAborted();
    const cause = error instanceof AggregateError ? error.errors[0] : error;
    return {
      status: 0,
      headers: {},
      body: deadline.aborted ? `no answer within ${timeoutSeconds} s` : messageOf(cause),
    };
  }
}

/** How long the server asks us to wait: `retry-after-ms`, or `retry-after` in seconds or as a date. */
function requestedWait(headers: Answer['headers']): number | undefined {
  const after = headers['retry-after'];
  const readings = [Number(headers['retry-after-ms']), Number(after) * 1000, Date.parse(after ?? '') - Date.now()];
  const wait = readings.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}

const isTransient = (status: number): boolean => [0, 408, 409, 429].includes(status) || status >= 500;
const isOutOfCredit = ({ status, body }: Answer): boolean =>
  status === 402 || (status === 429 && /insufficient_quota|credit_balance|spend_limit|usage_limit/.test(body));

/** An OpenAI-compatible chat completions API. */
export class Endpoint {
  readonly usage = { calls: 0, promptTokens: 0, replyTokens: 0 };
  readonly #settings: ModelSettings;
  readonly #task: Task;
  /** What this server has refused. Compatible servers differ in just these. */
  readonly #refused = new Set<string>();

  constructor(settings: ModelSettings, task: Task) {
    this.#settings = settings;
    this.#task = task;
  }

  /** The text of the reply. Rejects with `BadReply`, `RequestFailed`, or a `LoreError` if no request can succeed. */
  async complete(messages: Message[], name: string, schema: object): Promise<string> {
    const { body } = await this.#send(() => this.#request(messages, name, schema));
    const { choices: [choice] = [], usage } = completionSchema.safeParse(parseJson(body)).data ?? {};
    this.usage.promptTokens += usage?.prompt_tokens ?? 0;
    this.usage.replyTokens += usage?.completion_tokens ?? 0;
    if (!choice) throw new BadReply('the response is not a chat completion');
    if (choice.finish_reason === 'length') {
      throw new BadReply(`the reply was cut off at ${this.#settings.replyTokens} tokens, and must be shorter`);
    }
    if (choice.message.refusal || choice.finish_reason === 'content_filter') {
      throw new BadReply(
        `the model declined: ${this.#printable(choice.message.refusal ?? 'its content filter stopped it')}`,
      );
    }
    return choice.message.content ?? '';
  }

  #request(messages: Message[], name: string, schema: object): Record<string, unknown> {
    const { model, replyTokens } = this.#settings;
    const constrained = { type: 'json_schema', json_schema: { name, strict: true, schema } };
    return {
      model,
      messages,
      stream: false,
      [this.#refused.has('max_tokens') ? 'max_completion_tokens' : 'max_tokens']: replyTokens,
      ...(!this.#refused.has('temperature') && { temperature: 0 }),
      ...(!this.#refused.has('response_format') && { response_format: constrained }),
    };
  }

  /** Whether the answer names a parameter that we can do without, and had not given up yet. */
  #learnsFrom({ status, body }: Answer): boolean {
    if (status !== 400 && status !== 422) return false;
    const signs = {
      max_tokens: /max_completion_tokens/,
      temperature: /temperature/,
      response_format: /response_format|json_schema/,
    };
    const [parameter] = Object.entries(signs).find(([key, sign]) => !this.#refused.has(key) && sign.test(body)) ?? [];
    if (parameter === undefined) return false;
    this.#refused.add(parameter);
    this.#task.note?.(`The endpoint does not take ${parameter}. Going on without it.`);
    return true;
  }

  async #send(request: () => object): Promise<Answer> {
    const { signal, note } = this.#task;
    for (let attempt = 1; ; ) {
      this.usage.calls++;
      const answer = await post(this.#settings, JSON.stringify(request()), signal);
      if (answer.status === 200) return answer;
      if (this.#learnsFrom(answer)) continue;
      this.#refuseIfHopeless(answer);
      if (!isTransient(answer.status)) throw new RequestFailed(this.#describe(answer), false);
      if (attempt === ATTEMPTS) throw new RequestFailed(`${this.#describe(answer)} (${ATTEMPTS} attempts)`, true);
      const wait = requestedWait(answer.headers) ?? FIRST_WAIT_MS * 2 ** (attempt - 1) * (0.75 + Math.random() / 2);
      const seconds = Math.ceil(wait / 1000);
      if (wait > LONGEST_WAIT_MS) throw this.#failure(answer, `It asks for a wait of ${seconds} s. Try again then.`);
      note?.(`${this.#describe(answer)}. Trying again in ${seconds} s.`);
      await sleep(wait, undefined, { signal }).catch(() => signal?.throwIfAborted());
      attempt++;
    }
  }

  #refuseIfHopeless(answer: Answer): void {
    const { status, body } = answer;
    if (status === 401 || status === 403)
      throw this.#failure(answer, `Set ${KEY_VARIABLE} to a key for this endpoint.`);
    if (isOutOfCredit(answer)) throw this.#failure(answer, 'Add credit to the account, or raise its limit.');
    if (status === 404 || status === 405 || (status >= 300 && status < 400)) {
      throw this.#failure(answer, 'Check wiki.model and wiki.endpoint in lore.yaml. The endpoint usually ends in /v1.');
    }
    if (status === 0 && /ECONNREFUSED|ENOTFOUND|EPROTO|certificate/.test(body)) {
      throw this.#failure(answer, "Start the model's server, or correct wiki.endpoint in lore.yaml.");
    }
  }

  #failure(answer: Answer, step: string): LoreError {
    return new LoreError('LORE_E_REMOTE', `${this.#describe(answer)}.`, step);
  }

  #describe({ status, body }: Answer): string {
    const error = failureSchema.safeParse(parseJson(body)).data?.error ?? body;
    const reason = this.#printable(typeof error === 'string' ? error : error.message);
    return `${this.#settings.url.origin} ${status === 0 ? 'failed' : `answered ${status}`}${reason && `: ${reason}`}`;
  }

  /** Servers quote a wrong key back in their errors. */
  #printable(text: string): string {
    const { key } = this.#settings;
    const line = (key ? text.replaceAll(key, '[key]') : text).replace(/[\s\p{Cc}]+/gu, ' ').trim();
    return line.slice(0, 300).replace(/\.$/, '');
  }
}
