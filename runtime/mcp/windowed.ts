import { MAX_LISTED } from '../contracts/catalogue.ts';
import type { Provenance } from '../contracts/common.ts';
import { fullestPage, type Page, pageOf } from './paging.ts';
import { asJson } from './text.ts';
import type { ToolCall } from './tool.ts';

/** A bound on what can fit a budget, so that no more is fetched. */
const FEWEST_TOKENS_PER_ITEM = 16;

/** Pages an operation that lists from an offset. `itemsOf` finds the list in its result, and `cut` shortens it. */
export const windowed =
  <Result extends Provenance & { nextOffset?: number | undefined }>(
    itemsOf: (result: Result) => unknown[],
    cut: (result: Result, count: number) => Partial<Result>,
  ) =>
  async ({ ask, request, offset, budget }: ToolCall<Result>): Promise<Page> => {
    const limit = Math.min(MAX_LISTED, Math.ceil(budget / FEWEST_TOKENS_PER_ITEM));
    const result = await ask({ ...request, offset, limit });
    const size = itemsOf(result).length;
    return fullestPage(size, budget, (count) => {
      const { nextOffset, ...page } = { ...result, ...cut(result, count) };
      const { buildId, sourceState } = result;
      return pageOf({ ...page, buildId, sourceState }, count < size ? offset + count : nextOffset, asJson);
    });
  };
