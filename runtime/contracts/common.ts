import * as z from 'zod/mini';
import { LoreError } from '../../objects/errors.ts';
import { STATUSES } from '../../objects/kinds/tree.ts';

/** Attaches the words that JSON Schema, OpenAPI and MCP show for a field. */
export const described = <Schema extends z.ZodMiniType>(schema: Schema, description: string): Schema =>
  schema.check(z.describe(description));

export const positive = z.int().check(z.gte(1));
export const statusSchema = z.enum(STATUSES);

export const sourceStateSchema = described(
  z.enum(['clean', 'dirty', 'unknown']),
  'Whether the source files still match the build.',
);
export type SourceState = z.infer<typeof sourceStateSchema>;

/** Every response starts with these. */
export const provenanceFields = { buildId: z.string(), sourceState: sourceStateSchema };
export interface Provenance {
  buildId: string;
  sourceState: SourceState;
}

export const locatorSchema = z.object({
  artifactId: z.string(),
  relativePath: z.string(),
  headingPath: z.optional(z.array(z.string())),
  lineStart: z.optional(described(positive, "Only when the lines are the source file's own.")),
  lineEnd: z.optional(positive),
  page: z.optional(positive),
  slide: z.optional(positive),
  cell: z.optional(described(positive, 'A notebook cell.')),
  sheet: z.optional(z.string()),
  cellRange: z.optional(z.string()),
  turn: z.optional(described(positive, 'A turn of a conversation.')),
});
export type Locator = z.infer<typeof locatorSchema>;

export const modelWrittenSchema = z.optional(
  described(z.boolean(), 'A language model wrote this from other sources. Prefer those, and check it against them.'),
);

/** What the project's rules declare about a source. None of it says that the source is true. */
export const standingFields = {
  status: statusSchema,
  authority: described(z.int(), 'From 0 to 100, as the project declares it. The default is 50.'),
  supersededBy: z.optional(z.array(z.string())),
  modelWritten: modelWrittenSchema,
};

type Issue = z.core.$ZodIssue;

function explain(issue: Issue): string {
  const unit = 'origin' in issue ? { string: ' characters', array: ' items' }[String(issue.origin)] : undefined;
  switch (issue.code) {
    case 'invalid_type':
      return `must be ${{ int: 'a whole number', array: 'a list', object: 'an object', record: 'an object' }[String(issue.expected)] ?? `a ${issue.expected}`}`;
    case 'too_big':
      return `must ${unit ? 'have' : 'be'} at most ${issue.maximum}${unit ?? ''}`;
    case 'too_small':
      if (unit && issue.minimum === 1) return 'must not be empty';
      return `must ${unit ? 'have' : 'be'} at least ${issue.minimum}${unit ?? ''}`;
    case 'invalid_value':
      return `must be one of ${issue.values.join(', ')}`;
    case 'unrecognized_keys':
      return `has no field named ${issue.keys.join(' or ')}`;
    case 'custom':
      return issue.message;
    default:
      return 'has a value that it does not take';
  }
}

/** Checks a request from any surface, and names the fields that are wrong. */
export function parseRequest<Schema extends z.ZodMiniType>(schema: Schema, request: unknown): z.output<Schema> {
  const checked = schema.safeParse(request);
  if (checked.success) return checked.data;
  const causes = checked.error.issues
    .slice(0, 3)
    .map((issue) => `${issue.path.length > 0 ? `\`${issue.path.join('.')}\`` : 'The request'} ${explain(issue)}.`);
  throw new LoreError('LORE_E_INVALID_ARGUMENT', causes.join(' '), 'Correct the request and try again.');
}
