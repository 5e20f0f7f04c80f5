import * as z from 'zod/mini';
import { buildIdOf } from '../../objects/link.ts';
import { described, type Provenance, parseRequest } from '../contracts/common.ts';
import { type Notice, noticeSchema } from '../contracts/search.ts';
import type { OpenBuild } from './host.ts';
import type { ServedBuilds } from './served-builds.ts';

export const revisionSchema = z.string().check(z.minLength(1), z.maxLength(255));

const buildField = {
  build: z.optional(described(revisionSchema, 'A past build: its ID, its tag or active~N. Default: the active build.')),
};
const noticesField = {
  notices: z.optional(described(z.array(noticeSchema), 'What the reader should know about this answer.')),
};

/** A read-only question to one build. REST, MCP, the SDK and the in-process API are all made from these. */
export interface Operation<Result extends Provenance = Provenance> {
  summary: string;
  input: z.ZodMiniObject;
  output: z.ZodMiniObject;
  /** Checks the request, and answers from one build alone. */
  call(builds: ServedBuilds, request: unknown): Promise<Result>;
}

interface Definition<Input extends z.ZodMiniObject, Output extends z.ZodMiniObject> {
  summary: string;
  input: Input;
  output: Output;
  /** For an operation with its own name for `build`. */
  revisionOf?(request: z.output<Input>): string | undefined;
  answer(open: OpenBuild, request: z.output<Input>, builds: ServedBuilds): Promise<Answer<z.output<Output>>>;
}

type Answer<Result> = Omit<Result, keyof Provenance> & { notices?: Notice[] | undefined };

/** Adds what all operations share: `build` in the request; provenance and notices in the result. */
export function operation<Input extends z.ZodMiniObject, Output extends z.ZodMiniObject>(
  definition: Definition<Input, Output>,
): Operation<Provenance & Answer<z.output<Output>>> {
  const ownFields: z.core.$ZodShape = definition.input.shape;
  const input = z.strictObject({ ...ownFields, ...buildField });
  return {
    summary: definition.summary,
    input,
    output: z.object({ ...definition.output.shape, ...noticesField }),
    async call(builds, unchecked) {
      const { build, ...own } = parseRequest(input, unchecked);
      const request = parseRequest(definition.input, own);
      return builds.answer(definition.revisionOf?.(request) ?? build, async (open) => {
        const answer = await definition.answer(open, request, builds);
        const notices = [...(open.notices ?? []), ...(answer.notices ?? [])];
        const provenance: Provenance = { buildId: buildIdOf(open.link), sourceState: open.sourceState };
        return { ...provenance, ...answer, ...(notices.length > 0 && { notices }) };
      });
    },
  };
}
