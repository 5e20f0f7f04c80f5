import { SearchX } from 'lucide-react';
import { Fragment } from 'react';
import { Link } from 'react-router';
import { useAddress } from '../data/address.ts';
import { numbered } from '../parts/layout.tsx';
import { Citation, StandingBadges } from '../parts/sources.tsx';
import { Empty, Loaded, Notice, Sentence } from '../parts/states.tsx';
import { contrastOf, useHits } from './question.ts';
import { ContrastBadge, formatScore, type Hit, ScoreParts } from './reasons.tsx';

export interface AnswerProps {
  build: string;
  /** The build beside it. */
  other: string | undefined;
}

/** The top bar tells of the pin and of stale sources, and more promptly. */
export const Notices = ({ notices = [] }: { notices?: { code: string; message: string }[] }) =>
  notices
    .filter(({ code }) => code !== 'pinned')
    .map(({ code, message }) => (
      <Notice key={code + message}>
        <Sentence>{message}</Sentence>
      </Notice>
    ));

function Snippet({ text, highlights }: Hit['snippet']) {
  return (
    <p className="snippet">
      {numbered(highlights).map(({ item: [start, end], at }) => (
        <Fragment key={at}>
          {text.slice(highlights[at - 1]?.[1] ?? 0, start)}
          <mark>{text.slice(start, end)}</mark>
        </Fragment>
      ))}
      {text.slice(highlights.at(-1)?.[1] ?? 0)}
    </p>
  );
}

function HitItem({ hit, rank, build, others }: { hit: Hit; rank: number; build: string; others: Hit[] | undefined }) {
  const { id, title, locator, score, snippet, duplicates = [], explanation } = hit;
  const headings = locator.headingPath ?? [];
  return (
    <li className="result">
      <span className="rank">{rank + 1}</span>
      <div className="grow stack tight">
        <div className="row">
          <span className="clip">
            <strong>{headings.at(-1) ?? title}</strong>
            <span className="muted remark">{headings.slice(0, -1).join(' › ')}</span>
          </span>
          <StandingBadges of={hit} />
          <ContrastBadge contrast={contrastOf(hit, others)} rank={rank} />
          <span className="grow" />
          <span className="score" title="It orders the hits of one query. It is no measure of truth.">
            {formatScore(score)}
          </span>
        </div>
        <Snippet {...snippet} />
        <div className="row wrap apart">
          <Citation locator={locator} build={build} chunk={hit.table ? undefined : id} />
          <span className="row wrap">
            <ScoreParts explanation={explanation} />
          </span>
        </div>
        {duplicates.length > 0 && (
          <div className="row wrap muted small">
            The same text is in
            {numbered(duplicates).map(({ item, at }) => (
              <Citation key={at} locator={item} build={build} chunk={id} />
            ))}
          </div>
        )}
      </div>
    </li>
  );
}

export function SearchAnswer({ build, other }: AnswerProps) {
  const address = useAddress();
  const others = useHits(other).data?.hits;
  return (
    <Loaded query={useHits(build)} doing="Searching">
      {({ buildId, hits, suggestion, notices }) => (
        <>
          <Notices notices={notices} />
          {suggestion && (
            <Notice action={<Link to={address.changed({ q: suggestion })}>Search for that</Link>}>
              Did you mean “{suggestion}”?
            </Notice>
          )}
          {hits.length === 0 ? (
            <Empty icon={SearchX} title="Nothing matches">
              Use words that the sources use, or clear a filter.
            </Empty>
          ) : (
            <ol className="card rows">
              {numbered(hits).map(({ item, at }) => (
                <HitItem key={at} hit={item} rank={at} build={buildId} others={other ? others : undefined} />
              ))}
            </ol>
          )}
        </>
      )}
    </Loaded>
  );
}
