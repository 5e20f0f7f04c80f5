import { Download } from 'lucide-react';
import { shortBuildId } from '../../../../objects/link.ts';
import { renderJson, renderMarkdown } from '../../../../runtime/context/render.ts';
import { estimateTokens, tokensInJson } from '../../../../runtime/context/tokens.ts';
import type { ContextForTaskResult } from '../../../../runtime/sdk/types.ts';
import { saveFile } from '../data/client.ts';
import { formatCount } from '../data/wording.ts';
import { CopyButton } from '../parts/controls.tsx';
import { Bar, type Segment, Swatch } from '../parts/layout.tsx';

export type Item = ContextForTaskResult['selected'][number];

export const ROLES: Record<Item['role'], { name: string; colour: string; why: string }> = {
  note: { name: 'Notes', colour: '--series-5', why: 'It governs the code being changed' },
  match: { name: 'Matches', colour: '--series-1', why: 'It matches the task' },
  parent: { name: 'Surroundings', colour: '--series-2', why: 'It opens the section above a match' },
  neighbour: { name: 'Surroundings', colour: '--series-2', why: 'It continues a match' },
  opening: { name: 'Overview', colour: '--series-3', why: 'It opens the README or a leading source' },
  alternative: { name: 'Alternatives', colour: '--series-4', why: 'It is another relevant source' },
};

export const itemsOf = ({ selected, overview, alternatives }: ContextForTaskResult): Item[] => [
  ...selected,
  ...overview,
  ...alternatives,
];

/** The parts add up to the budget. */
function segmentsOf(bundle: ContextForTaskResult): Segment[] {
  const sum = (sizes: number[]) => sizes.reduce((total, size) => total + size, 0);
  const content = [...Map.groupBy(itemsOf(bundle), ({ role }) => ROLES[role].name)].map(([name, items]) => ({
    name,
    colour: ROLES[items[0]?.role ?? 'match'].colour,
    size: sum(items.map(({ text }) => estimateTokens(text))),
  }));
  content.push({ name: 'Tables', colour: '--series-6', size: sum(bundle.tables.map(tokensInJson)) });
  const rest = bundle.estimatedTokens - sum(content.map(({ size }) => size));
  return [
    ...content,
    { name: 'Citations and structure', colour: '--line-strong', size: rest },
    { name: 'Unused', colour: '--track', size: bundle.budget - bundle.estimatedTokens },
  ].filter(({ size }) => size > 0);
}

export function Budget({ bundle }: { bundle: ContextForTaskResult }) {
  const segments = segmentsOf(bundle);
  const stem = `context-${shortBuildId(bundle.buildId)}`;
  return (
    <div className="card padded stack tight budget">
      <div className="row wrap">
        <p className="grow muted">
          <strong className="large">{formatCount(bundle.estimatedTokens)}</strong> of {formatCount(bundle.budget)}{' '}
          tokens · {bundle.profile}
        </p>
        <CopyButton text={() => renderMarkdown(bundle)}>Copy</CopyButton>
        <button
          type="button"
          aria-label="Download Markdown"
          onClick={() => saveFile(`${stem}.md`, renderMarkdown(bundle))}
        >
          <Download /> Markdown
        </button>
        <button type="button" aria-label="Download JSON" onClick={() => saveFile(`${stem}.json`, renderJson(bundle))}>
          <Download /> JSON
        </button>
      </div>
      <Bar segments={segments} />
      <ul className="legend" aria-label="How the budget was spent">
        {segments.map(({ name, size, colour }) => (
          <li key={name}>
            <Swatch colour={colour} /> {name} <b>{formatCount(size)}</b>
          </li>
        ))}
      </ul>
    </div>
  );
}
