import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { readPlainYaml } from '../../../plumbing/compiler/parsers/plain-yaml.ts';
import { fuzz, runsOr } from '../../support/fuzz.ts';

test('reads everyday settings and front matter by itself', () => {
  const text = `# a comment
status: accepted   # why
summary: Tokens rotate, and last 15 minutes (see http://x.test/a#b).
anchors: [pkg/auth/**, "symbol:Session", symbol:Token]
spec: [[spec/auth]]
empty:
rules:
- match: 'a/**'
  read: { encoding: latin1, skip: 007 }
frozen:
  docs/specs/a.md: 34dd79dc3cec
`;
  expect(readPlainYaml(text)).toEqual(parse(text));
});

const pick = (...values) => fc.constantFrom(...values);
const pieces = pick(
  ...'a b é 😀 e x 0 1 007 1.5 1e3 0x1f 0o7 . ... --- .inf null Null true True ~ _ / - ? : , # * & ! | > % @ << = \\ " \' [ ] { }'.split(
    ' ',
  ),
  ...[' ', ' ', ': ', ', ', ' #', '- ', '"q"', "'s'", '[a, b]', '{k: v}', '[]', '\t', '\u00a0', '\u3000'],
);
const value = fc.oneof(
  pick('', 'word', '[a]'),
  fc.array(pieces, { maxLength: 5 }).map((parts) => parts.join('')),
);
const wrapped = fc.tuple(pick(['', ''], ['', ''], ['[', ']'], ['{k: ', '}'], ['"', '"']), value);
const line = fc
  .tuple(
    pick('', '', '', '  ', '  ', ' ', '    '),
    pick('a: ', 'b: ', 'c.d: ', 'e:', 'f:\n  ', 'g:\n- ', 'h:\n  - i: ', 'j:\n  k: ', '- ', '# ', '', 'true: ', 'l : '),
    wrapped,
  )
  .map(([indent, lead, [[open, close], text]]) => indent + lead + open + text + close);

test('whatever it reads, the yaml package reads the same', async () => {
  let read = 0;
  await fuzz(
    fc.property(fc.array(line, { minLength: 1, maxLength: 3 }), (lines) => {
      const text = `${lines.join('\n')}\n`;
      const plain = readPlainYaml(text);
      if (plain === undefined) return;
      read++;
      expect(plain).toEqual(parse(text, { logLevel: 'error', merge: true }));
    }),
    10_000,
  );
  expect(read).toBeGreaterThan(runsOr(10_000) * 0.03);
});

test('a source of dots is plain text, so the settings that `lore init` writes need no YAML package', () => {
  expect(readPlainYaml('version: 1\nsources:\n  - .\n  - ..\n')).toEqual({ version: 1, sources: ['.', '..'] });
});
