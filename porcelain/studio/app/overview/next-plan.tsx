import { useState } from 'react';
import { Link } from 'react-router';
import type { Results } from '../../protocol.ts';
import { call } from '../data/client.ts';
import { useLive } from '../data/live.ts';
import { useNextPlan } from '../data/project.ts';
import { counted } from '../data/wording.ts';
import { BuildId } from '../parts/builds.tsx';
import { Card } from '../parts/layout.tsx';
import { Failure, Loaded, Loading, Notice, Sentence, Verdict } from '../parts/states.tsx';
import { ChangeList } from '../versions/change-list.tsx';
import { Confirmation } from '../versions/confirmation.tsx';

type Plan = Results['plan'];

function BuildDialog({ plan, onClose }: { plan: Plan; onClose: () => void }) {
  const { parse, reuse } = plan.work;
  return (
    <Confirmation
      title="Build the sources"
      verb="Build"
      act={() => call('build', { planned: plan.to })}
      onClose={onClose}
    >
      <p>
        <BuildId id={plan.to} /> becomes active and the pin ends, so edits are served again. It parses{' '}
        {counted(parse, 'file')} and reuses {counted(reuse, 'file')}.
      </p>
      {plan.warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          <Sentence>{warning}</Sentence>
        </Notice>
      ))}
      <ChangeList diff={plan} />
    </Confirmation>
  );
}

function Status() {
  const { pinned, sourceState, failure, building } = useLive();
  const plan = useNextPlan(!failure && !building && (pinned || sourceState === 'dirty'));
  const [reviewed, setReviewed] = useState<Plan>();

  if (reviewed) return <BuildDialog plan={reviewed} onClose={() => setReviewed(undefined)} />;
  if (building) return <Loading>Building the changed files</Loading>;
  if (failure) {
    return (
      <>
        <p>The sources cannot be built, so the last good build is served.</p>
        <Failure error={failure} />
      </>
    );
  }
  if (!pinned && sourceState === 'unknown') return <Loading>Comparing the sources with the build</Loading>;
  if (!pinned && sourceState === 'clean') {
    return (
      <div className="line">
        <Verdict status="ok" />
        <p>
          Nothing to build. <span className="muted">Each save is built at once.</span>
        </p>
      </div>
    );
  }
  return (
    <Loaded query={plan} doing="Planning">
      {(next) => (
        <>
          {pinned && <p className="muted">The active build is pinned, so edits wait for you to build.</p>}
          <ChangeList diff={next} step={4} />
          {pinned && (
            <button type="button" className="primary" onClick={() => setReviewed(next)}>
              Review and build…
            </button>
          )}
        </>
      )}
    </Loaded>
  );
}

export const NextPlan = () => (
  <Card title="Next plan" aside={<Link to="/versions">Last change</Link>}>
    <div className="padded stack tight">
      <Status />
    </div>
  </Card>
);
