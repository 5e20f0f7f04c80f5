import * as z from 'zod/mini';
import english from 'zod/v4/locales/en.js';
import { parseJson } from '../../json-text.ts';
import { CONFIDENCES } from '../line.ts';
import { BadReply, type Endpoint, type Message } from './endpoint.ts';

const confidence = z.enum(CONFIDENCES);
const lineNumber = z.string().check(z.regex(/^¶[0-9]+$/));

export const conceptsSchema = z.strictObject({
  concepts: z.array(z.strictObject({ name: z.string(), description: z.string(), confidence })).check(z.maxLength(8)),
});
export type Concept = z.infer<typeof conceptsSchema>['concepts'][number];

/** The schema of one request. It admits only the passages and articles which that request shows. */
export function operationsSchema(passages: string[], articles: string[]) {
  const article = z.enum(articles);
  const cited = { sources: z.array(z.enum(passages)).check(z.minLength(1)), confidence };
  const written = { content: z.string(), ...cited };
  const range = { start: lineNumber, end: lineNumber };
  const create = z.strictObject({
    op: z.enum(['create']),
    title: z.string(),
    tags: z.array(z.string()).check(z.maxLength(5)),
    lines: z.array(z.strictObject(written)).check(z.minLength(1)),
  });
  const edits = [
    z.strictObject({ op: z.enum(['replace']), article, line: lineNumber, ...written }),
    z.strictObject({ op: z.enum(['insert-after']), article, line: lineNumber, ...written }),
    z.strictObject({ op: z.enum(['delete-range']), article, ...range }),
    z.strictObject({ op: z.enum(['replace-range']), article, ...range, ...written }),
    z.strictObject({ op: z.enum(['split']), article, line: lineNumber, title: z.string() }),
    z.strictObject({ op: z.enum(['append-source']), article, ...range, ...cited }),
    z.strictObject({ op: z.enum(['soft-delete']), article }),
  ];
  const operation = z.discriminatedUnion('op', [create, ...(articles.length > 0 ? edits : [])]);
  return z.strictObject({ operations: z.array(operation) });
}
export type Operation = z.infer<ReturnType<typeof operationsSchema>>['operations'][number];

/** Strict structured output takes `anyOf`, and refuses `oneOf` and `$schema`. */
function jsonSchemaOf(schema: z.ZodMiniType): object {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, {
    override({ jsonSchema }) {
      if (!jsonSchema.oneOf) return;
      jsonSchema.anyOf = jsonSchema.oneOf;
      delete jsonSchema.oneOf;
    },
  });
  return rest;
}

/** A server that ignores the schema lets a model think aloud first, fence its answer, or give the bare list. */
function jsonIn(reply: string, name: string): unknown {
  const answer = reply.replace(/^\s*<think>.*?<\/think>/s, '').trim();
  const value = parseJson(/^```\w*\s(.*)```$/s.exec(answer)?.[1] ?? answer);
  if (value === undefined) throw new BadReply('the reply is not JSON');
  return Array.isArray(value) ? { [name]: value } : value;
}

export interface Question<Reply, Result> {
  /** The key of the reply's one list. */
  name: string;
  messages: Message[];
  schema: z.ZodMiniType<Reply>;
  /** Throws `BadReply` for what the schema cannot see. It must change nothing when it does. */
  accept(reply: Reply): Result;
}

/** Asks once more after a bad reply, and says what was wrong with it. */
export async function ask<Reply, Result>(endpoint: Endpoint, question: Question<Reply, Result>): Promise<Result> {
  const { name, messages, schema, accept } = question;
  async function attempt(conversation: Message[]): Promise<Result> {
    const reply = await endpoint.complete(conversation, name, jsonSchemaOf(schema));
    const checked = schema.safeParse(jsonIn(reply, name), { error: english().localeError });
    if (checked.success) return accept(checked.data);
    const faults = checked.error.issues.slice(0, 2).map(({ path, message }) => `${path.join('.')}: ${message}`);
    throw new BadReply(`the reply breaks the schema at ${faults.join('; ').slice(0, 300)}`);
  }
  try {
    return await attempt(messages);
  } catch (error) {
    if (!(error instanceof BadReply)) throw error;
    // Many chat templates refuse two turns of the user in a row.
    const correction = `\n\nAn earlier reply to this was refused, because ${error.message}. Answer again.`;
    const corrected = (one: Message) => (one.role === 'user' ? { ...one, content: one.content + correction } : one);
    return attempt(messages.map(corrected));
  }
}
