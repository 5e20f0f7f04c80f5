import { EXIT } from '../../objects/errors.ts';
import { shortBuildId } from '../../objects/link.ts';
import { BUILD_FLAG, defineCommand } from '../../plumbing/command/command.ts';
import type { Style } from '../../plumbing/command/context.ts';
import { idleChecks } from '../../plumbing/context-tests/idle-checks.ts';
import type { TestResult } from '../../runtime/contracts/tests.ts';
import { explainFailure, renderJUnit } from '../../runtime/expectations/report.ts';
import { runContextTests } from '../../runtime/expectations/run.ts';
import { openBuild } from '../reading/open-build.ts';
import { writeOutputFile } from '../reading/output-file.ts';
import { chooseTests, FILE_FLAG } from './choose-tests.ts';

const resultLines = (style: Style, test: TestResult): string[] =>
  test.passed
    ? [`${style.green('pass')}  ${test.name}`]
    : [`${style.red('FAIL')}  ${test.name}`, ...explainFailure(test).map((line) => `      ${line}`)];

export default defineCommand({
  description: 'Exits with 2 if a test fails. `lore build` runs the same tests before it activates a build.',
  arguments: [{ name: 'name', optional: true, variadic: true, help: 'Only the tests whose names hold this' }],
  flags: {
    junit: { value: 'file', help: 'Also write a JUnit report; - prints it instead of the text' },
    file: FILE_FLAG,
    build: BUILD_FLAG,
  },
  examples: ['lore test', 'lore test retention --build active~1', 'lore test --junit reports/lore.xml'],
  async run(input, context) {
    const tests = await chooseTests(context, input.text('file'), input.arguments);
    const { link, runtime } = await openBuild(context, input.text('build'));
    const warnings = await idleChecks(context.repository().objects, link, runtime, tests);
    for (const warning of warnings) context.note(`Warning: ${warning}`);
    const report = await runContextTests(runtime, { tests }, context.signal);
    const junit = input.text('junit');
    if (junit !== undefined && junit !== '-') writeOutputFile(context, junit, renderJUnit(report));
    const lines = [
      ...report.tests.flatMap((test) => resultLines(context.style, test)),
      '',
      `${report.passed} passed, ${report.failed} failed on build ${shortBuildId(link)}`,
    ];
    return {
      json: { ...report, warnings },
      human: junit === '-' ? renderJUnit(report) : lines,
      exitCode: report.failed > 0 ? EXIT.integrity : 0,
    };
  },
});
