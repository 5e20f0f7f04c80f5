import { useQuery } from '@tanstack/react-query';
import { Link } from 'react-router';
import type { BrowsedObject, Results } from '../../protocol.ts';
import { useAddress } from '../data/address.ts';
import { callQuery, useCall } from '../data/queries.ts';
import { counted, formatBytes, formatCount, formatShare } from '../data/wording.ts';
import { CopyButton, useFirst } from '../parts/controls.tsx';
import { Badge, Bar, Card, numbered, Swatch } from '../parts/layout.tsx';
import { Loaded } from '../parts/states.tsx';
import type { Pair } from './changes.tsx';

const SIDES = [
  { field: 'onlyFrom', name: 'Only in From', colour: '--bad-solid' },
  { field: 'shared', name: 'Shared', colour: '--series-1' },
  { field: 'onlyTo', name: 'Only in To', colour: '--good-solid' },
] as const;

function SharedKinds({ kinds }: Results['sharing']) {
  const total = (field: (typeof SIDES)[number]['field']) => kinds.reduce((sum, kind) => sum + kind[field], 0);
  const held = total('shared') + total('onlyTo');
  return (
    <div className="padded sharing">
      <div className="stack tight">
        <p className="muted">
          <strong className="large">{formatShare(total('shared'), held)}</strong> of this build's{' '}
          {counted(held, 'object')} are in both, and stored once.
        </p>
        <Bar segments={SIDES.map(({ field, ...side }) => ({ ...side, size: total(field) }))} />
      </div>
      <table>
        <thead>
          <tr>
            <th>Objects</th>
            {kinds.map(({ kind }) => (
              <th key={kind}>{kind}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {SIDES.map(({ field, name, colour }) => (
            <tr key={field}>
              <th scope="row">
                <Swatch colour={colour} /> {name}
              </th>
              {kinds.map((counts) => (
                <td key={counts.kind}>{formatCount(counts[field])}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

const Sharing = ({ from, to }: { from: string; to: string }) => (
  <Card title="What the two builds share">
    <Loaded query={useCall('sharing', { from, to })} doing="Walking both builds">
      {(sharing) => <SharedKinds {...sharing} />}
    </Loaded>
  </Card>
);

function Browser({ object, from, steps }: { object: BrowsedObject; from: string | undefined; steps: number[] }) {
  const address = useAddress();
  const { trail, links, bytes, json, isCut } = object;
  const id = trail.at(-1)?.id ?? '';
  const [shown, more] = useFirst(links, 100);
  const request = { build: from ?? '', ids: links.map((link) => link.id) };
  const held = useQuery({ ...callQuery('held', request), enabled: from !== undefined });
  const shared = from && held.data && new Set(held.data.ids);
  const leadingTo = (trail: number[]) => address.changed({ trail: trail.join('.') });
  return (
    <div className="card">
      <header>
        <nav className="crumbs" aria-label="Objects above this one">
          {numbered(trail).map(({ item, at }) => (
            <Link key={at} className="clip" to={leadingTo(steps.slice(0, at))}>
              {item.label}
            </Link>
          ))}
        </nav>
        <Badge tone="accent">{trail.at(-1)?.kind}</Badge>
        <span className="muted small nowrap">{formatBytes(bytes)}</span>
        <CopyButton text={() => id} label="Copy the object's ID" />
      </header>
      <div className="object">
        <nav aria-label="Links of this object">
          {numbered(shown).map(({ item: link, at }) => (
            <Link key={at} className="entry row" to={leadingTo([...steps, at])}>
              <span className="kind">{link.kind}</span>
              <strong className="clip grow">{link.label}</strong>
              <span className="mono small">{link.id.slice(0, 8)}</span>
              {shared && (shared.has(link.id) ? <Badge>shared</Badge> : <Badge tone="good">new</Badge>)}
            </Link>
          ))}
          {more}
          {links.length === 0 && <p className="padded muted">It links to nothing. Go back up by the trail above.</p>}
        </nav>
        <pre>{isCut ? `${json}\n… lore cat-object ${id.slice(0, 12)} prints all of it.` : json}</pre>
      </div>
    </div>
  );
}

export function ObjectBrowser({ from, to }: Pair) {
  const trail = (useAddress().get('trail')?.match(/\d+/g) ?? []).map(Number);
  const query = useCall('object', { build: to, trail });
  return (
    <>
      {from && <Sharing from={from} to={to} />}
      <Loaded query={query} doing="Reading the object">
        {(object) => (
          <div inert={query.isPlaceholderData}>
            <Browser key={object.trail.at(-1)?.id} object={object} from={from} steps={trail} />
          </div>
        )}
      </Loaded>
    </>
  );
}
