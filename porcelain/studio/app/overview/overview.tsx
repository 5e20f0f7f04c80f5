import { useState } from 'react';
import { Link } from 'react-router';
import type { DescribeBuildResult } from '../../../../runtime/sdk/types.ts';
import { sourceUrl } from '../data/address.ts';
import { useLive } from '../data/live.ts';
import { useIntegrations, useTimeline } from '../data/project.ts';
import { useCall, useDescription } from '../data/queries.ts';
import { counted, formatBytes, formatCompact, formatCount } from '../data/wording.ts';
import { BuildId, firstLine, TagBadges, Time } from '../parts/builds.tsx';
import { Command, CopyButton, useFirst } from '../parts/controls.tsx';
import { freshnessOf } from '../parts/freshness.ts';
import { Badge, Card, numbered } from '../parts/layout.tsx';
import { Loaded, Sentence, Verdict } from '../parts/states.tsx';
import { ContextTests } from './context-tests.tsx';
import { NextPlan } from './next-plan.tsx';
import { TokenMap } from './token-map.tsx';

function Heading({ name, capabilities }: DescribeBuildResult) {
  const live = useLive();
  const build = useTimeline().data?.builds.find(({ buildId }) => buildId === live.buildId);
  const { tone, label } = freshnessOf(live);
  return (
    <header className="heading">
      <div className="row">
        <h1>{name}</h1>
        <Badge tone={tone}>{label}</Badge>
        <TagBadges tags={build?.tags ?? []} />
      </div>
      <div className="row muted">
        <BuildId id={live.buildId} />
        <CopyButton text={() => live.buildId} label="Copy the build's ID" />
        {build && <Time at={build.time} />}
        {build?.message && <span aria-hidden>·</span>}
        {build?.message && <span className="clip">{firstLine(build.message)}</span>}
        <span className="grow" />
        {capabilities.map((capability) => (
          <Badge key={capability}>{capability.replace('-', ' ')}</Badge>
        ))}
      </div>
    </header>
  );
}

function Figures({ counts, buildId, total }: DescribeBuildResult) {
  const tokens = useCall('tokens', { build: buildId }).data?.files.reduce((sum, file) => sum + file.tokens, 0);
  const figures = [
    ['Sources', formatCount(counts.artifacts), `from ${formatBytes(counts.bytes)}`],
    ['Tokens', tokens === undefined ? '…' : formatCompact(tokens), `in ${counted(counts.chunks, 'chunk')}`],
    ['Tables', formatCount(counts.tables), `with ${counted(counts.tableRows, 'row')}`],
    [
      'Warnings',
      formatCount(total),
      `with ${counts.skipped > 0 ? counted(counts.skipped, 'file') : 'no file'} skipped`,
    ],
  ];
  return (
    <dl className="figures">
      {figures.map(([name, value, detail]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            <strong>{value}</strong> {detail}
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Warnings({ warnings, total }: DescribeBuildResult) {
  const [shown, more] = useFirst(warnings, 6);
  return (
    <Card title="Warnings and skipped files">
      <ul className="rows">
        {numbered(shown).map(({ item: { path, code, message }, at }) => (
          <li key={at}>
            <Verdict status="warn" />
            <p className="grow">
              <Link className="citation" to={sourceUrl(path)}>
                {path}
              </Link>{' '}
              <span className="muted remark">
                <Sentence>{message}</Sentence>
              </span>
            </p>
            <Badge>{code}</Badge>
          </li>
        ))}
        {total === 0 && (
          <li>
            <Verdict status="ok" /> Every file was read, with nothing left out.
          </li>
        )}
      </ul>
      {more ||
        (total > warnings.length && (
          <p className="padded muted">
            <code>lore inspect warnings</code> lists all {formatCount(total)}.
          </p>
        ))}
    </Card>
  );
}

function Connect() {
  const [chosen, setChosen] = useState<string>();
  return (
    <Card title="Connect a client" aside={<Link to="/diagnostics">Integrations</Link>}>
      <Loaded query={useIntegrations()} doing="Looking for clients">
        {({ clients }) => {
          const installed = clients.find(({ state }) => state !== 'absent');
          const client = clients.find(({ id }) => id === chosen) ?? installed ?? clients[0];
          return (
            <div className="padded stack tight">
              <div className="switch">
                {clients.map(({ id, title }) => (
                  <button key={id} type="button" aria-pressed={id === client?.id} onClick={() => setChosen(id)}>
                    {title}
                  </button>
                ))}
              </div>
              {client && <Command>{client.command}</Command>}
              {client?.state === 'connected' && <p className="muted">{client.finding?.message}.</p>}
            </div>
          );
        }}
      </Loaded>
    </Card>
  );
}

export function Overview() {
  return (
    <div className="page">
      <Loaded query={useDescription(useLive().buildId)} doing="Reading the build">
        {(build) => (
          <>
            <Heading {...build} />
            <Figures {...build} />
            <div className="dashboard">
              <div className="stack">
                <TokenMap build={build.buildId} />
                <Warnings {...build} />
              </div>
              <div className="stack">
                <NextPlan />
                <ContextTests build={build.buildId} />
                <Connect />
              </div>
            </div>
          </>
        )}
      </Loaded>
    </div>
  );
}
