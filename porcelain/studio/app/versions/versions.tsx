import { ArrowRight } from 'lucide-react';
import { Link } from 'react-router';
import type { Results, TimelineBuild } from '../../protocol.ts';
import { urlOf, useAddress } from '../data/address.ts';
import { findBuild, useTimeline } from '../data/project.ts';
import { counted, formatDuration } from '../data/wording.ts';
import { BuildBadges, BuildId, BuildPicker, firstLine, Time } from '../parts/builds.tsx';
import { useFirst } from '../parts/controls.tsx';
import { Scroller, Tabs } from '../parts/layout.tsx';
import { Failure, Loaded } from '../parts/states.tsx';
import { Actions } from './actions.tsx';
import { Changes } from './changes.tsx';
import { ObjectBrowser } from './object-browser.tsx';

/** The build below it on the stack of activations or, off the stack, the one made before it. */
function buildBefore(builds: TimelineBuild[], build: TimelineBuild): TimelineBuild | undefined {
  if (!build.revision) return builds[builds.indexOf(build) + 1];
  const below = `active~${Number(build.revision.split('~')[1] ?? 0) + 1}`;
  return builds.find(({ revision }) => revision === below) ?? builds[builds.indexOf(build) + 1];
}

function titleOf({ message, summary, origin, receipt }: TimelineBuild): string {
  const parsed = receipt?.cache.rebuiltArtifacts;
  const work = parsed ? `Built ${counted(parsed, 'file')}` : 'Built, with no file to parse';
  return firstLine(message) ?? (origin === 'import' ? 'Imported' : (summary ?? work));
}

function Timeline({ builds, pruned, chosen }: Results['timeline'] & { chosen: TimelineBuild | undefined }) {
  const { rest } = useAddress();
  const [shown, more] = useFirst(builds, Math.max(50, chosen ? builds.indexOf(chosen) + 1 : 0));
  return (
    <nav className="side timeline" aria-label="Builds">
      <h2>{counted(builds.length, 'build')}</h2>
      <ol>
        {shown.map((build) => (
          <li key={build.buildId}>
            <Link
              to={urlOf(rest ? `/versions/${rest}` : '/versions', { to: build.buildId })}
              aria-current={build === chosen ? 'page' : undefined}
              data-active={build.active || undefined}
            >
              <span className="row">
                <strong className="clip grow">{titleOf(build)}</strong>
                <span className="muted small">
                  <Time at={build.time} />
                </span>
              </span>
              <span className="row wrap muted small">
                <BuildId id={build.buildId} />
                <BuildBadges build={build} />
              </span>
              {build.cutBelow && <span className="muted small">Builds before this one were pruned.</span>}
            </Link>
          </li>
        ))}
      </ol>
      {more}
      {pruned > 0 && <p className="padded muted small">{counted(pruned, 'build')} pruned.</p>}
    </nav>
  );
}

function Comparison({ builds, to, from }: { builds: TimelineBuild[]; to: TimelineBuild; from: string | undefined }) {
  const address = useAddress();
  const isObjects = address.rest === 'objects';
  const pair = { from: address.get('from'), to: address.get('to') };
  const views = [
    { label: 'Changes', to: urlOf('/versions', pair), isCurrent: !isObjects },
    { label: 'Objects', to: urlOf('/versions/objects', pair), isCurrent: isObjects },
  ];
  const View = isObjects ? ObjectBrowser : Changes;
  return (
    <div className="pane">
      <header className="pane-head">
        <div className="grow">
          <div className="row">
            <h1 className="clip" title={to.message ?? undefined}>
              {titleOf(to)}
            </h1>
            <BuildBadges build={to} />
          </div>
          <p className="muted small">
            <BuildId id={to.buildId} /> · <Time at={to.time} />
            {to.receipt && ` · took ${formatDuration(to.receipt.durationMs)}`}
          </p>
        </div>
        <Actions build={to} builds={builds} />
      </header>
      <div className="toolbar">
        <Tabs label="View" choices={views} />
        <span className="grow" />
        <BuildPicker label="From" none="Nothing" value={from} onChange={(from = 'nothing') => address.set({ from })} />
        <ArrowRight className="muted" />
        <BuildPicker
          label="To"
          value={to.buildId}
          onChange={(to) => address.set({ to, from: from ?? 'nothing', trail: undefined })}
        />
      </div>
      <Scroller label="Comparison" className="sunken stack">
        <View key={`${from} ${to.buildId}`} from={from} to={to.buildId} />
      </Scroller>
    </div>
  );
}

export function Versions() {
  const address = useAddress();
  const [fromName, toName = 'active'] = [address.get('from'), address.get('to')];
  return (
    <Loaded query={useTimeline()} doing="Reading the log">
      {({ builds, pruned }) => {
        const to = findBuild(builds, toName);
        const earlier = fromName ? findBuild(builds, fromName) : to && buildBefore(builds, to);
        const unknown = { message: `No build is named ${toName}.`, remediation: 'Choose one from the timeline.' };
        return (
          <div className="panes">
            <Timeline builds={builds} pruned={pruned} chosen={to} />
            {to ? (
              <Comparison
                builds={builds}
                to={to}
                from={fromName === 'nothing' ? undefined : (earlier?.buildId ?? fromName)}
              />
            ) : (
              <div className="pane padded">
                <h1 className="unseen">Versions</h1>
                <Failure error={unknown} />
              </div>
            )}
          </div>
        );
      }}
    </Loaded>
  );
}
