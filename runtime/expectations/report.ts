import type { TestReport, TestResult } from '../contracts/tests.ts';
import { oneLine } from '../one-line.ts';
import { citationOf } from '../sources/locator.ts';

const RETURNED_SHOWN = 5;

/** What a failed test asked, what it expected and what came back, as lines. */
export function explainFailure({ kind, question, failures, returned }: TestResult): string[] {
  const row = (label: string, text: string) => `${label.padEnd(10)}${oneLine(text)}`;
  const citations = returned.slice(0, RETURNED_SHOWN).map(citationOf);
  if (returned.length > RETURNED_SHOWN) citations.push(`and ${returned.length - RETURNED_SHOWN} more`);
  if (returned.length === 0 && kind !== 'sql') citations.push('nothing');
  return [
    row(kind, question),
    ...failures.flatMap(({ expected, actual }) => [row('expected', expected), row('but', actual)]),
    ...citations.map((citation, at) => row(at === 0 ? 'returned' : '', citation)),
  ];
}

/** XML 1.0 cannot hold most control characters, even as references. */
const escaped = (text: string): string =>
  text
    .toWellFormed()
    .replace(/[^\t\n\r -\ufffd]/g, '\ufffd')
    .replace(/[<>&"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

function testCase(test: TestResult): string[] {
  const opening = `<testcase name="${escaped(test.name)}" classname="lore.${test.kind}"`;
  const [first] = test.failures;
  if (!first) return [`${opening}/>`];
  const message = escaped(`expected ${first.expected}, but ${first.actual}`);
  return [
    `${opening}>`,
    `  <failure message="${message}">${escaped(explainFailure(test).join('\n'))}</failure>`,
    '</testcase>',
  ];
}

export function renderJUnit({ buildId, failed, tests }: TestReport): string {
  const counts = `tests="${tests.length}" failures="${failed}" errors="0"`;
  return [
    // A build knows by this line that the report is no source.
    '<!-- lorepack: test report -->',
    `<testsuites ${counts}>`,
    `  <testsuite name="lore test" ${counts}>`,
    `    <properties><property name="buildId" value="${escaped(buildId)}"/></properties>`,
    ...tests.flatMap(testCase).map((line) => `    ${line}`),
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n');
}
