import * as z from 'zod/mini';
import { described, locatorSchema, positive, provenanceFields } from './common.ts';
import { MAX_BUDGET, OMISSION_REASONS, PROFILE_NAMES } from './context.ts';
import { DEFAULT_HITS, filtersSchema, includeArchivedSchema, MAX_HITS, MAX_QUERY_LENGTH } from './search.ts';

export const SUITE_VERSION = 1;
export const TEST_KINDS = ['search', 'task', 'sql'] as const;
export const MAX_EXPECTED_ROWS = 1000;

const text = z.string().check(z.maxLength(MAX_QUERY_LENGTH), z.regex(/\S/, 'must not be empty'));
const path = described(z.string().check(z.minLength(1), z.maxLength(1000)), 'A file, a folder or a glob.');
const oneOrMore = <Item extends z.ZodMiniType>(item: Item) => z.union([item, z.array(item).check(z.minLength(1))]);

const passageSchema = z.strictObject({
  path,
  heading: z.optional(described(text, 'One of the headings above the passage.')),
  line: z.optional(described(positive, 'A line that the citation covers.')),
  page: z.optional(positive),
  slide: z.optional(positive),
  sheet: z.optional(text),
  text: z.optional(described(text, 'Words in the passage.')),
});
const sourcesSchema = z.union([path, passageSchema, z.array(z.union([path, passageSchema])).check(z.minLength(1))]);
const textsSchema = described(oneOrMore(text), 'Case and spacing do not matter.');
const omissionSchema = z.strictObject({ path, reason: z.enum(OMISSION_REASONS) });
const cellSchema = z.union([z.null(), z.string(), z.number(), z.boolean()]);

const testFieldsSchema = z.strictObject({
  name: text,
  search: z.optional(described(text, 'A query, as for `lore search`.')),
  task: z.optional(described(text, 'A task, as for `lore export`.')),
  sql: z.optional(described(text, 'A query, as for `lore query`.')),
  within: z.optional(described(positive.check(z.lte(MAX_HITS)), `How many hits count. Default ${DEFAULT_HITS}.`)),
  budget: z.optional(described(positive.check(z.lte(MAX_BUDGET)), 'Estimated tokens.')),
  profile: z.optional(z.enum(PROFILE_NAMES)),
  filters: z.optional(filtersSchema),
  includeArchived: includeArchivedSchema,
  expect: z.optional(
    z.strictObject({
      sources: z.optional(described(sourcesSchema, 'Each must come back.')),
      anyOf: z.optional(described(sourcesSchema, 'At least one must come back.')),
      text: z.optional(textsSchema),
      omitted: z.optional(described(oneOrMore(omissionSchema), 'Each must be listed as left out.')),
      columns: z.optional(z.array(z.string())),
      rows: z.optional(
        described(
          z.array(z.array(cellSchema)).check(z.maxLength(MAX_EXPECTED_ROWS)),
          'In any order, unless the SQL has ORDER BY.',
        ),
      ),
      rowCount: z.optional(z.int().check(z.gte(0), z.lte(MAX_EXPECTED_ROWS))),
    }),
  ),
  forbid: z.optional(z.strictObject({ sources: z.optional(sourcesSchema), text: z.optional(textsSchema) })),
});

export type ContextTest = z.infer<typeof testFieldsSchema>;
export type TestKind = (typeof TEST_KINDS)[number];

const OF_TEXT = [
  'filters',
  'includeArchived',
  'expect.sources',
  'expect.anyOf',
  'expect.text',
  'forbid.sources',
  'forbid.text',
];
const FIELDS_BY_KIND: Record<TestKind, string[]> = {
  search: [...OF_TEXT, 'within'],
  task: [...OF_TEXT, 'budget', 'profile', 'expect.omitted'],
  sql: ['expect.columns', 'expect.rows', 'expect.rowCount'],
};

/** A test that could not fail, or that has a field which would be ignored, is refused. */
function checkTest(test: ContextTest, context: z.core.$RefinementCtx): void {
  const refuse = (message: string, field?: string) =>
    context.addIssue({ code: 'custom', message, path: field?.split('.') ?? [] });
  const { name: _, expect = {}, forbid = {}, ...settings } = test;
  const [kind, ...others] = TEST_KINDS.filter((each) => each in settings);
  const claims = [
    ...Object.keys(expect).map((key) => `expect.${key}`),
    ...Object.keys(forbid).map((key) => `forbid.${key}`),
  ];
  if (!kind || others.length > 0) refuse('needs exactly one of search, task and sql');
  else if (claims.length === 0) refuse('needs something under expect or forbid');
  else {
    const stray = [...Object.keys(settings), ...claims].filter(
      (field) => field !== kind && !FIELDS_BY_KIND[kind].includes(field),
    );
    for (const field of stray) refuse(`does not apply to a ${kind} test`, field);
  }
}

function checkNames(tests: ContextTest[], context: z.core.$RefinementCtx): void {
  const seen = new Set<string>();
  for (const [at, { name }] of tests.entries()) {
    if (seen.has(name))
      context.addIssue({ code: 'custom', message: 'an earlier test has this name', path: [at, 'name'] });
    seen.add(name);
  }
}

/** The contents of `lore.test.yaml`. */
export const suiteSchema = z.strictObject({
  version: z.optional(
    z.literal(SUITE_VERSION, `this Lorepack reads version ${SUITE_VERSION}, so a later one needs an upgrade`),
  ),
  tests: z._default(z.array(testFieldsSchema.check(z.superRefine(checkTest))).check(z.superRefine(checkNames)), []),
});

const testResultSchema = z.object({
  name: z.string(),
  kind: z.enum(TEST_KINDS),
  question: z.string(),
  passed: z.boolean(),
  failures: z.array(z.object({ expected: z.string(), actual: z.string() })),
  returned: described(z.array(locatorSchema), 'What came back, best first.'),
});

export const testReportSchema = z.object({
  ...provenanceFields,
  passed: z.int(),
  failed: z.int(),
  tests: z.array(testResultSchema),
});

export type Suite = z.infer<typeof suiteSchema>;
export type ExpectedPassage = z.infer<typeof passageSchema>;
export type ExpectedCell = z.infer<typeof cellSchema>;
export type TestReport = z.infer<typeof testReportSchema>;
export type TestResult = z.infer<typeof testResultSchema>;
export type Failure = TestResult['failures'][number];
