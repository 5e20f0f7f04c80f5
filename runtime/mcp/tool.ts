import * as z from 'zod/mini';
import { hasCode, LoreError } from '../../objects/errors.ts';
import { type Operation, revisionSchema } from '../api/operation.ts';
import type { ServedBuilds } from '../api/served-builds.ts';
import { described, type Provenance, parseRequest, positive } from '../contracts/common.ts';
import { MAX_BUDGET } from '../contracts/context.ts';
import { DEFAULT_BUDGET, type Page, parseCursor } from './paging.ts';

export interface Tool {
  name: string;
  title: string;
  description: string;
  input: z.ZodMiniObject;
  output: z.ZodMiniObject;
  call(builds: ServedBuilds, request: unknown): Promise<Page>;
}

/** One call of a tool. However often it asks, it asks one build. */
export interface ToolCall<Result> {
  /** The caller's own fields, already checked. */
  request: Record<string, unknown>;
  /** Where the cursor stands. */
  offset: number;
  /** The older build of a diff, as the cursor names it. */
  from: string | undefined;
  budget: number;
  isBudgetGiven: boolean;
  ask(request: object): Promise<Result>;
}

interface Definition<Result extends Provenance> extends Pick<Tool, 'name' | 'title' | 'description'> {
  operation: Operation<Result>;
  /** Fields of the operation that the budget and the cursor stand in for, or that a model has no use for. */
  hidden?: string[];
  /** Fields that the operation lacks, or takes in another form. */
  added?: z.core.$ZodShape;
  answer(call: ToolCall<Result>): Promise<Page>;
}

const pagingFields = {
  budget: z.optional(
    described(positive.check(z.lte(MAX_BUDGET)), `The most tokens to return, estimated. Default ${DEFAULT_BUDGET}.`),
  ),
  cursor: z.optional(described(z.string(), 'For more, repeat the call with the `nextCursor` of its result.')),
};
const sharedSchema = z.looseObject({ ...pagingFields, build: z.optional(revisionSchema) });

function expired(error: unknown): never {
  if (!hasCode(error, 'LORE_E_UNKNOWN_REVISION')) throw error;
  const message = 'The build that this cursor belongs to is no longer served.';
  throw new LoreError('LORE_E_INVALID_ARGUMENT', message, 'Leave `cursor` out to start again on the active build.');
}

const without = (shape: z.core.$ZodShape, names: string[]): z.core.$ZodShape =>
  Object.fromEntries(Object.entries(shape).filter(([name]) => !names.includes(name)));

/** Makes a tool of an operation: the same contract, with a budget and a cursor. */
export function tool<Result extends Provenance>(definition: Definition<Result>): Tool {
  const { name, title, description, operation, hidden = [], added, answer } = definition;
  const input = z.strictObject({ ...without(operation.input.shape, ['offset', ...hidden]), ...added, ...pagingFields });
  const output = z.object({ ...without(operation.output.shape, ['nextOffset']), nextCursor: z.optional(z.string()) });
  return {
    name,
    title,
    description,
    input,
    output,
    async call(builds, unchecked) {
      const { budget, cursor, build, ...request } = parseRequest(sharedSchema, parseRequest(input, unchecked));
      const resumed = cursor ? parseCursor(cursor) : undefined;
      for (const named of [resumed?.build, resumed?.from]) if (named) await builds.resolve(named).catch(expired);
      return builds.answer(resumed?.build ?? build, (open) =>
        answer({
          request,
          offset: resumed?.offset ?? 0,
          from: resumed?.from,
          budget: budget ?? DEFAULT_BUDGET,
          isBudgetGiven: budget !== undefined,
          ask: (own) => operation.call(builds.holding(open), own),
        }),
      );
    },
  };
}
