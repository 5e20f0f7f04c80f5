import { shortBuildId } from '../../objects/link.ts';
import { defineCommand } from '../../plumbing/command/command.ts';
import type { Context } from '../../plumbing/command/context.ts';
import { invalidArgument } from '../../plumbing/command/input.ts';
import { columns, counted } from '../../plumbing/command/wording.ts';
import { resolveBuild } from '../../plumbing/revisions.ts';
import { checkpoint } from '../../plumbing/task.ts';
import type { ContextTest, TestResult } from '../../runtime/contracts/tests.ts';
import { diffBuilds } from '../../runtime/diff/diff-builds.ts';
import { explainFailure } from '../../runtime/expectations/report.ts';
import { runContextTest } from '../../runtime/expectations/run.ts';
import { type Ancestor, ancestorCells, ancestorFields, cutNote, lineageOf } from '../history/lineage.ts';
import { block, renderDiff } from '../history/render-diff.ts';
import { chooseTests, FILE_FLAG, namesOf } from './choose-tests.ts';

const MAX_FILES_SHOWN = 30;

interface Finding {
  tested: number;
  firstFailing?: { ancestor: Ancestor; result: TestResult } | undefined;
  lastPassing?: Ancestor;
}

/**
 * Goes down one build at a time. Halving would miss: a test usually fails on the oldest builds too, from before its
 * source was written. Each step costs only the difference between two builds.
 */
async function findBreak(context: Context, lineage: Ancestor[], test: ContextTest): Promise<Finding> {
  let firstFailing: Finding['firstFailing'];
  for (const [level, ancestor] of lineage.entries()) {
    await checkpoint(context);
    context.progress('Testing builds', level, lineage.length);
    const result = await runContextTest(await context.repository().runtime(ancestor.link, 'unknown'), test);
    if (result.passed) return { tested: level + 1, firstFailing, lastPassing: ancestor };
    firstFailing = { ancestor, result };
  }
  return { tested: lineage.length, firstFailing };
}

const rowOf = (label: string, ancestor: Ancestor): string[] => [
  label,
  ...ancestorCells(ancestor),
  ancestor.message ?? '',
];

export default defineCommand({
  description: 'Runs the test as it is written today on the active build and those before it, until it passes.',
  arguments: [{ name: 'test', variadic: true, help: 'The name of a test, or a part of it that no other has' }],
  flags: {
    patch: { short: 'p', help: 'Show the changed text' },
    file: FILE_FLAG,
    build: { value: 'revision', help: 'Start from this build, such as one that was not activated' },
  },
  examples: ['lore bisect "retention period" --patch'],
  async run(input, context) {
    const { style } = context;
    const [test, ...others] = await chooseTests(context, input.text('file'), [input.arguments.join(' ')]);
    if (!test || others.length > 0) {
      throw invalidArgument(`That name fits ${namesOf(test ? [test, ...others] : [])}.`, 'Give the whole name of one.');
    }
    const { store, objects } = context.repository();
    const start = await resolveBuild(store, input.text('build'));
    const { tested, firstFailing, lastPassing } = await findBreak(context, lineageOf(store, start), test);
    const diff =
      firstFailing &&
      lastPassing &&
      (await diffBuilds(objects, lastPassing.link, firstFailing.ancestor.link, { patch: input.has('patch') }));
    const json = {
      test: test.name,
      tested,
      firstFailing: firstFailing ? ancestorFields(firstFailing.ancestor) : null,
      lastPassing: lastPassing ? ancestorFields(lastPassing) : null,
      result: firstFailing?.result ?? null,
      diff: diff ?? null,
    };
    if (!firstFailing) {
      const advice = input.has('build') ? [] : ['For a build that `lore build` refused, give its ID with --build.'];
      const verdict = `"${test.name}" passes on build ${shortBuildId(start)}, so there is nothing to find.`;
      return { json, human: [verdict, ...advice] };
    }
    return {
      json,
      human: [
        ...columns([
          rowOf('First failing', firstFailing.ancestor),
          ...(lastPassing ? [rowOf('Last passing', lastPassing)] : []),
        ]),
        ...(lastPassing ? [] : [`It passes on no build in the history (${counted(tested, 'build')}).`]),
        ...cutNote([firstFailing.ancestor]),
        ...block(style, test.name, explainFailure(firstFailing.result)),
        ...(diff ? renderDiff(style, diff, MAX_FILES_SHOWN) : []),
      ],
    };
  },
});
