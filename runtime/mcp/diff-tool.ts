import { OPERATIONS } from '../api/operations.ts';
import { tokensInJson } from '../context/tokens.ts';
import { MAX_LISTED } from '../contracts/catalogue.ts';
import type { FileDiff } from '../contracts/diff.ts';
import { fullestPage, pageOf } from './paging.ts';
import { asJson } from './text.ts';
import { tool } from './tool.ts';

const FEWEST_TOKENS_PER_CHANGE = 100;
/** How much of a budget the change to one file may take. */
const FILE_SHARE = { alone: 0.85, amongOthers: 0.3 };

const firstHalf = <Item>(items: Item[]): Item[] => items.slice(0, Math.floor(items.length / 2));

function halved({ patch, sections, tables, ...file }: FileDiff): FileDiff {
  return {
    ...file,
    sections: firstHalf(sections),
    ...(tables && { tables: tables.map((table) => ({ ...table, rows: firstHalf(table.rows) })) }),
    ...(patch !== undefined && { patch: patch.slice(0, patch.lastIndexOf('\n', patch.length / 2) + 1) }),
  };
}

/** The change to one file, with as much of its detail as fits `tokens`. Its counts stay whole. */
function briefChange(file: FileDiff, tokens: number): FileDiff {
  let brief = file;
  for (let cost = tokensInJson(brief), before = Number.POSITIVE_INFINITY; cost > tokens && cost < before; ) {
    brief = halved(brief);
    [before, cost] = [cost, tokensInJson(brief)];
  }
  return brief;
}

export const diff = tool({
  name: 'lore_diff',
  title: 'What changed',
  description:
    'Tells what changed since an earlier build: files added, changed, removed or renamed, with their changed ' +
    'sections, lines and table rows. Use it for "what is new", or when `buildId` differs from that of an earlier ' +
    'result: pass that one as `from`.',
  operation: OPERATIONS.diff,
  hidden: ['limit', 'to'],
  async answer({ ask, request, offset, from, budget }) {
    const limit = Math.min(MAX_LISTED, Math.ceil(budget / FEWEST_TOKENS_PER_CHANGE));
    const { nextOffset, ...result } = await ask({ patch: true, ...request, ...(from && { from }), offset, limit });
    const room = budget * (result.total === 1 ? FILE_SHARE.alone : FILE_SHARE.amongOthers);
    const briefs = result.files.map((file) => briefChange(file, room));
    const size = briefs.length + result.rules.length;
    return fullestPage(size, budget, (count) => {
      const files = briefs.slice(0, count);
      const cut = files.filter((file, at) => file !== result.files[at]).map(({ path }) => path);
      const message = `Only the first changes of ${cut.join(', ')} are shown. For more, give its \`path\` and raise \`budget\`.`;
      const notices = [...(result.notices ?? []), ...(cut.length > 0 ? [{ code: 'detail-cut', message }] : [])];
      const rules = result.rules.slice(0, count - files.length);
      const page = { ...result, files, rules, ...(notices.length > 0 && { notices }) };
      return pageOf(page, count < size ? offset + count : nextOffset, asJson, result.from);
    });
  },
});
