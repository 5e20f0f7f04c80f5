import { LoreError } from '../../objects/errors.ts';
import { shortBuildId } from '../../objects/link.ts';
import { estimateTokens } from '../context/tokens.ts';
import type { Provenance } from '../contracts/common.ts';

/** What clients show of a result without cutting it or diverting it to a file. */
export const DEFAULT_BUDGET = 8000;

/** A cursor names its build, and a diff's its older build too, so that all the pages of one answer come from them. */
export function parseCursor(cursor: string): { build: string; offset: number; from: string | undefined } {
  const [, build, offset, from] = /^(lore_[0-9a-f]{12})\.(\d{1,12})(?:\.(lore_[0-9a-f]{12}))?$/.exec(cursor) ?? [];
  if (build !== undefined) return { build, offset: Number(offset), from };
  const remediation = 'Pass the `nextCursor` of the last result unchanged, or leave `cursor` out to start again.';
  throw new LoreError('LORE_E_INVALID_ARGUMENT', 'That is not a cursor.', remediation);
}

export type Paged<Result> = Result & { nextCursor?: string };

export interface Page {
  structured: Paged<Provenance>;
  text: string;
}

/** Both forms of a result. The list goes on at `next`, if that is given. */
export function pageOf<Result extends Provenance>(
  result: Result,
  next: number | undefined,
  render: (result: Paged<Result>) => string,
  from?: string | null,
): Page {
  const nextCursor = [shortBuildId(result.buildId), next, ...(from ? [shortBuildId(from)] : [])].join('.');
  const structured = { ...result, ...(next !== undefined && { nextCursor }) };
  return { structured, text: render(structured) };
}

/** A client shows the model one form or the other, so the dearer one counts. */
const costOf = ({ structured, text }: Page): number =>
  Math.max(estimateTokens(JSON.stringify(structured)), estimateTokens(text));

/** The page of the most items, from one to `size`, that fits. A single item is given even if it does not. */
export async function fullestPage(
  size: number,
  budget: number,
  pageWith: (count: number) => Page | Promise<Page>,
): Promise<Page> {
  const whole = await pageWith(size);
  if (size <= 1 || costOf(whole) <= budget) return whole;
  let [fits, exceeds] = [1, size];
  while (exceeds - fits > Math.max(1, fits / 50)) {
    const middle = Math.floor((fits + exceeds) / 2);
    if (costOf(await pageWith(middle)) <= budget) fits = middle;
    else exceeds = middle;
  }
  return pageWith(fits);
}
