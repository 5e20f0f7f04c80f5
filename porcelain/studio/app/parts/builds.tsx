import { Tag } from 'lucide-react';
import { Link } from 'react-router';
import { shortBuildId } from '../../../../objects/link.ts';
import type { TimelineBuild } from '../../protocol.ts';
import { useAddress } from '../data/address.ts';
import { useLive } from '../data/live.ts';
import { useTimeline, useViewedBuild } from '../data/project.ts';
import { formatTime } from '../data/wording.ts';
import { Badge } from './layout.tsx';
import { Notice } from './states.tsx';

export const BuildId = ({ id }: { id: string }) => (
  <span className="mono" title={id}>
    {shortBuildId(id)}
  </span>
);

export const Time = ({ at }: { at: string }) => (
  <time dateTime={at} title={new Date(at).toLocaleString()}>
    {formatTime(at)}
  </time>
);

export const firstLine = (message: string | null): string | undefined => message?.split('\n')[0];

export const TagBadges = ({ tags }: { tags: string[] }) =>
  tags.map((tag) => (
    <Badge key={tag} tone="accent">
      <Tag />
      {tag}
    </Badge>
  ));

export function BuildBadges({ build }: { build: TimelineBuild }) {
  const { active, pinned, revision, everActive, origin, tags } = build;
  return (
    <>
      <Badge tone={active ? 'good' : 'neutral'}>{revision ?? (everActive ? 'rolled back' : 'never active')}</Badge>
      {pinned && <Badge tone="warn">pinned</Badge>}
      {origin === 'import' && <Badge>imported</Badge>}
      <TagBadges tags={tags} />
    </>
  );
}

interface PickerProps {
  label: string;
  value: string | undefined;
  /** What choosing no build means, if that may be chosen. */
  none?: string;
  /** The public API answers only from builds that were once active. */
  servedOnly?: boolean;
  onChange: (build: string | undefined) => void;
}

export function BuildPicker({ label, value, none, servedOnly, onChange }: PickerProps) {
  const builds = (useTimeline().data?.builds ?? []).filter(({ everActive }) => everActive || !servedOnly);
  return (
    <label className="field">
      <span>{label}</span>
      <select value={value ?? ''} onChange={({ target }) => onChange(target.value || undefined)}>
        {none && <option value="">{none}</option>}
        {builds.map(({ buildId, revision, tags, message, summary }) => (
          <option key={buildId} value={buildId}>
            {[revision, ...tags, firstLine(message) ?? summary, shortBuildId(buildId)].filter(Boolean).join(' · ')}
          </option>
        ))}
      </select>
    </label>
  );
}

/** Says so when the URL holds a page to a build that is not the active one. */
export function OtherBuildNotice() {
  const [viewed, { buildId }, address] = [useViewedBuild(), useLive(), useAddress()];
  if (viewed === buildId) return null;
  const cleared = address.changed({ build: undefined, lines: undefined, chunk: undefined, at: undefined });
  return (
    <div className="banner">
      <Notice tone="accent" action={<Link to={cleared}>Show the active build</Link>}>
        This is <BuildId id={viewed} />, which is not the active build.
      </Notice>
    </div>
  );
}
