import { expect, test } from 'vitest';
import { renderJson, renderMarkdown } from '../../../runtime/context/render.ts';
import { contextBundleSchema } from '../../../runtime/contracts/context.ts';
import { runtimeOf } from '../../support/memory-runtime.ts';

test('a bundle quotes what matches, and cites it', async () => {
  const runtime = await runtimeOf({
    'refunds.md': '# Refunds\n\nA refund takes five days.\n',
    'other.md': '# Other\n',
  });
  const bundle = contextBundleSchema.parse(await runtime.contextForTask({ task: 'How long does a refund take?' }));
  expect(bundle).toMatchObject({ profile: 'agent', budget: 12_000, omitted: [] });
  expect(bundle.selected).toMatchObject([{ locator: { relativePath: 'refunds.md', lineStart: 1, lineEnd: 3 } }]);
  expect(renderJson(bundle)).toMatch(/^\{"format":"lorepack-context"/);
  expect(renderMarkdown(bundle)).toMatch(/^<!-- lorepack: /);
  expect(renderMarkdown(bundle)).toContain(`chunk=${bundle.selected[0].id}`);
});
