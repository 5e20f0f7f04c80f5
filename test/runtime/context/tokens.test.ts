import { countTokens as cl100k } from 'gpt-tokenizer/encoding/cl100k_base';
import { countTokens as o200k } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { renderJson, renderMarkdown } from '../../../runtime/context/render.ts';
import { estimateTokens } from '../../../runtime/context/tokens.ts';
import { runtimeOf } from '../../support/memory-runtime.ts';
import { SAMPLES } from './samples.ts';

const counted = (text) => Math.max(cl100k(text), o200k(text));

test.each(Object.entries(SAMPLES))('the estimate for %s errs high, but not wildly', (_, text) => {
  expect(estimateTokens(text)).toBeGreaterThanOrEqual(counted(text));
  expect(estimateTokens(text)).toBeLessThan(2.1 * counted(text));
});

test('a whole response is within its budget by real tokenizers, in either form', async () => {
  const files = Object.entries(SAMPLES).flatMap(([kind, text]) =>
    [1, 2, 3].map((copy) => [`${kind}/${copy}.md`, `# Topic ${kind} ${copy}\n\n${text}\n`]),
  );
  const runtime = await runtimeOf(Object.fromEntries(files));
  for (const task of ['topic', 'chinese 退款', 'base64 hex', 'code table']) {
    for (const budget of [700, 1500, 4000, 12_000]) {
      const bundle = await runtime.contextForTask({ task, budget });
      expect(bundle.selected).not.toEqual([]);
      expect(bundle.estimatedTokens).toBeLessThanOrEqual(budget);
      for (const sent of [renderJson(bundle), renderMarkdown(bundle)])
        expect(counted(sent)).toBeLessThanOrEqual(bundle.estimatedTokens);
    }
  }
});
