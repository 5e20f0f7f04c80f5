import { buildIdOf, type Link, shortBuildId } from '../../objects/link.ts';
import type { Outcome } from '../../plumbing/command/command.ts';
import type { Context, Style } from '../../plumbing/command/context.ts';
import type { SearchRequest } from '../../runtime/contracts/search.ts';
import { diffHits, type HitChange } from '../../runtime/history/answer-diff.ts';
import { headlineOf } from '../reading/render-hit.ts';
import { marked } from './render-diff.ts';

const MAX_LINES_SHOWN = 6;

/** The lines of `text` that `other` lacks. */
function linesOnlyIn(text: string, other: string): string[] {
  const shared = new Set(other.split('\n'));
  const lines = text.split('\n').filter((line) => line.trim() !== '' && !shared.has(line));
  return lines.length > MAX_LINES_SHOWN ? [...lines.slice(0, MAX_LINES_SHOWN), '…'] : lines;
}

function changeLines(style: Style, { change, before, after }: HitChange): string[] {
  const hit = after ?? before;
  if (!hit) return [];
  const ranks = `${before?.rank ?? 'new'} -> ${after?.rank ?? 'out'}`.padEnd(9);
  const label =
    change === 'same' ? style.dim(`= ${ranks}`) : marked(style, change === 'moved' ? 'renamed' : change, ranks);
  const details = [];
  if (!before || !after) details.push(hit.snippet.text);
  else if (change === 'changed') {
    details.push(...linesOnlyIn(before.text, after.text).map((line) => marked(style, 'removed', line)));
    details.push(...linesOnlyIn(after.text, before.text).map((line) => marked(style, 'added', line)));
  } else if (before.locator.relativePath !== after.locator.relativePath)
    details.push(`was in ${before.locator.relativePath}`);
  return [`${label} ${headlineOf(style, hit)}`, ...details.map((line) => `    ${line}`)];
}

/** How the hits for one request differ between two builds. */
export async function queryDiff(
  context: Context,
  from: Link<'build'> | undefined,
  to: Link<'build'>,
  request: SearchRequest,
): Promise<Outcome & { differs: boolean }> {
  async function hitsIn(build: Link<'build'>) {
    const { hits, notices = [] } = await (await context.repository().runtime(build, 'unknown')).search(request);
    const fallback = notices.find(({ code }) => code === 'semantic-unavailable');
    if (fallback) context.note(`Build ${shortBuildId(build)}: ${fallback.message}`);
    return hits;
  }
  const hits = diffHits(from ? await hitsIn(from) : [], await hitsIn(to));
  const differs = hits.some(({ change }) => change !== 'same');
  return {
    differs,
    json: { from: from ? buildIdOf(from) : null, to: buildIdOf(to), query: request.query, differs, hits },
    human: [
      `Build ${from ? shortBuildId(from) : '(none)'} -> ${shortBuildId(to)}, searching for: ${request.query}`,
      ...hits.flatMap((change) => changeLines(context.style, change)),
      ...(differs ? [] : [hits.length > 0 ? 'The answer is the same.' : 'Neither build has a match.']),
    ],
  };
}
