import fs from 'node:fs';
import { expect, test } from 'vitest';
import { estimateTokens } from '../../../runtime/context/tokens.ts';
import { MINIMAL_CONFIG, projectWith } from '../../support/cli.ts';

function built(config = '') {
  const project = projectWith({
    'lore.yaml': MINIMAL_CONFIG + config,
    'policy/refunds.md': '---\nowner: finance\n---\n# Refunds\n\nA refund takes five days.\n',
    'notes.txt': 'Refund by cash is slow.\n',
    'prices.csv': 'item,price\nnail,1\nbolt,2\n',
  });
  project.lore('build');
  return project;
}

test('search takes its filters from flags, and cites each hit', () => {
  const { json, lore, failure } = built();
  const found = (...args) => json('search', 'refund', ...args).hits.map((hit) => hit.locator.relativePath);
  expect(found('-cash')).toEqual(['policy/refunds.md']);
  expect(found('--type', 'pdf,txt')).toEqual(['notes.txt']);
  expect(found('--path', 'policy', '--field', 'owner=finance', '--status', 'active')).toEqual(['policy/refunds.md']);
  expect(lore('search', 'five', '--explain')).toMatch(
    /^1\. policy\/refunds\.md:4-6 {2}Refunds\n {3}A refund takes five days\.\n {3}score /,
  );
  expect(lore('search', 'refnud')).toContain('Did you mean: refund');
  expect(failure('search', 'refund', '--field', 'owner')).toMatchObject({ status: 1, code: 'LORE_E_INVALID_ARGUMENT' });
});

test('an export keeps its budget as printed, and has table schemas with rows', () => {
  const { lore } = built();
  for (const format of [['--json'], ['--format', 'json'], []]) {
    expect(estimateTokens(lore('export', '--task', 'refund price', '--budget', '900', ...format))).toBeLessThanOrEqual(
      900,
    );
  }
  expect(JSON.parse(lore('export', 'item price', '--json'))).toMatchObject({
    format: 'lorepack-context',
    profile: 'chat',
    tables: [
      {
        sqlName: 'prices',
        rowCount: 2,
        sampleRows: [
          ['nail', 1],
          ['bolt', 2],
        ],
      },
    ],
  });
});

test('the configured profile is the default of an export', () => {
  expect(built('context: { defaultProfile: agent }\n').json('export', 'refund').budget).toBe(12_000);
});

test('an export is no source, replaces only an export, and can be verified', () => {
  const { lore, json, failure, path } = built();
  for (const name of ['out/context.md', 'out/context.md', 'context.json']) {
    lore('export', '--task', 'refund', '--output', name);
    lore('verify', name);
  }
  expect(json('status').sourceState).toBe('clean');
  expect(failure('export', 'refund', '-o', 'notes.txt').message).toContain('did not write it');
  expect(fs.readFileSync(path('notes.txt'), 'utf8')).toBe('Refund by cash is slow.\n');
});
