import { Link } from 'react-router';
import type { TestResult } from '../../../../runtime/contracts/tests.ts';
import { urlOf } from '../data/address.ts';
import { useLive } from '../data/live.ts';
import { useCall } from '../data/queries.ts';
import { useFirst } from '../parts/controls.tsx';
import { Badge, Card, numbered } from '../parts/layout.tsx';
import { Citation } from '../parts/sources.tsx';
import { Loaded, Verdict } from '../parts/states.tsx';

const RETURNED_SHOWN = 3;

const questionUrl = ({ kind, question }: TestResult): string =>
  kind === 'sql'
    ? urlOf('/tables', { view: 'sql', sql: question })
    : urlOf('/playground', { mode: kind === 'task' ? 'context' : undefined, q: question });

function Results({ tests, build }: { tests: TestResult[]; build: string }) {
  const failuresFirst = tests.toSorted((a, b) => Number(a.passed) - Number(b.passed));
  const [shown, more] = useFirst(failuresFirst, 5);
  return (
    <>
      <ul className="rows">
        {shown.map((test) => (
          <li key={test.name}>
            <Verdict status={test.passed ? 'ok' : 'fail'} />
            <div className="grow">
              <Link className="plain" to={questionUrl(test)}>
                {test.name}
              </Link>
              {numbered(test.failures).map(({ item: { expected, actual }, at }) => (
                <p key={at} className="muted">
                  Expected {expected}, but {actual}.
                </p>
              ))}
              {numbered(test.passed ? [] : test.returned.slice(0, RETURNED_SHOWN)).map(({ item, at }) => (
                <p key={at}>
                  <Citation locator={item} build={build} />
                </p>
              ))}
            </div>
            <span className="muted small">{test.kind}</span>
          </li>
        ))}
      </ul>
      {more}
    </>
  );
}

export function ContextTests({ build }: { build: string }) {
  const query = useCall('tests', { build }, useLive().suiteStamp);
  const { passed, failed } = query.data?.report ?? {};
  const score = failed ? (
    <Badge tone="bad">{failed} failed</Badge>
  ) : (
    passed && <Badge tone="good">{passed} passed</Badge>
  );
  return (
    <Card title="Context tests" aside={score}>
      <Loaded query={query} doing="Running the tests">
        {({ report }) =>
          report ? (
            <Results tests={report.tests} build={report.buildId} />
          ) : (
            <p className="padded muted">
              There are none yet. Put the questions that must keep their answers in <code>lore.test.yaml</code>, and
              every build is checked against them.
            </p>
          )
        }
      </Loaded>
    </Card>
  );
}
