import { useMutation } from '@tanstack/react-query';
import { ChevronRight } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'react-router';
import { estimateTokens } from '../../../../runtime/context/tokens.ts';
import type { ContextForTaskResult } from '../../../../runtime/sdk/types.ts';
import { tableUrl } from '../data/address.ts';
import { sdk } from '../data/client.ts';
import { counted, formatCount } from '../data/wording.ts';
import { useFirst } from '../parts/controls.tsx';
import { Badge, numbered, Swatch } from '../parts/layout.tsx';
import { Citation, StandingBadges } from '../parts/sources.tsx';
import { Failure, Loaded } from '../parts/states.tsx';
import { Budget, type Item, itemsOf, ROLES } from './budget.tsx';
import { type Contrast, contrastOf, useBundle, useHits, useQuestion } from './question.ts';
import { ContrastBadge, formatScore, type Hit, ScoreParts } from './reasons.tsx';
import { type AnswerProps, Notices } from './search-answer.tsx';

type Bundle = ContextForTaskResult;

const EXPLAINED_HITS = 100;

const OMISSIONS: Record<Bundle['omitted'][number]['reason'], [name: string, why: string]> = {
  budget: ['Over budget', 'No room was left. A larger budget takes more.'],
  diversity: ['Enough from that source', 'Its source had had its share of the budget.'],
  duplicate: ['Duplicate', 'The same text, or nearly, is already in.'],
  'low-relevance': ['Low relevance', 'It scores far below the best match.'],
  superseded: ['Superseded', 'A newer source replaces it. “Include superseded” takes it.'],
  archived: ['Archived', 'Its source is archived. “Include archived” takes it.'],
};

function whyChosen({ role, locator, supersededBy }: Item, { notes }: Bundle): string {
  const reasons = role === 'note' && notes?.find(({ path }) => path === locator.relativePath)?.reasons;
  if (reasons) return `${ROLES.note.why}: ${reasons.join('; ')}`;
  return role === 'alternative' && supersededBy
    ? `Named only, since ${supersededBy.join(', ')} replaces it`
    : ROLES[role].why;
}

/** Its heading stands beside the citation. */
const previewOf = (text: string): string => (text.replace(/^#+ .*\n/, '').trim() || text).slice(0, 300);

interface ChosenProps {
  item: Item;
  bundle: Bundle;
  /** The same passage as search finds it, which tells what matched. */
  hit: Hit | undefined;
  contrast: Contrast | undefined;
}

function Chosen({ item, bundle, hit, contrast }: ChosenProps) {
  const { id, role, text, locator, score, truncated } = item;
  return (
    <li className="stack tight">
      <div className="row">
        <Swatch colour={ROLES[role].colour} />
        <span className="clip">
          <Citation locator={locator} build={bundle.buildId} chunk={id} />
          <span className="muted remark">{locator.headingPath?.at(-1)}</span>
        </span>
        <StandingBadges of={item} />
        {truncated && <Badge>cut to fit</Badge>}
        <ContrastBadge contrast={contrast} />
        <span className="grow" />
        <span className="score">{counted(estimateTokens(text), 'token')}</span>
      </div>
      {text && (
        <details className="quote">
          <summary>
            <ChevronRight />
            <span className="clip">{previewOf(text)}</span>
          </summary>
          <pre>{text.trimEnd()}</pre>
        </details>
      )}
      <div className="row wrap muted small">
        {whyChosen(item, bundle)}
        {role === 'match' && score !== undefined && `, with a score of ${formatScore(score)}`}.
        {hit && hit.score === score && <ScoreParts explanation={hit.explanation} />}
      </div>
    </li>
  );
}

function Selection({ bundle, others }: { bundle: Bundle; others: Item[] | undefined }) {
  const hits = useHits(bundle.buildId, EXPLAINED_HITS).data?.hits ?? [];
  const items = itemsOf(bundle);
  const [shown, more] = useFirst(items, 30);
  const hitFor = (item: Item) =>
    hits.find(({ id, locator }) => id === item.id && locator.relativePath === item.locator.relativePath);
  return (
    <div className="card">
      <header>
        <h2>Chosen</h2>
        <span className="muted small">{counted(items.length, 'passage')}</span>
      </header>
      <ol className="rows">
        {numbered(shown).map(({ item, at }) => (
          <Chosen key={at} item={item} bundle={bundle} hit={hitFor(item)} contrast={contrastOf(item, others)} />
        ))}
        {bundle.tables.map(({ sqlName, locator, rowCount }) => (
          <li key={sqlName} className="row wrap">
            <Swatch colour="--series-6" />
            <Citation locator={locator} build={bundle.buildId} />
            <Link to={tableUrl(sqlName, { build: bundle.buildId })}>{sqlName}</Link>
            <span className="muted small">Its columns and first rows, of {formatCount(rowCount)}, to be queried.</span>
          </li>
        ))}
        {bundle.selected.length + bundle.tables.length === 0 && (
          <li className="muted">No passage matches. Use words that the sources use, or clear a filter.</li>
        )}
      </ol>
      {more}
    </div>
  );
}

function Omissions({ bundle }: { bundle: Bundle }) {
  const { context } = useQuestion();
  const [later, setLater] = useState<Bundle[]>([]);
  const { nextOmittedFrom } = later.at(-1) ?? bundle;
  const listMore = useMutation({
    mutationFn: () => sdk.contextForTask({ ...context, build: bundle.buildId, omittedFrom: nextOmittedFrom }),
    onSuccess: (next) => setLater([...later, next]),
  });
  const listed = [bundle, ...later].flatMap(({ omitted }) => omitted);
  const counts = new Map(Object.entries(bundle.omittedCounts));
  const reasons = Object.entries(OMISSIONS).filter(([reason]) => counts.has(reason));
  return (
    <div className="card">
      <header>
        <h2>Left out</h2>
      </header>
      <ul className="rows">
        {reasons.map(([reason, [name, why]]) => (
          <li key={reason} className="stack tight">
            <p>
              <strong>{name}</strong> <Badge>{formatCount(counts.get(reason) ?? 0)}</Badge>{' '}
              <span className="muted">{why}</span>
            </p>
            {numbered(listed.filter((omission) => omission.reason === reason)).map(({ item: { locator }, at }) => (
              <p key={at} className="clip muted">
                <Citation locator={locator} build={bundle.buildId} /> {locator.headingPath?.join(' › ')}
              </p>
            ))}
          </li>
        ))}
        {reasons.length === 0 && <li className="muted">Every passage that matches is in.</li>}
      </ul>
      {listMore.error && <Failure error={listMore.error} />}
      {nextOmittedFrom !== undefined && (
        <button type="button" className="more" disabled={listMore.isPending} onClick={() => listMore.mutate()}>
          List more
        </button>
      )}
    </div>
  );
}

export function ContextAnswer({ build, other }: AnswerProps) {
  const [query, beside] = [useBundle(build), useBundle(other).data];
  return (
    <Loaded query={query} doing="Assembling the context">
      {(bundle) => (
        <>
          <Notices notices={bundle.notices} />
          <Budget bundle={bundle} />
          <Selection bundle={bundle} others={other && beside ? itemsOf(beside) : undefined} />
          <Omissions key={query.dataUpdatedAt} bundle={bundle} />
        </>
      )}
    </Loaded>
  );
}
