import { ArrowDown, ArrowUp } from 'lucide-react';
import type { SearchResult } from '../../../../runtime/sdk/types.ts';
import { Badge, numbered } from '../parts/layout.tsx';
import type { Contrast } from './question.ts';

export type Hit = SearchResult['hits'][number];

const MOST_MATCHES = 6;

export const formatScore = (score: number): string => score.toFixed(score < 0.1 ? 3 : 2);

/** The parts of a score: what each match adds, and what the source's standing multiplies it by. */
export function ScoreParts({ explanation }: Pick<Hit, 'explanation'>) {
  if (!explanation) return null;
  const matches = explanation.matches.toSorted((a, b) => b.passage + b.document - (a.passage + a.document));
  const rest = matches.slice(MOST_MATCHES).reduce((sum, { passage, document }) => sum + passage + document, 0);
  return (
    <>
      {numbered(matches.slice(0, MOST_MATCHES)).map(({ item: { text, kind, passage, document }, at }) => (
        <span
          key={at}
          className="part"
          title={`By ${kind}: ${passage} from the passage, ${document} from its document`}
        >
          {text} <b>+{formatScore(passage + document)}</b>
        </span>
      ))}
      {rest > 0 && (
        <span className="part">
          {matches.length - MOST_MATCHES} more <b>+{formatScore(rest)}</b>
        </span>
      )}
      {Object.entries(explanation.factors)
        .filter(([, factor]) => factor !== 1)
        .map(([name, factor]) => (
          <span key={name} className="part factor">
            {name === 'modelWritten' ? 'model-written' : name} <b>×{formatScore(factor)}</b>
          </span>
        ))}
    </>
  );
}

/** `rank` is given where order matters. */
export function ContrastBadge({ contrast, rank }: { contrast: Contrast | undefined; rank?: number }) {
  if (contrast?.kind === 'only') return <Badge tone="good">only here</Badge>;
  if (contrast?.kind === 'reworded') return <Badge tone="warn">text differs</Badge>;
  if (!contrast || rank === undefined || contrast.at === rank) return null;
  return (
    <Badge>
      {contrast.at > rank ? <ArrowUp /> : <ArrowDown />}#{contrast.at + 1} in the other
    </Badge>
  );
}
