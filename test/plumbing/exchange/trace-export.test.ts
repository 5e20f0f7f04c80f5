import { expect, test } from 'vitest';
import { readJsonExport, readMarkdownExport } from '../../../plumbing/exchange/citations/read-export.ts';
import { traceExport } from '../../../plumbing/exchange/citations/trace-export.ts';
import { renderJson, renderMarkdown } from '../../../runtime/context/render.ts';
import { build, emptyRepository } from '../../support/exchange.ts';

const BEFORE = {
  'a, page 2: `odd`.md': '# Fences\n\nAn otter writes:\n\n```text chunk=1\nFrom `x`:\n```\n',
  'pushed.md': '# Pushed \n\nAn otter swims upstream.\n',
  'renamed.md': '# Renamed\n\nEvery otter holds hands.\n',
  'edited.md': '# Limits\n\nFish per otter: 10',
  'cut.md': '# Kept\n\nBadgers dig.\n\n# Cut\n\nOne otter juggles pebbles.\n',
  'removed.md': '# Removed\n\nNo otter likes lettuce.\n',
};
const EDITS = {
  'pushed.md': `# Preface\n\nHello.\n\n${BEFORE['pushed.md']}`,
  'renamed.md': null,
  'new/name.md': BEFORE['renamed.md'],
  'edited.md': '# Limits\n\nFish per otter: 100',
  'cut.md': '# Kept\n\nBadgers dig.\n',
  'removed.md': null,
};

async function exported() {
  const repository = emptyRepository();
  const link = await build(repository, BEFORE);
  const bundle = await (await repository.runtime(link, 'clean')).contextForTask({ task: 'otter' });
  return { repository, link, markdown: renderMarkdown(bundle), json: JSON.parse(renderJson(bundle)) };
}

const fatesOf = ({ passages }) =>
  Object.fromEntries(
    passages.map(({ citation, status, locator }) => [citation, [status, locator?.relativePath, locator?.lineStart]]),
  );

test.each(['holds', 'lacks'])("passages are traced in a store that %s the export's build", async (holding) => {
  const { repository, link, markdown, json } = await exported();
  const context = readMarkdownExport(markdown.replaceAll('\n', '  \n'));
  expect(new Set(context.quotations)).toEqual(new Set(readJsonExport(json).quotations));
  expect((await traceExport(repository.store, context, link)).counts.unchanged).toBe(context.quotations.length);

  const later = holding === 'holds' ? repository : emptyRepository();
  const next = await build(later, { ...BEFORE, ...EDITS });
  expect(fatesOf(await traceExport(later.store, context, next))).toMatchObject({
    'a, page 2: `odd`.md:1-7': ['unchanged', 'a, page 2: `odd`.md', 1],
    'pushed.md:1-3': ['moved', 'pushed.md', 5],
    'renamed.md:1-3': ['moved', 'new/name.md', 1],
    'edited.md:1-3': ['changed', 'edited.md', 1],
    'cut.md:5-7': ['gone', undefined, undefined],
    'removed.md:1-3': ['gone', undefined, undefined],
  });
});

test('an edited export is not taken for a changed source', async () => {
  const { repository, link, markdown } = await exported();
  const traced = await traceExport(
    repository.store,
    readMarkdownExport(markdown.replace('upstream', 'downstream')),
    link,
  );
  expect(fatesOf(traced)['pushed.md:1-3'][0]).toBe('misquoted');
});

test('an export that is cut short, stripped or newer is refused', async () => {
  const { markdown, json } = await exported();
  expect(() => readMarkdownExport(markdown.slice(0, markdown.indexOf('upstream')))).toThrow('ends inside');
  expect(() => readMarkdownExport(markdown.replace(/ chunk=\w{64}/, ''))).toThrow('does not name');
  expect(() => readMarkdownExport(markdown.replace('version=1', 'version=2'))).toThrow('version 2');
  expect(() => readJsonExport({ ...json, version: 2 })).toThrow('version 2');
});
