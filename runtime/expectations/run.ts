import { EXIT, LoreError } from '../../objects/errors.ts';
import type { Locator, Provenance } from '../contracts/common.ts';
import type { ContextBundle, ContextRequest } from '../contracts/context.ts';
import { DEFAULT_HITS, MAX_HITS } from '../contracts/search.ts';
import {
  type ContextTest,
  type Failure,
  MAX_EXPECTED_ROWS,
  type Suite,
  type TestKind,
  type TestReport,
  type TestResult,
} from '../contracts/tests.ts';
import type { LoreRuntime } from '../runtime.ts';
import { pathMatcher } from '../search/filters.ts';
import { judgePassages, listOf, type Returned } from './passages.ts';
import { judgeRows } from './rows.ts';

/** A client of the REST API will do as well as a runtime. */
export type TestedRuntime = Pick<LoreRuntime, 'search' | 'contextForTask' | 'queryTable'>;

interface Outcome {
  failures: Failure[];
  returned: Locator[];
}

type Runner = (runtime: TestedRuntime, test: ContextTest, question: string) => Promise<Outcome>;

const MAX_OMISSION_PAGES = 50;
/** A verdict must be the same on every machine and target, with a model or without. */
const mode = 'lexical' as const;

const runSearch: Runner = async (runtime, test, query) => {
  const { within = DEFAULT_HITS, filters, includeArchived } = test;
  async function find(limit: number): Promise<Returned[]> {
    const { hits } = await runtime.search({ query, limit, filters, includeArchived, mode });
    return hits.flatMap(({ text, locator, duplicates = [] }, at) =>
      [locator, ...duplicates].map((each) => ({ text, locator: each, rank: at + 1 })),
    );
  }
  const returned = await find(within);
  const scope = within === 1 ? 'as the first hit' : `in the first ${within} hits`;
  const failures = await judgePassages(test, { returned, scope, beyond: () => find(MAX_HITS) });
  return { failures, returned: returned.map(({ locator }) => locator) };
};

/** Pages through the omissions of `bundle` only as far as it must. */
async function judgeOmissions(
  runtime: TestedRuntime,
  test: ContextTest,
  request: ContextRequest,
  bundle: ContextBundle,
) {
  const listed = [...bundle.omitted];
  let [omittedFrom, pages] = [bundle.nextOmittedFrom, 0];
  const failures: Failure[] = [];
  for (const { path, reason } of listOf(test.expect?.omitted)) {
    const isPath = await pathMatcher(path);
    const reasons = () =>
      new Set(listed.filter(({ locator }) => isPath(locator.relativePath)).map((each) => each.reason));
    while (!reasons().has(reason) && omittedFrom !== undefined && pages++ < MAX_OMISSION_PAGES) {
      const page = await runtime.contextForTask({ ...request, omittedFrom });
      listed.push(...page.omitted);
      omittedFrom = page.nextOmittedFrom;
    }
    if (reasons().has(reason)) continue;
    const among = omittedFrom === undefined ? 'the omissions' : `the first ${listed.length} omissions`;
    const actual = reasons().size > 0 ? `it is left out as ${[...reasons()].join(', ')}` : `it is not among ${among}`;
    failures.push({ expected: `${path} left out as ${reason}`, actual });
  }
  return failures;
}

const runTask: Runner = async (runtime, test, task) => {
  const { budget, profile, filters, includeArchived } = test;
  const request = { task, budget, profile, filters, includeArchived, mode };
  const bundle = await runtime.contextForTask(request);
  const returned: Returned[] = [
    ...[...bundle.selected, ...bundle.overview, ...bundle.alternatives].filter(({ text }) => text !== ''),
    ...bundle.tables.map(({ locator, sampleRows }) => ({ locator, text: sampleRows.flat().join(' ') })),
  ];
  const failures = [
    ...(await judgePassages(test, { returned, scope: `within ${bundle.budget} tokens` })),
    ...(await judgeOmissions(runtime, test, request, bundle)),
  ];
  return { failures, returned: returned.map(({ locator }) => locator) };
};

const runSql: Runner = async (runtime, test, sql) => ({
  failures: judgeRows(test, await runtime.queryTable({ sql, limit: MAX_EXPECTED_ROWS })),
  returned: [],
});

const RUNNERS: Record<TestKind, Runner> = { search: runSearch, task: runTask, sql: runSql };

/** A request that the build refuses, such as SQL on a table that has gone, fails its test. Other errors reject. */
export async function runContextTest(runtime: TestedRuntime, test: ContextTest): Promise<TestResult> {
  const kind = test.sql !== undefined ? 'sql' : test.task !== undefined ? 'task' : 'search';
  const question = test[kind] ?? '';
  const { failures, returned } = await RUNNERS[kind](runtime, test, question).catch((error): Outcome => {
    if (!(error instanceof LoreError) || error.exitCode !== EXIT.usage) throw error;
    return { failures: [{ expected: 'an answer', actual: error.message }], returned: [] };
  });
  return { name: test.name, kind, question, passed: failures.length === 0, failures, returned };
}

/** Runs the tests in order, and checks `signal` between them. */
export async function runContextTests(runtime: TestedRuntime, suite: Suite, signal?: AbortSignal): Promise<TestReport> {
  const { buildId, sourceState }: Provenance = await runtime.search({ query: '' });
  const tests: TestResult[] = [];
  for (const test of suite.tests) {
    signal?.throwIfAborted();
    tests.push(await runContextTest(runtime, test));
  }
  const passed = tests.filter((test) => test.passed).length;
  return { buildId, sourceState, passed, failed: tests.length - passed, tests };
}
