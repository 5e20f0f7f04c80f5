import { expect, test } from 'vitest';
import { readDocument } from '../../../support/documents.ts';

const read = (...cells) => readDocument('a.ipynb', JSON.stringify({ cells }));
const code = (...outputs) => ({ cell_type: 'code', source: 'run()', outputs });

test('an output is read as a terminal would leave it', async () => {
  const { text } = await read(code({ text: ['10%\r', '\x1b[32m100%\x1b[0m\n'] }));
  expect(text).toBe('```\nrun()\n```\n\n```output\n100%\n```\n\n');
});

test('a fence left open ends with its cell', async () => {
  const markdown = (source) => ({ cell_type: 'markdown', source });
  expect((await read(markdown('```\nopen'), markdown('# Next'))).headings).toEqual(['1 Next']);
});

test('a huge output is cut, with a warning that names its cell', async () => {
  const { artifact } = await read(code(), code({ text: 'line\n'.repeat(20_000) }));
  expect(artifact.warnings).toEqual([{ code: 'output-shortened', message: expect.stringContaining('cell 2') }]);
});

test('version 3 is read', async () => {
  const cells = [
    { cell_type: 'heading', level: 2, source: ['Old'] },
    { cell_type: 'code', input: ['1 + 1'] },
  ];
  const { text } = await readDocument('a.ipynb', JSON.stringify({ worksheets: [{ cells }] }));
  expect(text).toBe('## Old\n\n```\n1 + 1\n```\n\n');
});

test.each([
  ['{"cells": [\n<<<<<<< HEAD\n', /merge conflict/],
  ['{"cells": [', /not valid JSON/],
  ['[1]', /not a Jupyter notebook/],
  [
    `{"cells":[{"cell_type":"code","outputs":[{"data":{"application/json":${'['.repeat(1e5)}${']'.repeat(1e5)}}}]}]}`,
    /nests/,
  ],
])('refusal %# names its cause', async (content, reason) => {
  expect(await readDocument('a.ipynb', content)).toEqual({ skipped: 'broken', reason: expect.stringMatching(reason) });
});
