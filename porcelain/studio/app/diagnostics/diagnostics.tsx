import { useQuery } from '@tanstack/react-query';
import { RefreshCw } from 'lucide-react';
import type { ClientState, TargetState } from '../../protocol.ts';
import { useLive } from '../data/live.ts';
import { useIntegrations } from '../data/project.ts';
import { callQuery } from '../data/queries.ts';
import { capitalised } from '../data/wording.ts';
import { BuildId, Time } from '../parts/builds.tsx';
import { Command } from '../parts/controls.tsx';
import { freshnessOf } from '../parts/freshness.ts';
import { Badge, Card, Facts, type Tone } from '../parts/layout.tsx';
import { Failure, Loaded, Sentence, Verdict } from '../parts/states.tsx';

const CLIENT_STATES: Record<ClientState['state'], [Tone, string]> = {
  connected: ['good', 'connected'],
  installed: ['neutral', 'not connected'],
  absent: ['neutral', 'not found'],
  faulty: ['bad', 'needs repair'],
};

function Doctor() {
  const query = useQuery({ ...callQuery('checks', {}), gcTime: 0 });
  const again = (
    <button type="button" className="quiet" onClick={() => query.refetch()}>
      <RefreshCw className={query.isFetching ? 'spin' : undefined} /> Check again
    </button>
  );
  return (
    <Card title="Doctor" aside={again}>
      <Loaded query={query} doing="Running the checks">
        {({ version, node, platform, checks }) => (
          <ul className="rows checks">
            {checks.map(({ name, status, message, remediation }) => (
              <li key={name}>
                <Verdict status={status} />
                <strong>{name === 'sqlite' ? 'SQLite' : capitalised(name)}</strong>
                <div className="grow">
                  <p className="muted">
                    <Sentence>{message}</Sentence>
                  </p>
                  <p>{remediation && <Sentence>{remediation}</Sentence>}</p>
                </div>
              </li>
            ))}
            <li className="muted small">{`Lorepack ${version} on Node ${node}, ${platform}`}</li>
          </ul>
        )}
      </Loaded>
    </Card>
  );
}

function Watcher() {
  const live = useLive();
  const { root, watcher, failure } = live;
  const how = {
    starting: 'It is starting.',
    watching: 'By file events, and a periodic pass for any that are lost.',
    polling: `By a periodic pass alone, since file events failed (${watcher.reason}).`,
  }[watcher.state];
  return (
    <Card title="Watcher" aside={<Badge tone={watcher.state === 'polling' ? 'warn' : 'good'}>{watcher.state}</Badge>}>
      <div className="padded stack tight">
        <Facts
          facts={[
            ['Folder', root],
            ['Finds changes', how],
            ['Active build', freshnessOf(live).label],
          ]}
        />
        {failure && <Failure error={failure} />}
      </div>
    </Card>
  );
}

function Client({ title, state, finding, command }: ClientState) {
  const [tone, label] = CLIENT_STATES[state];
  return (
    <li className="stack tight">
      <div className="row">
        <strong className="grow">{title}</strong>
        <Badge tone={tone}>{label}</Badge>
      </div>
      {state === 'installed' && <Command>{command}</Command>}
      {finding && state !== 'installed' && (
        <p className="muted">
          <Sentence>{[finding.message, finding.remediation].join(' ')}</Sentence>
        </p>
      )}
    </li>
  );
}

function Target({ name, local, url, lastDeploy }: TargetState) {
  const isCurrent = lastDeploy?.buildId === useLive().buildId;
  return (
    <li className="stack tight">
      <div className="row">
        <strong>{name}</strong>
        <span className="grow muted">{local ? 'Cloudflare, in local mode' : 'Cloudflare'}</span>
        <Badge tone={lastDeploy?.state === 'failed' ? 'bad' : 'neutral'}>{lastDeploy?.state ?? 'never deployed'}</Badge>
      </div>
      <span className="mono small">{url}/mcp</span>
      {lastDeploy && (
        <p className="muted">
          Last deploy from here: <BuildId id={lastDeploy.buildId} />, <Time at={lastDeploy.time} />.{' '}
          {lastDeploy.error ?? (isCurrent ? 'That is the active build.' : 'Another build is active now.')}
        </p>
      )}
      <Command>{`lore target status ${name}`}</Command>
    </li>
  );
}

function Integrations() {
  return (
    <Loaded query={useIntegrations()} doing="Reading the clients' settings">
      {({ clients, targets, mcpCommand }) => (
        <>
          <Card title="Clients">
            <ul className="rows">
              {clients.map((client) => (
                <Client key={client.id} {...client} />
              ))}
              <li className="stack tight">
                <strong>Any other, over MCP or REST</strong>
                <Command>{mcpCommand}</Command>
                <Command>{`${location.origin}/mcp`}</Command>
                <Command>{`${location.origin}/v1/openapi.json`}</Command>
              </li>
            </ul>
          </Card>
          <Card title="Targets">
            <ul className="rows">
              {targets.map((target) => (
                <Target key={target.name} {...target} />
              ))}
              {targets.length === 0 && (
                <li className="stack tight">
                  <p className="muted">There are none. A target serves a build to people on other machines.</p>
                  <Command>lore target add cloudflare</Command>
                </li>
              )}
            </ul>
          </Card>
        </>
      )}
    </Loaded>
  );
}

export const Diagnostics = () => (
  <div className="page">
    <h1>Diagnostics and integrations</h1>
    <div className="dashboard even">
      <div className="stack">
        <Doctor />
        <Watcher />
      </div>
      <div className="stack">
        <Integrations />
      </div>
    </div>
  </div>
);
