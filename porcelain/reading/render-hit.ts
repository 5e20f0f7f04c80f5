import type { Style } from '../../plumbing/command/context.ts';
import { columns } from '../../plumbing/command/wording.ts';
import type { Explanation, SearchHit, Snippet } from '../../runtime/contracts/search.ts';
import { citationOf, labelsOf } from '../../runtime/sources/locator.ts';

/** Its citation, its headings and its standing. */
export function headlineOf(style: Style, hit: SearchHit): string {
  const headings = hit.locator.headingPath?.join(' > ');
  const labels = labelsOf(hit).map((label) => style.yellow(`[${label}]`));
  return [style.cyan(citationOf(hit.locator)), ...(headings ? [headings] : []), ...labels].join('  ');
}

export function highlighted(style: Style, { text, highlights }: Snippet): string {
  let [line, done] = ['', 0];
  for (const [start = 0, end = 0] of highlights) {
    line += text.slice(done, start) + style.bold(text.slice(start, end));
    done = end;
  }
  return line + text.slice(done);
}

export function explanationLines(score: number, { matches, factors }: Explanation): string[] {
  const times = Object.entries(factors).map(([name, factor]) => ` x ${name} ${Number(factor.toFixed(3))}`);
  const rows = matches.map(({ kind, text, passage, document }) => [
    kind,
    passage.toFixed(3),
    document.toFixed(3),
    text,
  ]);
  return [
    `score ${score.toFixed(3)} = the sum below${times.join('')}`,
    ...columns([['match', 'passage', 'document', ''], ...rows], '  '),
  ];
}
