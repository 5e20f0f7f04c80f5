import { Table2 } from 'lucide-react';
import { Link } from 'react-router';
import type { SourceDocument } from '../../protocol.ts';
import { sourceUrl, tableUrl, urlOf, useAddress } from '../data/address.ts';
import { useLive } from '../data/live.ts';
import { useCall, useTables } from '../data/queries.ts';
import { capitalised, counted, formatBytes, formatCount } from '../data/wording.ts';
import { BuildId, firstLine, Time } from '../parts/builds.tsx';
import { useFirst } from '../parts/controls.tsx';
import { Facts, numbered } from '../parts/layout.tsx';
import { Loaded } from '../parts/states.tsx';

interface Props {
  build: string;
  source: SourceDocument;
}

/** Headings, or for a document without any, its pages, slides or sheets. */
function outlineOf({ sections, chunks }: SourceDocument): SourceDocument['sections'] {
  if (sections.length > 0 || chunks.length === 1) return sections;
  const names = chunks.map(({ place }) => place && capitalised(`${place.kind} ${place.number ?? place.title ?? 1}`));
  return names.flatMap((title, at) => (title && title !== names[at - 1] ? [{ title, depth: 1, firstChunk: at }] : []));
}

function Outline({ source }: Props) {
  const address = useAddress();
  const outline = outlineOf(source);
  const [shown, more] = useFirst(outline, 30);
  const top = shown.reduce((least, { depth }) => Math.min(least, depth), Infinity);
  if (outline.length === 0) return null;
  return (
    <nav aria-label="Outline">
      <h2>Outline</h2>
      {numbered(shown).map(({ item: { title, depth, firstChunk }, at }) => (
        <Link
          key={at}
          className="entry clip"
          style={{ paddingLeft: 8 + (depth - top) * 12 }}
          to={address.changed({ at: firstChunk + 1 })}
          aria-current={address.count('at') === firstChunk + 1 ? 'location' : undefined}
        >
          {title || 'Untitled'}
        </Link>
      ))}
      {more}
    </nav>
  );
}

function Standing({ source }: Props) {
  const build = useAddress().get('build');
  const { status, authority, supersedes, supersededBy, origins } = source;
  const origin = (text: string) => text !== 'default' && <p className="muted small">from {text}</p>;
  const withOrigin = (value: string | number, text: string) => (
    <>
      {value}
      {origin(text)}
    </>
  );
  const links = (paths: string[]) =>
    paths.length > 0 &&
    paths.map((path) => (
      <p key={path}>
        <Link to={sourceUrl(path, { build })}>{path}</Link>
      </p>
    ));
  return (
    <div>
      <h2>Standing</h2>
      <Facts
        facts={[
          ['Status', withOrigin(capitalised(status), origins.status)],
          ['Authority', withOrigin(authority, origins.authority)],
          ['Supersedes', links(supersedes)],
          ['Superseded by', links(supersededBy)],
        ]}
      />
    </div>
  );
}

function OwnTables({ build, source }: Props) {
  const named = useAddress().get('build');
  const tables = useTables(build).data?.filter(({ locator }) => locator.relativePath === source.path) ?? [];
  if (tables.length === 0) return null;
  return (
    <div>
      <h2>Tables</h2>
      {tables.map(({ sqlName, rowCount }) => (
        <Link key={sqlName} className="entry row" to={tableUrl(sqlName, { build: named })}>
          <Table2 />
          <span className="clip grow">{sqlName}</span>
          <span className="small">{counted(rowCount, 'row')}</span>
        </Link>
      ))}
    </div>
  );
}

function History({ build, source }: Props) {
  return (
    <div>
      <h2>History</h2>
      <Loaded query={useCall('history', { build, path: source.path }, useLive().generation)} doing="Reading the log">
        {({ changes }) =>
          numbered(changes).map(({ item: { buildId, change, path, from, time, message, cutBelow }, at }) => (
            <Link key={at} className="entry" to={urlOf('/versions', { to: buildId, path })}>
              <span className="row">
                <strong className="grow">{change === 'rules' ? 'Rules changed' : capitalised(change)}</strong>
                <span className="small">{time && <Time at={time} />}</span>
              </span>
              <span className="clip small">
                {from ? `from ${from}` : (firstLine(message) ?? <BuildId id={buildId} />)}
              </span>
              {cutBelow && <span className="small">Earlier builds were pruned.</span>}
            </Link>
          ))
        }
      </Loaded>
    </div>
  );
}

export function Inspector(props: Props) {
  const { size, tokens, chunks, parser, hash } = props.source;
  return (
    <aside className="inspector" aria-label="About this source">
      <Standing {...props} />
      <Outline {...props} />
      <OwnTables {...props} />
      <History {...props} />
      <div>
        <h2>File</h2>
        <Facts
          facts={[
            ['Size', formatBytes(size)],
            ['Tokens', `${formatCount(tokens)} in ${counted(chunks.length, 'chunk')}`],
            [
              'Parser',
              <span key="parser" title={parser.version}>
                {parser.name} {parser.version.split(' ')[0]}
              </span>,
            ],
            [
              'SHA-256',
              <span key="hash" className="mono small" title={hash}>
                {hash.slice(0, 16)}…
              </span>,
            ],
          ]}
        />
      </div>
    </aside>
  );
}
